"""Commands that need no network, and the flags that commands share."""
