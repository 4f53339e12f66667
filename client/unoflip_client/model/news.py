"""What a client hears: the host's messages, and what it finds out by itself."""

from dataclasses import dataclass
from typing import Literal

from unoflip_protocol.updates import HostMessage

Status = Literal["connecting", "connected", "reconnecting", "ended"]


@dataclass(frozen=True)
class StatusChanged:
    status: Status
    message: str = ""  # a sentence for the player


@dataclass(frozen=True)
class Advice:
    text: str


@dataclass(frozen=True)
class NotSaved:
    """One of the player's own files couldn't be written."""

    text: str


News = HostMessage | StatusChanged | Advice | NotSaved

CONNECTION_LOST = StatusChanged(
    "reconnecting", "The connection to the host is lost. Trying again..."
)
