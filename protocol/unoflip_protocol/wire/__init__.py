"""Messages as bytes on one connection: framing, heartbeats, rate limits and vetting."""
