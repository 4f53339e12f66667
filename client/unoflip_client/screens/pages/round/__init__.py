"""The screen of a round in play."""
