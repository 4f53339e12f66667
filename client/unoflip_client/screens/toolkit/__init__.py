"""The terminal, and what any page is built from."""
