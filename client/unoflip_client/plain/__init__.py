"""The line-by-line game, for screen readers and pipes."""
