"""The bot API. What `__all__` names is stable, and docs/bots/writing-a-bot.md describes it."""

from functools import cache
from importlib import import_module
from random import Random

from unoflip_net.bots.base import Bot
from unoflip_net.engine import events
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, POINTS
from unoflip_net.engine.events import Event
from unoflip_net.engine.view import View

__all__ = ["COLORS", "COLOR_OF", "KIND_OF", "POINTS", "Action", "Bot", "Event", "View", "events"]

# Each level's module and class. They load on demand, because every command imports this package.
_BUILT_IN = {
    "random": ("unoflip_net.bots.random_bot", "RandomBot"),
    "normal": ("unoflip_net.bots.normal", "NormalBot"),
    "hard": ("unoflip_net.bots.hard.bot", "HardBot"),
    "expert": ("unoflip_net.bots.expert.bot", "ExpertBot"),
}
LEVELS = tuple(_BUILT_IN)
DEFAULT_LEVEL = "normal"


def built_in(level: str, rng: Random) -> Bot:
    return _class_of(level)(rng)


@cache
def _class_of(level: str) -> type[Bot]:
    if level not in _BUILT_IN:
        raise ValueError(f"The built-in bots are {', '.join(LEVELS)}, not {level!r}.")
    module, name = _BUILT_IN[level]
    found: type[Bot] = getattr(import_module(module), name)
    return found
