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
            nn.Linear(COLUMNS, 64),
            nn.ReLU(),
            nn.Linear(64, 32),
            nn.ReLU(),
            nn.Linear(32, 1, bias=False),
        )
        self.follows_hard = True  # until it has learnt enough, it picks by `hard`'s scores
        self.noise = 1.0  # how much it explores
        self._columns: dict[str, int] = defaultdict(lambda: len(self._columns))
        # These share the parameters' memory, and NumPy is the quicker for one decision.
        self._weights = [parameter.detach().numpy() for parameter in self.net.parameters()]
        self._rng = np.random.default_rng(0)

    def pick(self, situation: Features, options: list[Features]) -> tuple[int, Matrix]:
        """The index of an option, with some noise, and the inputs that it was chosen from."""
        columns = self._columns
        inputs = np.zeros((len(options), COLUMNS), np.float32)
        inputs[:, [columns[name] for name in situation]] = list(situation.values())
        for row, option in zip(inputs, options, strict=True):
            row[[columns[name] for name in option]] = list(option.values())
        if self.follows_hard:
            scores = -5 * inputs[:, columns["hard.behind"]]
        else:
            first, first_bias, second, second_bias, output = self._weights
            hidden = np.maximum(inputs @ first.T + first_bias, 0)
            scores = np.maximum(hidden @ second.T + second_bias, 0) @ output[0]
        noisy_scores = scores + self.noise * self._rng.gumbel(size=len(scores))
        return int(noisy_scores.argmax()), inputs

    def network(self) -> Network:
        """The weights in the form that the bot loads."""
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
