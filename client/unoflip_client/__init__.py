"""What a player runs: the connection, the screens and plain mode."""
