"""Each player's machine keeps the rounds that they finished."""
