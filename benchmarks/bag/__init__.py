"""The bag model against its baseline."""
