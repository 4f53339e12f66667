"""How a single table, and a seat at it, move to another laptop."""
