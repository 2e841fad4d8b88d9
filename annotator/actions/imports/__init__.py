"""From a file to passages, labels and proposals."""
