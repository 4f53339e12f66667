"""UNO Flip itself: the engine, bots, records and settings. No sockets."""
