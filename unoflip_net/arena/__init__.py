"""Bots against each other, with no network."""
