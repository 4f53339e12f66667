"""Decisions a second of the simulator, the environment and the arena, against their peers."""

import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median

import pyspiel
import rlcard
from rlcard.agents.random_agent import RandomAgent
from rlcard.games.uno.game import UnoGame

from benchmarks.common import UNOFLIP, own_home
from unoflip_net.rl import env
from unoflip_net.sim import Game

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
    game, decisions = Game(SEATS, seed=rng.getrandbits(32)), 0
    while not game.over:
        game.apply(rng.choice(game.actions()))
        decisions += 1
    return decisions


def crazy_eights(*, by_odds: bool) -> float:
    """Its deals and draws are chance steps, which cost time here but don't count as decisions."""
    game = pyspiel.load_game("crazy_eights", {"players": SEATS})

    def play_round() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            chance = state.is_chance_node()
            if chance and by_odds:
                outcomes, odds = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(outcomes, odds)[0])
            else:
                state.apply_action(rng.choice(state.legal_actions()))
                if not chance:
                    decisions += 1
        return decisions

    return rate(play_round)


def our_env() -> float:
    table = env(SEATS)
    table.reset(seed=0)

    def play_round() -> int:
        table.reset()
        decisions = 0
        for _ in table.agent_iter():
            seen, _, terminated, truncated, _ = table.last()
            if terminated or truncated:
                table.step(None)
            else:
                table.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
                decisions += 1
        return decisions

    return rate(play_round)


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


def after_20_moves(use: Callable[[Game], object]) -> float:
    game = Game(SEATS, seed=0)
    for _ in range(20):
        game.apply(game.actions()[0])

    def use_often() -> int:
        for _ in range(100):
            use(game)
        return 100

    return rate(use_often)


def main() -> None:
    measures = {
        "Game": partial(rate, our_round),
        "Crazy Eights": partial(crazy_eights, by_odds=False),
        "Crazy Eights by chance_outcomes()": partial(crazy_eights, by_odds=True),
        "RLCard's game": rlcard_game,
        "copy": partial(after_20_moves, Game.copy),
        "guess": partial(after_20_moves, lambda game: Game.guess(game.view(0), rng)),
        "environment": our_env,
        "env.run()": partial(rlcard_env, is_training=False),
        "env.run(is_training=True)": partial(rlcard_env, is_training=True),
        "arena": our_arena,
    }
    runs = [{name: measure() for name, measure in measures.items()} for _ in range(REPEATS)]
    rates = {name: median(run[name] for run in runs) for name in measures}
    for ours, theirs in (
        ("Game", "Crazy Eights"),
        ("Game", "Crazy Eights by chance_outcomes()"),
        ("Game", "RLCard's game"),
        ("Game", "copy"),
        ("Game", "guess"),
        ("environment", "env.run()"),
        ("environment", "env.run(is_training=True)"),
        ("arena", "env.run()"),
        ("arena", "env.run(is_training=True)"),
    ):
        ratio = median(run[ours] / run[theirs] for run in runs)  # the machine's speed drifts
        print(f"{ours} {rates[ours]:,.0f}/s, {theirs} {rates[theirs]:,.0f}/s: {ratio:.2f} times")


if __name__ == "__main__":
    main()
