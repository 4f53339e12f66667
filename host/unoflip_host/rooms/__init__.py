"""A game's people and its course. No I/O."""
