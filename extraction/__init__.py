"""Text, file formats, the two models and their scoring. Runs without Django."""
