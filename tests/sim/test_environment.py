import subprocess
import sys
from functools import partial
from random import Random

import numpy as np
import pytest
from msgspec import structs
from pettingzoo.test import api_test, render_test, seed_test

from tests.support.positions import position
from tests.support.random_play import random_rules
from unoflip_net.arena.referee import play_round
from unoflip_net.engine.round import MAX_ACTIONS
from unoflip_net.engine.rules import PRESETS
from unoflip_net.engine.state import Penalty
from unoflip_net.engine.view import HeldCard, SeatView
from unoflip_net.rl import PolicyBot, encode, env, numbered
from unoflip_net.sim import Game, IllegalAction, Rules

DRAW, PASS = 64, 65


class Arbitrary(PolicyBot):
    """It mostly plays, by a hash of the observation, so any difference there changes the round."""

    def policy(self, observation, mask):
        rng, allowed = Random(observation.tobytes()), np.flatnonzero(mask)
        plays = allowed[(allowed != DRAW) & (allowed != PASS)]
        return rng.choice(list(plays if len(plays) and rng.random() < 0.9 else allowed))


def play_out(table, policy):
    rewards = {}
    for agent in table.agent_iter():
        seen, rewards[agent], terminated, truncated, _ = table.last()
        done = terminated or truncated
        assert table.observation_space(agent).contains(seen)
        assert seen["action_mask"].any() != done
        table.step(None if done else policy(seen["observation"], seen["action_mask"]))
    return rewards


# PettingZoo gives this advice for every dict with a mask that is not of its own games.
@pytest.mark.filterwarnings("ignore:Observation (space for each agent probably|is not a NumPy)")
@pytest.mark.parametrize("players", [2, 4, 10])
@pytest.mark.parametrize("rules", PRESETS)
def test_pettingzoos_own_tests(rules, players):
    table = env(players, rules)
    for agent in table.possible_agents:
        table.action_space(agent).seed(0)
    api_test(table, num_cycles=100)
    seed_test(partial(env, players, rules), num_cycles=100)


