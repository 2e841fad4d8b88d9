"""The REST API: the pages' queries and actions, in JSON."""
