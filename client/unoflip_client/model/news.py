"""What a client hears: the host's messages, and what it finds out by itself."""

from dataclasses import dataclass
from typing import Literal

from unoflip_client.model.sentences import Text
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.updates import HostMessage, Standby

Status = Literal["connecting", "connected", "reconnecting", "ended"]


@dataclass(frozen=True)
class StatusChanged:
    status: Status
    message: str = ""  # a sentence for the player


@dataclass(frozen=True)
class OutOfReach:
    """The host has been lost for long enough to carry on without it. It comes each second."""

    seconds: int
    can_take_over: bool
    is_here: bool = False  # it ran on this laptop, so taking over starts it again
    title: str = ""

    @classmethod
    def of(cls, seconds: int, standby: Standby | None) -> "OutOfReach":
        if standby is None:
            return cls(seconds, can_take_over=False)
        return cls(seconds, bool(standby.game), standby.is_here, standby.title)


@dataclass(frozen=True)
class LaterCopy:
    """A standby copy on this laptop that has rounds which the host lacks."""

    kept: Outline
    current: Outline  # of the host's table
    can_take_over: bool
    replaces_host: bool  # the host runs on this laptop, so taking over stops it


@dataclass(frozen=True)
class CopiesCompared:
    """The host's rounds, or this laptop's copies, have changed."""

    later: LaterCopy | None
    course: Course | None = None  # the host's, if it has just told it


@dataclass(frozen=True)
class HostChanged:
    """The game goes on at another host."""

    started_here: bool


@dataclass(frozen=True)
class Meanwhile:
    """What happened while the player was away."""

    lines: list[Text]


@dataclass(frozen=True)
class Advice:
    """Help for a lobby that nobody has reached."""

    text: str


@dataclass(frozen=True)
class NotSaved:
    """One of the player's own files couldn't be written."""

    text: str


News = (
    HostMessage
    | StatusChanged
    | OutOfReach
    | CopiesCompared
    | HostChanged
    | Meanwhile
    | Advice
    | NotSaved
)

RECONNECTING = StatusChanged("reconnecting", "Connecting again...")  # the fault may have been here
CONNECTION_LOST = StatusChanged(
    "reconnecting", "The connection to the host is lost. Trying again..."
)
