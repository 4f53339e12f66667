"""The class that every bot derives from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from unoflip_net.engine.actions import Action
from unoflip_net.engine.events import Event
from unoflip_net.engine.view import View


class Bot(ABC):
    """A player. It gets its seat's views and events, and nothing else."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def observe(self, view: View, events: Sequence[Event]) -> None:  # noqa: B027
        """Called after the deal and after every action, for bots that remember things."""

    @abstractmethod
    def choose(self, view: View) -> Action | None:
        """Pick one of `view.actions`. Out of turn, None lets a catch or a jump-in go by."""


def observes(bot: Bot) -> bool:
    """Whether it is worth building views and events for the bot's `observe`."""
    return type(bot).observe is not Bot.observe
