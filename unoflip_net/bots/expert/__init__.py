"""The `expert` level: what it notices, and the networks that weigh it."""
