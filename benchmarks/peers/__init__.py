"""Tripleloom, Label Studio and doccano, side by side."""
