"""A game's file, and what is read from it."""
