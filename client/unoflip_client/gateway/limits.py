"""The gateway's limits, which docs/reference/security.md explains.

A guest who passes one is slowed or dropped, and nobody else notices.
"""

MAX_CONNECTIONS = 128
MAX_CONNECTIONS_PER_ADDRESS = 40
CONNECTION_RATE = (60, 2.0)  # how many one address may open at once, and more each second
LOGIN_SECONDS = 60  # long enough to answer ssh's question about the host key
SEATING_SECONDS = 180  # from connecting to being in the game
PROBE_SECONDS = 2  # between two checks that a silent guest is still there
MISSED_PROBES = 3
MAX_COLUMNS, MAX_ROWS = 240, 80
MAX_UNSENT_BYTES = 256 * 1024

# Each rate is the bytes that may come at once, and how many more may come each second.
TYPING_RATE = (2048, 1024.0)
WIRE_RATE = (4 * 1024 * 1024, 16 * 1024.0)
LEAST_READ_BYTES = 16  # even one key counts as this much typing, since it causes a redraw
QUIET_SECONDS = 0.5  # after too much typing, keys are ignored until such a pause
SLOW_READ_SECONDS = 0.01  # a guest whose data takes longer to handle has to rest
READ_SHARE = 0.2  # the share of the gateway's time that such a guest then gets
