"""Finding a host, starting one, and staying connected to it."""
