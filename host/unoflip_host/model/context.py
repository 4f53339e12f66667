"""What every part of one room shares."""

from random import Random

from unoflip_host.model.clock import GameClock
from unoflip_host.model.life_cycle import Event, after, saved_state, write_state
from unoflip_host.model.outbox import Document, Outbox, Put
from unoflip_host.model.schema import SavedGame
from unoflip_protocol.messages.updates import Said


class Context:
    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        self.saved, self.config, self.rng = game.room, game.room.config, rng
        self.outbox = Outbox()
        self.clock = GameClock(game.clock, now)
        self.changed = True  # the room has to follow something up, and tell its members
        self.state = saved_state(game.room)
        self.opening_note: Said | None = None  # for spectators too, until a round is scored

    def transition(self, event: Event) -> None:
        """Move the host along its life cycle."""
        if (state := after(self.state, event)) != self.state:
            self.state = state
            write_state(self.saved, state)
            self.save()

    def save(self, *documents: Document) -> None:
        """Note a change of the room, and of these documents."""
        self.saved.clock, self.changed = self.clock.now, True
        self.outbox.write(Put(self.saved), *map(Put, documents))
