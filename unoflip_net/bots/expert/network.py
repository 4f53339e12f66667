"""A small neural network over named features, in plain Python so that players need no NumPy."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from pathlib import Path

import msgspec

from unoflip_net.bots.hard.features import Features

Row = list[float]


class Network(msgspec.Struct, frozen=True):
    """Two hidden layers. A row holds the weights from one input to each unit of a layer."""

    first: dict[str, Row]
    first_bias: Row
    second: list[Row]
    second_bias: Row
    output: Row

    def scores(self, situation: Features, options: Iterable[Features]) -> list[float]:
        shared = self._first_layer(situation, self.first_bias)
        return [self._score(self._first_layer(option, shared)) for option in options]

    def _first_layer(self, features: Features, start: Row) -> Row:
        # A feature that no training round had, such as a rare rule's, has no weights.
        inputs = [(v, self.first[name]) for name, v in features.items() if v and name in self.first]
        return _weighted_sum(start, inputs)

    def _score(self, first: Row) -> float:
        active = [(value, row) for value, row in zip(first, self.second, strict=True) if value > 0]
        second = _weighted_sum(self.second_bias, active)
        return sum(v * weight for v, weight in zip(second, self.output, strict=True) if v > 0)


def _weighted_sum(start: Row, inputs: Sequence[tuple[float, Row]]) -> Row:
    values, rows = zip((1.0, start), *inputs, strict=True)
    return [sum(map(mul, values, column)) for column in zip(*rows, strict=True)]


def network_file(game: str) -> Path:
    """Written by scripts/expert/train.py."""
    return Path(__file__).with_name(f"{game}.json")


@cache
def trained(game: str) -> Network:
    return msgspec.json.decode(network_file(game).read_bytes(), type=Network)
