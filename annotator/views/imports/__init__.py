"""Bringing files in: the upload, its preview, and what became of it."""
