"""The explorer and the exports, on graphs of up to a million facts."""
