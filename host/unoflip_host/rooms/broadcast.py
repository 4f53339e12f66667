"""Sends a room's updates: at once in a small room, and spread out in a large one."""

from collections.abc import Callable, Iterable

from unoflip_host.model.members import Member
from unoflip_host.model.outbox import Outbox
from unoflip_protocol.messages.updates import RoomUpdate

BATCH = 16
BATCH_SECONDS = 0.02
SECONDS_PER_MEMBER = 0.005  # between updates, because each grows with the room and goes to all


class Broadcast:
    def __init__(self, outbox: Outbox, build: Callable[[], RoomUpdate]) -> None:
        self._outbox, self._build = outbox, build
        self._sending: list[Member] = []
        self._update: RoomUpdate | None = None
        self._stale: dict[Member, None] = {}
        self._next_at = self._rested_at = 0.0

    @property
    def deadline(self) -> float | None:
        return self._next_at if self._sending else self._rested_at if self._stale else None

    def inform(self, members: Iterable[Member]) -> None:
        self._stale.update((member, None) for member in members if member.peer)

    def inform_now(self, members: Iterable[Member]) -> None:
        update = self._build()
        for member in members:
            self._outbox.send(member.peer, update)
            self._stale.pop(member, None)
            if member in self._sending:
                self._sending.remove(member)

    def flush(self, now: float) -> None:
        deadline = self.deadline
        if deadline is None or now < deadline:
            return
        if not self._sending:
            self._sending, self._stale, self._update = list(self._stale), {}, self._build()
            size = len(self._update.members)
            self._rested_at = now + (size * SECONDS_PER_MEMBER if size > BATCH else 0)
        assert self._update is not None
        for member in self._sending[:BATCH]:
            self._outbox.send(member.peer, self._update)
        del self._sending[:BATCH]
        self._next_at = now + BATCH_SECONDS
