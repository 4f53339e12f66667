"""What a player asked for, on the command line or the home screen."""

from dataclasses import dataclass, field
from typing import Literal

from unoflip_net.config.settings import Settings
from unoflip_net.engine.rules import Rules

SOLO_BOTS = 3
LONELY_SECONDS = 30  # in a lobby that nobody has reached, before help is offered
FIREWALL = "If this computer asks whether Python may accept connections, allow it."


@dataclass
class Guest:
    """Who knocks at a host's door, and how."""

    name: str
    named: bool = False  # --name was given, so only a saved seat of that name is theirs
    pin: str | None = None
    code: str | None = None  # from `unoflip admin reseat`
    watch: bool = False
    bind: str | None = None


@dataclass
class Hosting:
    """A table to start. None leaves a choice to the host, or to the saved game."""

    solo: bool = False
    resume: str | None = None  # a saved game's id, or "newest"
    rules: Rules | None = None
    title: str | None = None
    port: int | None = None
    bots: int | None = None
    bot_level: str | None = None
    pace: float | None = None
    turn_time: float | None = None


@dataclass
class Plan:
    start: Literal["home", "host", "join"]
    guest: Guest
    settings: Settings = field(default_factory=Settings)  # with the flags applied
    hosting: Hosting = field(default_factory=Hosting)  # when start is "host"
    query: str | None = None  # a title or an address, when start is "join"
