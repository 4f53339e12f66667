"""Messages, framing, TLS and discovery. protocol/README.md specifies the wire."""
