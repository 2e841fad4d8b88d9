"""Sentences, passages and names."""
