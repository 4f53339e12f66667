"""What each end can do beyond version 1. protocol/README.md says how the wire grows."""

from unoflip_net.engine.rules import LATER_OPTIONS

# The features that a client may name in its Hello. In each comment, "it" is the client.
UNKNOWN_VALUES = "unknown_values"  # it plays on through a value that it doesn't know, where it can
FOLLOWS = "follows"  # it reads `standby`, and follows the game to another host
CLAIMS = "claims"  # it has a person, who can ask for an empty seat
ROSTER = "roster"  # it has a person, who would pick their name from a sign-up list
OUTLINES = "outlines"  # it shows its player both tables of a `merge` proposal
BOT = "bot"  # a program plays, and results say so

# The features that a host may name in its Welcome. In each comment, "it" is the host.
NAMED_OPTIONS = "named_options"  # it changes only the options that a set_rules names
SEAT_CODES = "seat_codes"  # it answers `seat_code`
SUCCESSION = "succession"  # its table and its seats can move to other laptops
SSH = "ssh"  # it answers `ssh`
WEB = "web"  # it answers `web`
PACING = "pacing"  # it answers `adjust` and `ask_to_pause`
COURSES = "courses"  # it tells which rounds it has scored, and answers `knows_later`
RENAMING = "renaming"  # it answers `rename`
SEATING = "seating"  # it tells the lobby's `seats`, and answers `arrange`

# The features that either end may name.
OWN_HINTS = "own_hints"  # one member can be allowed hints, by `allow_hints`
KNOWN_OPTIONS = LATER_OPTIONS  # each rule option beyond version 1 is a feature of the same name
