"""Proposals, and the verdicts on them."""
