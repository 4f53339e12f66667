"""A small neural network over named features, in plain Python so that players need no NumPy."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from pathlib import Path

import msgspec

from unoflip_net.bots.hard.features import Features

Row = list[float]


class Network(msgspec.Struct, frozen=True):
    """A network with two hidden layers, whose units pass on only positive values.

    A row holds the weights from one input to each unit of a layer.
    """

    first: dict[str, Row]
    first_bias: Row
    second: list[Row]
    second_bias: Row
    output: Row

    def scores(self, situation: Features, options: Iterable[Features]) -> list[float]:
        """A score for each option. The situation's part of the sum is worked out only once."""
        shared = self._first_layer(situation, self.first_bias)
        return [self._score(self._first_layer(option, shared)) for option in options]

    def _first_layer(self, features: Features, start: Row) -> Row:
        # A feature that no training round had, such as a rare rule's, has no weights.
        inputs = [
            (value, self.first[name])
            for name, value in features.items()
            if value and name in self.first
        ]
        return _weighted_sum(start, inputs)

    def _score(self, first: Row) -> float:
        active = [(value, row) for value, row in zip(first, self.second, strict=True) if value > 0]
        second = _weighted_sum(self.second_bias, active)
        return sum(
            value * weight for value, weight in zip(second, self.output, strict=True) if value > 0
        )


def _weighted_sum(start: Row, inputs: Sequence[tuple[float, Row]]) -> Row:
    """The row `start`, plus each input's row multiplied by that input's value."""
    values, rows = zip((1.0, start), *inputs, strict=True)
    return [sum(map(mul, values, column)) for column in zip(*rows, strict=True)]


def network_file(kind: str) -> Path:
    """The file of the "duel" or the "table" network, which scripts/expert/train.py writes."""
    return Path(__file__).with_name(f"{kind}.json")


@cache
def trained(kind: str) -> Network:
    return msgspec.json.decode(network_file(kind).read_bytes(), type=Network)
