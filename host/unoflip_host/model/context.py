"""What every part of one room shares."""

from random import Random

from unoflip_host.model.clock import GameClock
from unoflip_host.model.life_cycle import Event, saved_state, state_after, write_state
from unoflip_host.model.outbox import Document, Outbox, Put
from unoflip_host.model.schema import SavedGame
from unoflip_protocol.messages.guests import Route
from unoflip_protocol.messages.updates import Said


class Context:
    """A room's saved record, clock, outbox and random numbers, and where its host listens."""

    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        self.saved = game.room
        self.config = game.room.config
        self.rng = rng
        self.outbox = Outbox()
        self.clock = GameClock(game.clock, now)
        self.state = saved_state(game.room)
        # Any part sets this to make the room follow up a change and tell its members.
        self.changed = True
        # How the game came to this host. New spectators are told it until a round is scored.
        self.opening_note: Said | None = None
        self.addresses: list[str] = []  # each is address:port
        self.guest_ports: dict[Route, int] = {}  # of the routes by which guests can join now

    def transition(self, event: Event) -> None:
        """Move the host along its life cycle, and save its state if that changed."""
        state = state_after(self.state, event)
        if state != self.state:
            self.state = state
            write_state(self.saved, state)
            self.save()

    def save(self, *documents: Document) -> None:
        """Save the room's own record along with these documents, and mark the room as changed."""
        self.saved.clock = self.clock.now
        self.changed = True
        self.outbox.write(Put(self.saved), *map(Put, documents))
