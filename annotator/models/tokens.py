"""Access to the REST API."""
