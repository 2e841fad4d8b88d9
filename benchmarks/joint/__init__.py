"""The joint model against its baseline."""
