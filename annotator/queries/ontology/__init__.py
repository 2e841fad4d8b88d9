"""The ontology as a document, and what an edit of it would do to a project's work."""
