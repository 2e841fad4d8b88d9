"""Reviewing by passage and by fact, and the lists around it."""
