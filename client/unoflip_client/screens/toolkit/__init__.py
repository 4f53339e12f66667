"""The terminal, and what any page is built from. It knows no game."""