@pytest.mark.parametrize("seed", range(16))
def test_a_policy_plays_the_same_round_as_a_bot(seed):
    rng = Random(seed)
    players = rng.randint(2, 10)
    rules, bot = random_rules(rng, players), Arbitrary(rng)
    table, game = env(players, rules), Game(players, rules, seed)
    table.reset(seed=seed)
    rewards = play_out(table, bot.policy)
    play_round(game._round, [bot] * players)
    assert table.game.record() == game.record()
    winners, losing_teams = (2, players // 2 - 1) if rules.partners else (1, players - 1)
    assert [rewards.pop(f"player_{seat}") for seat in game.winners] == [1] * winners
    assert list(rewards.values()) == [-1 / losing_teams] * (players - winners)


def test_only_same_number_adds_action_numbers():
    others = Rules(partners=True, cross_stacking=True, number_finish=True, uno_penalty=0)
    assert env(4, others).action_space("player_0").n == 104
    table = env(4, Rules(same_number=True, partners=True))
    assert table.action_space("player_0").n == 140
    view = position("red 3", ["red 1, blue 1, red 9, green 9", "red 2"], same_number=True).view(0)
    assert sorted(numbered(view)) == [0, 8, DRAW, 104, 112]
    view = position("blue 3", ["red 9, blue 9", "red 2"], same_number=True).view(0)
    assert numbered(view)[139].more and len(encode(view)[1]) == 140


def test_every_action_has_the_documented_number():
    kinds = [*"123456789", "draw_one draw_five", "skip skip_everyone", "reverse", "flip"]
    colors = ["red pink", "yellow teal", "green orange", "blue purple"]
    met, bot = set(), Arbitrary(Random(0))
    for seed in range(60):
        game = Game(10, "party" if seed % 4 else "standard", seed)
        while not game.over:
            view = game.view(game.turn)
            actions = numbered(view)
            assert list(np.flatnonzero(encode(view)[1])) == sorted(actions)
            for number, action in actions.items():
                met.add(number)
                face = view.face(action.card) if action.do == "play" else action.do
                if number < 52:
                    color, kind = face.split()
                    assert color in colors[number // 13] and kind in kinds[number % 13].split()
                elif number < 64:
                    name = ["wild", "wild_draw_two wild_draw_color", "color"][(number - 52) // 4]
                    assert face in name.split() and action.color in colors[number % 4]
                elif number < 68:
                    assert face == ["draw", "pass", "accept", "challenge"][number - 64]
                else:
                    color, steps = divmod(number - 68, 9)
                    assert face in [f"{name} 7" for name in colors[color].split()]
                    way = 1 if view.clockwise else -1
                    assert action.target == (view.seat + way * (steps + 1)) % 10
            game.apply(bot.choose(view))
    assert met == set(range(104))


def test_the_observation_has_the_documented_layout():
    view = structs.replace(
        Game(3).view(1),
        side="dark",
        phase="answer",
        hand=(HeldCard(4, "pink 2"), HeldCard(5, "pink 2"), HeldCard(6, "wild")),
        drawn=6,
        top="wild_draw_color",
        color="orange",
        draw_back="blue flip",
        penalty=Penalty(
            seat=2,
            kind="wild_draw_color",
            count=5,
            top_before="teal 1",
            color_before="teal",
            challengeable=True,
        ),
        clockwise=False,
        turn=0,
        draw_pile=90,
        discards=16,
        seats=(
            SeatView(1, True, ("red 3",)),
            SeatView(3, False),
            SeatView(2, False, ("wild",) * 2),
        ),
        actions=(),
    )
    observation, _ = encode(view)
    assert observation.shape == (794,)
    faces = {1: 2, 52: 1, 54 + 53: 1, 108 + 52: 1, 162 + 51: 1, 216 + 13: 1}
    table = {270 + 2: 1, 274 + 1: 1, 278 + 3: 1, 283: 1, 284: 1, 285: 5, 286: 90, 287: 16}
    seats = {288 + 1: 1, 298: 3, 299: 1, 300: 2, 308 + 2: 1, 308 + 54 + 52: 2}
    assert {at: value for at, value in enumerate(observation) if value} == faces | table | seats


def test_an_illegal_number_says_why_and_changes_nothing():
    table = env()
    table.reset(seed=1)
    before = table.agent_selection, table.game.record()
    for number in 67, 104, -1, None, "64", 64.0:
        with pytest.raises(IllegalAction, match=r"The mask allows .*64, not"):
            table.step(number)
    assert (table.agent_selection, table.game.record()) == before


def test_only_the_agent_that_is_asked_has_actions():
    table = env()
    table.reset(seed=1)
    able = [agent for agent in table.agents if table.observe(agent)["action_mask"].any()]
    assert able == [table.agent_selection]


def test_one_seed_fixes_a_series_of_different_deals():
    def deals(table):
        return [table.reset(seed) or table.game.record() for seed in (np.int64(7), None, None)]

    first, second, third = series = deals(env())
    assert series == deals(env())
    assert first != second != third


def test_a_round_that_nobody_wants_to_end_is_truncated():
    table = env(2)
    table.reset(seed=1)
    while not table.truncations[table.agent_selection]:
        mask = table.observe(table.agent_selection)["action_mask"]
        table.step(np.flatnonzero(mask)[-1])
    assert len(table.game.record()["actions"]) == MAX_ACTIONS
    assert play_out(table, None) == {"player_0": 0, "player_1": 0}


def test_the_render_shows_the_table():
    render_test(env)
    table = env(3, Rules(hand_size=2), "ansi")
    table.reset(seed=1)
    assert table.render().splitlines() == [
        "Light side, clockwise. Top: green 2. Colour: green. Phase: turn.",
        "  player_0: red draw one, yellow 4",
        "> player_1: red skip, blue skip",
        "  player_2: green 8, wild draw two",
    ]


def test_players_load_no_numpy_and_a_missing_extra_is_named():
    code = """
import sys
sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)
from random import Random
from unoflip_net import bots, cli, sim
game = sim.Game(seed=1)
for level in bots.LEVELS:
    game.apply(sim.built_in(level, Random(0)).choose(game.view(game.turn)))
import unoflip_net.rl
"""
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert "needs its extra" in errors.stderr
