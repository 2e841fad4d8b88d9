"""Reads, and one access function per kind of object."""
