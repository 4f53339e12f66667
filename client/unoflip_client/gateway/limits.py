"""The gateway's limits, which docs/reference/security.md explains.

A guest who passes one is slowed or dropped, and nobody else notices.
"""

MAX_CONNECTIONS = 128
MAX_CONNECTIONS_PER_ADDRESS = 40
CONNECTION_RATE = (60, 2.0)  # from one address: at once, and more each second
LOGIN_SECONDS = 60  # ssh's question about the host key is asked within them
SEATING_SECONDS = 180  # from connecting to being in the game
PROBE_SECONDS, MISSED_PROBES = 2, 3
MAX_COLUMNS, MAX_ROWS = 240, 80
MAX_SEQUENCE, MAX_PASTE, MAX_CACHED_SEQUENCES = 32, 4096, 20_000
MAX_UNSENT_BYTES = 256 * 1024

# (burst, refill a second), in bytes
TYPING_RATE = (2048, 1024.0)
WIRE_RATE = (4 * 1024 * 1024, 16 * 1024.0)
LEAST_READ_BYTES = 16  # what a key is counted as, since each is drawn
QUIET_SECONDS = 0.5  # after too much typing, before any counts again
SLOW_READ_SECONDS, READ_SHARE = 0.01, 0.2  # after a slower read, the guest gets this share of time
