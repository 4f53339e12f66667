"""The limit on every wait and buffer. docs/reference/security.md explains them."""

VERSION = 1
OLDEST_VERSION = 1
DEFAULT_PORT = 47112

MAX_REQUEST_BYTES = 4096  # one frame from a client
MAX_UPDATE_BYTES = 1024 * 1024  # one frame from a host
MAX_NESTING = 12  # maps and arrays inside each other, in one frame
MAX_REQUEST_ITEMS = 64  # in one array from a client, and in any map
MAX_UPDATE_ITEMS = 16_384  # in one array from a host
MAX_SEND_BUFFER = 2 * 1024 * 1024  # bytes that wait for a slow reader
MAX_CHAT = 300  # characters in one line of chat
MAX_SENTENCE = 500  # characters in any text from a host
MAX_ADDRESSES = 8  # of one host
MAX_HOSTS = 1000  # of one game, one after another
MAX_LAPTOPS = 32  # on which a client looks for a lost game
MAX_STRETCHES = 64  # in a course; the rounds of older stretches lose their ids
MAX_MISSED = 40  # moves told after a reconnection

CONNECT_SECONDS = 4  # for an address to accept a connection
HANDSHAKE_SECONDS = 10  # for TLS and the first messages
PING_SECONDS = 2  # with nothing sent, before a Ping goes out
SILENCE_SECONDS = 8  # with nothing heard, before a connection is dropped
TAKEOVER_SECONDS = 10  # without the host, before a client takes over or follows another
GUEST_SECONDS = 180  # for guests to come back to a restarted game that no person runs
LINGER_SECONDS = 0.5  # for the other end to read a Bye and hang up first
CLOSE_SECONDS = 2  # for TLS to shut down

MAX_CONNECTIONS = 2200
MAX_CONNECTIONS_PER_ADDRESS = 1100
MAX_ENTRANTS = 1024
MAX_SPECTATORS = 64
MAX_STAGES = 50
MAX_PENALTY = 10**6  # points
MAX_REASON = 100  # characters, for a penalty

# Each rate is how many may come at once, and how many more are allowed each second.
MESSAGE_RATE = (200, 50.0)
CHAT_RATE = (10, 1.0)
GUESS_RATE_PER_ADDRESS = (5, 5 / 60)  # wrong PINs and codes
GUESS_RATE = (60, 1.0)
