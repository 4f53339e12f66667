"""Decisions a second of the engine and the arena, against RLCard's UNO."""

import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median

import rlcard
from rlcard.agents.random_agent import RandomAgent
from rlcard.games.uno.game import UnoGame

from benchmarks.common import UNOFLIP, own_home
from unoflip_net.engine.cards import shuffled
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD

SEATS = 4
SECONDS = 1
REPEATS = 15

rng = Random(0)


def rate(play_round: Callable[[], int]) -> float:
    start, decisions = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        decisions += play_round()
    return decisions / (time.perf_counter() - start)


def our_round() -> int:
    game = Round.deal(STANDARD, SEATS, 0, rng)
    while not game.over:
        seat = game.turn
        game.apply(seat, rng.choice(game.legal_actions(seat)))
    return len(game.history)


def rlcard_game() -> float:
    game = UnoGame(num_players=SEATS)

    def play_round() -> int:
        (state, _), decisions = game.init_game(), 0
        while not game.is_over():
            state, _ = game.step(rng.choice(state["legal_actions"]))
            decisions += 1
        return decisions

    return rate(play_round)


def rlcard_env(*, is_training: bool) -> float:
    env = rlcard.make("uno", config={"seed": 0})
    env.game.num_players = env.num_players = SEATS
    env.set_agents([RandomAgent(env.num_actions)] * SEATS)

    def play_round() -> int:
        before = env.timestep
        env.run(is_training)
        return int(env.timestep - before)

    return rate(play_round)


def our_arena() -> float:
    flags = ["--rounds", "2000", "--jobs", "1", "--seed", "0", "--json"]
    with own_home() as home:
        output = subprocess.check_output([*UNOFLIP, "arena", *["random"] * SEATS, *flags], env=home)
    result = json.loads(output)
    return float(result["decisions"] / result["seconds"])


def copies() -> float:
    """Of a round after 20 moves, with its record."""
    game, shuffle = Round.deal(STANDARD, SEATS, 0, Random(0)), partial(shuffled, rng=rng)
    for _ in range(20):
        game.apply(game.turn, game.legal_actions(game.turn)[0])

    def copy_some() -> int:
        for _ in range(100):
            game.copy(shuffle)
        return 100

    return rate(copy_some)


def main() -> None:
    measures = {
        "engine": partial(rate, our_round),
        "copy": copies,
        "RLCard's game": rlcard_game,
        "arena": our_arena,
        "env.run()": partial(rlcard_env, is_training=False),
        "env.run(is_training=True)": partial(rlcard_env, is_training=True),
    }
    runs = [{name: measure() for name, measure in measures.items()} for _ in range(REPEATS)]
    rates = {name: median(run[name] for run in runs) for name in measures}
    for ours, theirs in (
        ("engine", "RLCard's game"),
        ("engine", "copy"),
        ("arena", "env.run()"),
        ("arena", "env.run(is_training=True)"),
    ):
        ratio = median(run[ours] / run[theirs] for run in runs)  # the machine's speed drifts
        print(f"{ours} {rates[ours]:,.0f}/s, {theirs} {rates[theirs]:,.0f}/s: {ratio:.2f} times")


if __name__ == "__main__":
    main()
