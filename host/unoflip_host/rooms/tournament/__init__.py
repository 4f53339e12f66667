"""An event on many tables."""
