"""The commands that run and control a host."""
