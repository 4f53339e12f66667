"""What a room wants done. The server saves first, and only then tells anybody."""

from dataclasses import dataclass, field
from typing import Any

from unoflip_host.model.peers import Peer
from unoflip_host.model.schema import (
    Change,
    Result,
    SavedMember,
    SavedMove,
    SavedRoom,
    SavedRound,
    SavedTable,
    Signup,
)
from unoflip_protocol.messages.requests import Message

Document = SavedRoom | SavedMember | SavedTable | Result | SavedRound | Signup | Change


@dataclass(slots=True)
class Put:
    """Save a document, in place of any that has its kind and id."""

    document: Document


@dataclass(slots=True)
class Delete:
    kind: type[Document]
    id: int


@dataclass(slots=True)
class AppendMove:
    table: int
    position: int
    move: SavedMove


@dataclass(slots=True)
class ClearMoves:
    table: int


Write = Put | Delete | AppendMove | ClearMoves


@dataclass(slots=True)
class Batch:
    """All that a room has asked for since its outbox was last emptied."""

    writes: list[Write] = field(default_factory=list)
    messages: list[tuple[Peer, Message]] = field(default_factory=list)  # a Bye ends a connection
    reports: list[dict[str, Any]] = field(default_factory=list)  # the lines of --json


class Outbox:
    """Collects a room's writes, messages and reports until the server takes them."""

    def __init__(self) -> None:
        self._batch = Batch()

    def write(self, *writes: Write) -> None:
        self._batch.writes += writes

    def send(self, peer: Peer | None, message: Message) -> None:
        """Queue a message. With no peer, as for a member who is away, nothing is sent."""
        if peer:
            self._batch.messages.append((peer, message))

    def report(self, event: str, **fields: Any) -> None:
        """Queue a line for the output of --json."""
        self._batch.reports.append({"event": event, **fields})

    def take(self) -> Batch:
        """Empty the outbox, and return what it held."""
        batch = self._batch
        self._batch = Batch()
        return batch
