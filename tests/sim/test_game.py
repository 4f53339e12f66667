import copy
import json
import pickle
from random import Random

import numpy as np
import pytest
from msgspec import structs

from tests.support.random_play import random_choice, random_rules
from unoflip_net.bots import POINTS, Action, events
from unoflip_net.cli import run
from unoflip_net.engine.rules import PRESETS
from unoflip_net.sim import Game, IllegalAction, Rules, built_in


def play_out(game, seed=0):
    rng, happened = Random(seed), []
    while not game.over:
        happened += game.apply(random_choice(game.actions(), rng))
    return happened


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("rules", PRESETS)
def test_a_seed_gives_one_round(rules):
    first, again, other = (play_out(Game(3, rules, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_the_end_names_the_winner_and_the_points():
    game = Game(seed=1)
    assert (game.over, game.winner, game.points) == (False, None, 0)
    won = play_out(game)[-1]
    assert (game.winner, game.points, game.actions()) == (won.seat, won.points, ())


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy, pickled])
def test_a_copy_is_independent_and_has_the_same_luck(duplicate):
    game = Game(10, Rules(hand_size=10), seed=3)  # so few cards are left that it reshuffles
    game.apply(game.actions()[0])
    twin, before = duplicate(game), game.record()
    happened = play_out(twin)
    assert any(isinstance(event, events.Reshuffled) for event in happened)
    assert game.record() == before
    assert play_out(game) == happened
    assert game.record() == twin.record()


def test_the_deal_has_its_events():
    game = Game(seed=1)
    assert events.Dealt(game.view(0).dealer) in game.opening_events
    assert events.TurnedUp(game.view(0).top) in game.opening_events


def test_numpys_integers_are_as_good_as_pythons():
    def record(number):
        game = Game(number(3), "party", number(4))
        while not game.over:
            action = game.actions(number(game.turn))[0]
            numbers = {key: getattr(action, key) for key in ("card", "target")}
            numbers = {key: number(value) for key, value in numbers.items() if value is not None}
            game.apply(structs.replace(action, **numbers), number(game.turn))
        return json.dumps(game.record())

    assert "target" in record(int) == record(np.int64)


def test_a_seat_acts_out_of_turn():
    game = Game(3, Rules(hand_size=2), seed=1)
    while not (plays := [action for action in game.actions() if action.uno]):
        game.apply(game.actions()[0])
    forgetful = game.turn
    game.apply(Action("play", plays[0].card, plays[0].color))
    catcher = next(seat for seat in range(3) if seat not in (forgetful, game.turn))
    assert game.actions(seat=catcher) == (Action("catch"),)
    game.apply(Action("catch"), seat=catcher)
    assert game.view(None).seats[forgetful].count == 3


@pytest.mark.parametrize(
    ("action", "step", "reason"),
    [
        (Action("play", 999), 0, "no_such_card"),
        (Action("challenge"), 0, "not_now"),
        (Action("draw"), 1, "not_your_turn"),
        (Action("dance"), 0, "not_now"),
        ("draw", 0, "not_now"),
        (None, 0, "not_now"),
    ],
)
def test_an_illegal_action_says_why_and_changes_nothing(action, step, reason):
    game = Game(seed=1)
    twin = game.copy()
    with pytest.raises(IllegalAction, match=r"\w+ \w+.*\.") as refusal:
        game.apply(action, seat=(game.turn + step) % 4)
    assert (pickled(refusal.value).reason, str(pickled(refusal.value))) == (
        reason,
        str(refusal.value),
    )
    assert play_out(game) == play_out(twin)
    assert game.record() == twin.record()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Game(players=1), "2 to 10 players, not 1"),
        (lambda: Game(players="4"), "2 to 10 players, not '4'"),
        (lambda: Game(rules="Party!"), "standard, mattel, party or a Rules"),
        (lambda: Game(rules=Rules(hand_size=50)), "hand_size"),
        (lambda: Game().view(-1), "seats are 0 to 3, not -1"),
        (lambda: Game().actions(4), "seats are 0 to 3, not 4"),
        (lambda: Game.guess(Game().view(0), Random(0)).record(), "never dealt"),
        (lambda: Game.guess(Game().view(0), np.random.default_rng()), "a random.Random"),
        (lambda: built_in("genius", Random(0)), "random, normal, hard"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("seed", range(10))
def test_a_record_opens_in_replay(seed, tmp_path, capsys):
    rng = Random(seed)
    players = rng.randint(2, 10)
    game = Game(players, random_rules(rng, players), seed)
    play_out(game)
    (tmp_path / "round.json").write_text(json.dumps(game.record()), encoding="utf-8")
    assert run(["replay", str(tmp_path / "round.json"), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["winner"], result["points"]) == (game.winner, game.points)


def test_with_partners_the_points_are_those_that_the_pair_scores():
    game = Game(6, Rules(partners=True), seed=1)
    while not game.over:
        game.apply(game.actions()[0])
    partner = (game.winner + 3) % 6
    hands = [sum(POINTS[face] for face in seat.faces) for seat in game.view(None).seats]
    assert game.winners == (game.winner, partner)
    assert game.points == sum(hands) - hands[partner] < sum(hands)
    with pytest.raises(ValueError, match="4, 6, 8 or 10"):
        Game(3, Rules(partners=True))
