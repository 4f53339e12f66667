"""What a player asked for, on the command line or the home screen."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from unoflip_net.engine.rules import Rules
from unoflip_net.text import MAX_TITLE

if TYPE_CHECKING:
    from unoflip_protocol.messages.guests import Guest

SOLO_BOTS = 3
SPEEDS = {"slow": 2.0, "normal": 1.0, "fast": 0.4}  # a bot's delay, in seconds
LOOPBACK = "127.0.0.1"  # the first screen must not wait for the protocol's imports
FIREWALL = "If this computer asks whether Python may accept connections, allow it."
WELCOME = "Welcome to UNO Flip. What is your name at the table?"

Start = Literal["home", "host", "join"]


def speed_name(pace: float) -> str:
    """The name of the speed that is nearest to a pace."""
    return min(SPEEDS, key=lambda name: abs(SPEEDS[name] - pace))


def lost_text(title: str, *, was_here: bool) -> str:
    if was_here:
        return f'The host of "{title}" ran on this laptop, and has stopped.'
    return f'The host of "{title}" is out of reach. Waiting for it keeps the round.'


@dataclass
class Applicant:
    """Somebody who asks a host to let them in, with all that they may have to show."""

    name: str
    named: bool = False  # --name was given, so only a saved seat of that name is theirs
    pin: str | None = None
    code: str | None = None  # from `unoflip admin reseat`
    watch: bool = False
    newcomer: bool = False  # none of this laptop's saved seats is theirs
    picks_name: bool = False  # from a sign-up list, if theirs isn't on it
    bind: str | None = None
    guest: "Guest | None" = None  # if they come through the gateway
    way_out: str = ""  # a sentence on how an ssh guest ends a session that has frozen

    @property
    def usual_title(self) -> str:
        return f"{self.name}'s table"[:MAX_TITLE]


@dataclass
class Hosting:
    """A table to start. None leaves a choice to the host, or to the saved game."""

    solo: bool = False
    resume: str | None = None  # a saved game's id, or "newest"
    rules: Rules | None = None
    typed_rules: dict[str, object] = field(default_factory=dict)  # to compare with a saved game's
    title: str | None = None
    port: int | None = None
    ssh: bool | None = None
    ssh_port: int | None = None
    web: bool | None = None
    web_port: int | None = None
    bots: int | None = None
    bot_level: str | None = None
    pace: float | None = None
    turn_time: float | None = None
    hints: bool | None = None

    @property
    def fewest_bots(self) -> int:
        return 1 if self.solo else 0

    def founder(self, applicant: Applicant) -> Applicant:
        """The applicant as they join this table: a solo game stays off the network."""
        return replace(applicant, bind=LOOPBACK) if self.solo else applicant


@dataclass
class Plan:
    start: Start
    applicant: Applicant
    hosting: Hosting = field(default_factory=Hosting)  # when start is "host"
    query: str | None = None  # a title or an address, when start is "join"
    ask_name: bool = False  # first, because this is a person's first launch
