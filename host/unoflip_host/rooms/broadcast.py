"""Sends a room's updates: at once in a small room, and spread out in a large one."""

from collections.abc import Callable, Iterable

from unoflip_host.model.members import Member
from unoflip_host.model.outbox import Outbox
from unoflip_protocol.messages.updates import RoomUpdate

BATCH = 16  # members
BATCH_SECONDS = 0.02
# The rest between two updates. It grows with the room, as does the cost of an update.
SECONDS_PER_MEMBER = 0.005


class Broadcast:
    """Sends one update to all who are due one, a batch at a time, and then rests."""

    def __init__(self, outbox: Outbox, build: Callable[[], RoomUpdate]) -> None:
        self._outbox = outbox
        self._build = build
        self._update: RoomUpdate | None = None  # the one that is being sent
        self._sending_to: list[Member] = []  # those who have yet to get it
        self._due_next: dict[Member, None] = {}  # those who are due a newer one, in order
        self._next_batch_at = 0.0
        self._next_update_at = 0.0

    @property
    def deadline(self) -> float | None:
        """When `flush` will next have something to send."""
        if self._sending_to:
            return self._next_batch_at
        if self._due_next:
            return self._next_update_at
        return None

    def inform(self, members: Iterable[Member]) -> None:
        """Send these members an update as soon as it is their turn."""
        self._due_next.update((member, None) for member in members if member.peer)

    def inform_now(self, members: Iterable[Member]) -> None:
        update = self._build()
        for member in members:
            self._outbox.send(member.peer, update)
            self._due_next.pop(member, None)
            if member in self._sending_to:
                self._sending_to.remove(member)

    def hurry(self) -> None:
        """Send the update that is due at once, if one batch can take it to everybody."""
        if len(self._due_next) <= BATCH:
            self.inform_now(list(self._due_next))

    def flush(self, now: float) -> None:
        """Send one batch, if one is due."""
        deadline = self.deadline
        if deadline is None or now < deadline:
            return
        if not self._sending_to:
            self._begin_update(now)
        assert self._update is not None
        for member in self._sending_to[:BATCH]:
            self._outbox.send(member.peer, self._update)
        del self._sending_to[:BATCH]
        self._next_batch_at = now + BATCH_SECONDS

    def _begin_update(self, now: float) -> None:
        self._sending_to = list(self._due_next)
        self._due_next = {}
        self._update = self._build()
        size = len(self._update.members)
        rest = size * SECONDS_PER_MEMBER if size > BATCH else 0
        self._next_update_at = now + rest
