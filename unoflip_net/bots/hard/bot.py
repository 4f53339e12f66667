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

# Each feature has three weights: one that always counts, one that counts more as an opponent
# nears the end of their hand, and one that counts more as this bot does.
Weights = dict[str, list[float]]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by scripts/tune_bots.py
# These features come up only under a house rule. Their weights are chosen, not tuned.
HOUSE_RULE_WEIGHTS: Weights = {
    "several": [2.0, 0.0, 3.0],
    "several.goes_out": [100.0, 0.0, 0.0],  # a certain win
    "finish.sheds": [0.0, 0.0, 10.0],
    "finish.wastes_number": [0.0, 0.0, -60.0],
}
UNWEIGHTED = [0.0, 0.0, 0.0]
# It challenges when a bluff was possible with more than this chance. A good challenge gains about
# four times what a bad one costs, but few players bluff whenever they can.
WORTH_A_CHALLENGE = 0.5


@cache
def tuned_weights() -> dict[str, Weights]:
    """The weights for a "duel" of two players, for a larger "table", and for "partners"."""
    tuned = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, Weights])
    return {kind: weights | HOUSE_RULE_WEIGHTS for kind, weights in tuned.items()}


def table_kind(view: View) -> str:
    """Which set of weights suits this table: "duel", "table" or "partners"."""
    if view.rules.partners:
        return "partners"
    return "duel" if len(view.seats) == 2 else "table"


def score(features: Features, pressure: tuple[float, float], weights: Weights) -> float:
    """The weighted sum of an action's features. `pressure` is `Position.pressure`."""
    their_pressure, my_pressure = pressure
    total = 0.0
    for name, value in features.items():
        if value:
            always, with_theirs, with_mine = weights.get(name, UNWEIGHTED)
            total += value * (always + their_pressure * with_theirs + my_pressure * with_mine)
    return total


def could_be_bluff(memory: Memory) -> float:
    """The chance that whoever played the wild holds a card that forbade it."""
    view = memory.view
    penalty = view.penalty
    assert penalty is not None
    guilty = incriminating(view.rules, penalty.kind, penalty.top_before, penalty.color_before)
    return memory.hands[penalty.seat].chance_of_holding(bits(guilty), memory.unseen())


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
        return self.pick(view, Position(memory), table_kind(view))

    def pick(self, view: View, position: Position, kind: str) -> Action:
        """The action with the highest score. Tuning and hints override this."""
        weights = self.weights[kind]
        pressure = position.pressure
        return max(
            view.actions, key=lambda action: score(position.describe(action), pressure, weights)
        )

    def _remember(self, view: View, events: Sequence[Event]) -> Memory:
        if self._memory is None:
            self._memory = Memory(view)
        elif events or view != self._memory.view:
            self._memory.update(view, events)
        return self._memory
