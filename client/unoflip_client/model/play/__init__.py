"""At the table: the player's moves, and what is told of everybody's."""
