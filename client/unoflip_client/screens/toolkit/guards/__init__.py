"""What keeps a key from making a move that the player didn't mean."""
