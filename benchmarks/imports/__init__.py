"""Imports and the labelled-text exports: their counts, their speed, and damaged files."""
