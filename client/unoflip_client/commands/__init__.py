"""The commands that a player runs."""
