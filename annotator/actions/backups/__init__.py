"""A whole site in one ZIP that either database can read: every table, and the files they name."""
