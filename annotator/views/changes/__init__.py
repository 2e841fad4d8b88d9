"""The change log, in words."""
