"""The graph follows its evidence."""
