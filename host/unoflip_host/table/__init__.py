"""One match, from the deal to its standings. No I/O."""
