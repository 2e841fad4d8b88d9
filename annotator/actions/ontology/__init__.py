"""Editing the ontology, and carrying existing work along."""
