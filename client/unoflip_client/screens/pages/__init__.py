"""Each screen, with its keys."""
