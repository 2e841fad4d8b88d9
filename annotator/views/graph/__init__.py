"""The explorer, and the pages for tidying the graph."""
