"""The `hard` level: its memory, what it notices, and its weights."""
