"""Tune the weights of the `hard` bot by policy gradient.

    python scripts/tune_bots.py duel --fresh
    python scripts/tune_bots.py table --fresh
    python scripts/tune_bots.py partners --fresh --rounds 120000 --rate 0.06

A learner picks among its actions at random, the better scored ones more often. After each batch,
the weights move towards what it did in the rounds that went better than expected. The deals are
seeded apart from the arena's, so no `unoflip arena --seed` plays a deal that was tuned on.
"""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click
from msgspec import structs

from unoflip_net.arena.referee import play_round
from unoflip_net.bots import Action, View, built_in
from unoflip_net.bots.hard.bot import WEIGHTS_FILE, HardBot, Weights, score
from unoflip_net.bots.hard.features import Features, Position
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS

BATCH = 250  # rounds between steps
REPORT_EVERY = 20_000
SEATS = {"duel": [2], "table": [3, 4, 4, 4, 4, 5], "partners": [4, 4, 4, 4, 6, 8]}
# Each round draws from these lists, so a repeated entry comes up more often.
OPPONENTS = ["random"] * 4 + ["normal"] * 4 + ["hard"]
RULES = ["standard"] * 10 + ["mattel", "party"]
FIRST_GUESS = {
    "draw": -3.0,
    "pass": -2.0,
    "no_stack": -6.0,
    "goes_out": 6.0,
    "swap.cards_shed": 3.0,
}


@dataclass
class Decision:
    hand_sizes: tuple[int, int]  # the learner's, and the smallest other
    pressure: tuple[float, float]
    slope: Features  # how the log of the chosen action's chance grows with each feature's weight


class Learner(HardBot):
    def __init__(self, rng: Random, weights: dict[str, Weights]) -> None:
        super().__init__(rng)
        self.weights = weights
        self.decisions: list[Decision] = []

    def pick(self, view: View, position: Position, kind: str) -> Action:
        """Pick at random, the better scored actions more often, and note the decision."""
        pressure = position.pressure
        options = [position.describe(action) for action in view.actions]
        scores = [score(features, pressure, self.weights[kind]) for features in options]
        best = max(scores)
        odds = [math.exp(value - best) for value in scores]
        [chosen] = self.rng.choices(range(len(options)), odds)
        slope = defaultdict(float, options[chosen])
        total = sum(odds)
        for features, weight in zip(options, odds, strict=True):
            for name, value in features.items():
                slope[name] -= value * weight / total
        smallest_other_hand = round(1 / pressure[0])
        sizes = min(len(view.hand), 12), min(smallest_other_hand, 12)
        self.decisions.append(Decision(sizes, pressure, slope))
        return view.actions[chosen]


class Adam:
    """Gradient ascent with a step size for each weight, so that rare features learn too."""

    def __init__(self, weights: Weights) -> None:
        self.gradient: Weights = defaultdict(lambda: [0.0, 0.0, 0.0])
        self._weights = weights
        self._squares: Weights = defaultdict(lambda: [0.0, 0.0, 0.0])
        self._steps = 0

    def add(self, decision: Decision, surprise: float) -> None:
        """Add a decision to the gradient. `surprise` is the round's result less the usual one."""
        theirs, mine = decision.pressure
        for name, slope in decision.slope.items():
            gradient = self.gradient[name]
            push = slope * surprise
            gradient[0] += push
            gradient[1] += push * theirs
            gradient[2] += push * mine

    def step(self, rate: float) -> None:
        self._steps += 1
        for name, gradient in self.gradient.items():
            weights = self._weights.setdefault(name, [0.0, 0.0, 0.0])
            squares = self._squares[name]  # the running mean of each push's square
            for part, push in enumerate(gradient):
                squares[part] += (push * push - squares[part]) / min(self._steps, 100)
                weights[part] += rate * push / (math.sqrt(squares[part]) + 0.01)
        self.gradient.clear()


def save(path: Path, game: str, tuned: Weights) -> None:
    """Replace one set of weights, with one feature a line."""
    sets = json.loads(path.read_text(encoding="utf-8")) | {game: tuned}
    blocks = []
    for kind, weights in sets.items():
        lines = [
            f'    "{feature}": {[round(weight, 2) for weight in weights[feature]]}'
            for feature in sorted(weights)
        ]
        blocks.append(f'  "{kind}": {{\n' + ",\n".join(lines) + "\n  }")
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8", newline="\n")


def first_weights(game: str, tuned: dict[str, Weights]) -> Weights:
    """Partners start from what a player alone has learnt, and the others from a guess."""
    if game == "partners":
        return {name: list(weights) for name, weights in tuned["table"].items()}
    return {name: [weight, 0.0, 0.0] for name, weight in FIRST_GUESS.items()}


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(SEATS)))
@click.option("--rounds", default=160_000, show_default=True)
@click.option("--rate", default=0.1, show_default=True, help="The first step; it shrinks to 0.")
@click.option("--seed", default=0, show_default=True)
@click.option("--fresh", is_flag=True, help="Don't start from the file's weights.")
@click.option("--file", type=click.Path(exists=True, path_type=Path), default=WEIGHTS_FILE)
def tune(game: str, rounds: int, rate: float, seed: int, fresh: bool, file: Path) -> None:
    rng = Random(f"tuning {game} {seed}")
    weights = json.loads(file.read_text(encoding="utf-8"))
    if fresh:
        weights[game] = first_weights(game, weights)
    optimiser = Adam(weights[game])
    expected: dict[object, float] = {}  # the chance of winning from a kind of position
    results: dict[str, list[bool]] = defaultdict(list)
    for number in range(1, rounds + 1):
        seats = rng.choice(SEATS[game])
        opponent = rng.choice(OPPONENTS)
        rules = structs.replace(PRESETS[rng.choice(RULES)], partners=game == "partners")
        learners = {seat: Learner(rng, weights) for seat in rules.team_of(0, seats)}
        bots = [learners.get(seat) or built_in(opponent, rng) for seat in range(seats)]
        for bot in bots:
            if isinstance(bot, HardBot):
                bot.weights = weights
        played = Round.deal(rules, seats, rng.randrange(seats), rng)
        play_round(played, bots)
        won = 0 in played.state.winners
        results[opponent].append(won)
        reward = 1 if won else 0
        for decision in [each for learner in learners.values() for each in learner.decisions]:
            kind = seats, opponent, decision.hand_sizes
            surprise = reward - expected.setdefault(kind, len(learners) / seats)
            expected[kind] += surprise / 200
            optimiser.add(decision, surprise)
        if number % BATCH == 0:
            optimiser.step(rate * (1 - number / rounds))
        if number % REPORT_EVERY == 0 or number == rounds:
            shares = [
                f"{name} {wins.count(True) / len(wins):.1%}"
                for name, wins in sorted(results.items())
            ]
            click.echo(f"{number:>9,} rounds, winning against {', '.join(shares)}")
            results.clear()
            save(file, game, weights[game])


if __name__ == "__main__":
    tune()
