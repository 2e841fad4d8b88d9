"""A whole team on a running site: under load, through crashes, and on several machines."""
