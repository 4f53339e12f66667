"""What a player can type in a game: `dispatch` hands each line to one of three groups."""
