"""The network that `expert` plays by, as torch trains it. It sees one seat's view alone."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from torch import nn

from unoflip_net.bots.expert.network import Network
from unoflip_net.bots.hard.features import Features

COLUMNS = 288  # room for every feature; each takes a column when it is first met
Matrix = NDArray[np.float32]


class Student:
    def __init__(self) -> None:
        self.net = nn.Sequential(
            nn.Linear(COLUMNS, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 1, False)
        )
        self.follows_hard = True
        self.noise = 1.0
        self._columns: dict[str, int] = defaultdict(lambda: len(self._columns))
        # These share the parameters' memory, and NumPy is the quicker for one decision.
        self._weights = [parameter.detach().numpy() for parameter in self.net.parameters()]
        self._rng = np.random.default_rng(0)

    def pick(self, situation: Features, options: list[Features]) -> tuple[int, Matrix]:
        """The index of an option, with some noise, and the inputs that it was chosen from."""
        column = self._columns.__getitem__
        inputs = np.zeros((len(options), COLUMNS), np.float32)
        inputs[:, list(map(column, situation))] = list(situation.values())
        for row, option in zip(inputs, options, strict=True):
            row[list(map(column, option))] = list(option.values())
        if self.follows_hard:
            scores = -5 * inputs[:, column("hard.behind")]
        else:
            first, first_bias, second, second_bias, output = self._weights
            hidden = np.maximum(inputs @ first.T + first_bias, 0)
            scores = np.maximum(hidden @ second.T + second_bias, 0) @ output[0]
        return int((scores + self.noise * self._rng.gumbel(size=len(scores))).argmax()), inputs

    def network(self) -> Network:
        first, first_bias, second, second_bias, output = (
            weights.astype(float).round(3) for weights in self._weights
        )
        return Network(
            {name: first[:, column].tolist() for name, column in sorted(self._columns.items())},
            first_bias.tolist(),
            second.T.tolist(),
            second_bias.tolist(),
            output[0].tolist(),
        )
