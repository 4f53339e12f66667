"""Every decision that the front ends share. No I/O."""
