"""A bot that remembers the round, and scores each action with tuned weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

import msgspec

from unoflip_net.bots.base import Bot
from unoflip_net.bots.hard.features import Features, Position
from unoflip_net.bots.hard.memory import Memory, bits
from unoflip_net.bots.tactics import reflex
from unoflip_net.engine.actions import ACCEPT, CHALLENGE, Action
from unoflip_net.engine.bluffs import incriminating
from unoflip_net.engine.events import Event
from unoflip_net.engine.view import View

# A feature's weight is [always, as an opponent nears the end, as this hand does].
Weights = dict[str, list[float]]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by scripts/tune_bots.py
UNWEIGHTED = [0.0, 0.0, 0.0]
# A good challenge gains about four times what a bad one costs, but few players bluff whenever
# they can.
WORTH_A_CHALLENGE = 0.5


@cache
def tuned_weights() -> dict[str, Weights]:
    """One set for a "duel" of two players, and one for a larger "table"."""
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, Weights])


def game_of(view: View) -> str:
    return "duel" if len(view.seats) == 2 else "table"


def score(features: Features, pressure: tuple[float, float], weights: Weights) -> float:
    theirs, mine = pressure
    total = 0.0
    for name, value in features.items():
        if value:
            always, with_theirs, with_mine = weights.get(name, UNWEIGHTED)
            total += value * (always + theirs * with_theirs + mine * with_mine)
    return total


def could_be_bluff(memory: Memory) -> float:
    """The chance that whoever played the wild holds a card that forbade it."""
    view, penalty = memory.view, memory.view.penalty
    assert penalty is not None
    guilty = incriminating(view.rules, penalty.kind, penalty.top_before, penalty.color_before)
    return memory.hands[penalty.seat].holds(bits(guilty), memory.unseen())


class HardBot(Bot):
    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.weights = tuned_weights()
        self._memory: Memory | None = None

    def observe(self, view: View, events: Sequence[Event]) -> None:
        self._remember(view, events)

    def choose(self, view: View) -> Action | None:
        if action := reflex(view):
            return action
        if len(view.actions) == 1:
            return view.actions[0]
        memory = self._remember(view, ())
        if CHALLENGE in view.actions and not view.plays:
            return CHALLENGE if could_be_bluff(memory) > WORTH_A_CHALLENGE else ACCEPT
        return self.pick(view, Position(memory), game_of(view))

    def pick(self, view: View, position: Position, game: str) -> Action:
        weights, pressure = self.weights[game], position.pressure
        return max(view.actions, key=lambda a: score(position.describe(a), pressure, weights))

    def _remember(self, view: View, events: Sequence[Event]) -> Memory:
        if self._memory is None:
            self._memory = Memory(view)
        elif events or view != self._memory.view:
            self._memory.update(view, events)
        return self._memory
