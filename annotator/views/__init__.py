"""Pages: each view parses a request, calls queries and actions, and replies."""
