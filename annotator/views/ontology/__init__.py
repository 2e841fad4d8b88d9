"""The ontology editor."""
