"""A game with one table, which plays match after match."""
