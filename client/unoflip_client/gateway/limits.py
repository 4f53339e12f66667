"""The gateway's limits, which docs/reference/security.md explains.

A guest who passes one is slowed or dropped, and nobody else notices. A rate is how much may come
at once, and how much more may come each second.
"""

MAX_CONNECTIONS = 128
MAX_CONNECTIONS_PER_ADDRESS = 40
SEATING_SECONDS = 180  # from connecting to being in the game
PROBE_SECONDS = 2  # between two checks that a silent guest is still there
MISSED_PROBES = 3
FAREWELL_SECONDS = 1  # for a guest to take the last words and hang up
MAX_COLUMNS, MAX_ROWS = 240, 80
MAX_UNSENT_BYTES = 256 * 1024

# Over ssh

SSH_CONNECTION_RATE = (60, 2.0)  # from one address
LOGIN_SECONDS = 60  # long enough to answer ssh's question about the host key
TYPING_RATE = (2048, 1024.0)  # bytes
WIRE_RATE = (4 * 1024 * 1024, 16 * 1024.0)  # bytes
LEAST_READ_BYTES = 16  # even one key counts as this much typing, since it causes a redraw
QUIET_SECONDS = 0.5  # after too much typing, keys are ignored until such a pause
SLOW_READ_SECONDS = 0.01  # a guest whose data takes longer to handle has to rest
READ_SHARE = 0.2  # the share of the gateway's time that such a guest then gets

# In a browser

WEB_CONNECTION_RATE = (400, 10.0)  # from one address; opening the page takes about ten
OPENING_SECONDS = 10  # for a request to arrive, and then for a socket's first message
MAX_MESSAGE_BYTES = 8192
INPUT_RATE = (120, 50.0)  # messages
PAGE_WIRE_RATE = (128 * 1024, 32 * 1024.0)  # bytes
MAX_STAYS = 256  # with their pages open or not
MAX_STAYS_PER_ADDRESS = 48
KEPT_SECONDS = 3600  # for which a locked phone's screens and log are kept; its seat outlasts them
REMEMBERED_FRAMES = 600  # on which a tap can still count
REMEMBERED_LINES = 200  # of plain mode, for a page that comes back
