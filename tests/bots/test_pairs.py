"""Bots and the arena, with partners and the later house rules."""

from random import Random

import pytest

from tests.support.positions import play, position
from tests.support.random_play import random_rules
from unoflip_net.arena.referee import play_round, verdict
from unoflip_net.bots import LEVELS, built_in
from unoflip_net.engine.round import Round
from unoflip_net.records import read_record

SKILLED = ["normal", "hard", "expert"]
PARTNERS = ("--rule", "partners=true")


def choice(level, game):
    view = game.view(game.turn)
    action = built_in(level, Random(1)).choose(view)
    return view.face(action.card) + (" +" if action.more else "")


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_finishes_rounds_under_any_rules(level):
    rng = Random(level)
    for players in (2, 3, 4, 4, 4, 6, 6, 10):
        game = Round.deal(random_rules(rng, players, hand_size=4), players, 0, rng)
        play_round(game, [built_in(level, rng) for _ in range(players)])
        assert game.state.winner is not None


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_plays_on_when_its_partner_forgets_to_call(level):
    hands = ["red skip, red 1", "blue 1", "red 5, green 7, green 8", "blue 2"]
    game = position("red 3", hands, partners=True)
    game.apply(0, play(game, "red skip"))
    assert choice(level, game) == "red 5"


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_gives_the_turn_to_a_partner_who_is_nearly_out(level):
    many = "blue 1, blue 2, blue 4, blue 5, blue 6, blue 7"
    hands = ["green 3, red skip, green 7, green 8, green 9", many, "red 1", many]
    assert choice(level, position("red 3", hands, partners=True)) == "red skip"
    assert choice(level, position("red 3", hands)) == "green 3"


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_a_bot_names_the_colour_that_its_partner_is_known_to_hold(level):
    many = "blue 1/pink 1, blue 2/pink 2, blue 4/teal 4, blue 5/teal 5, blue 6/orange 6"
    hands = ["red flip, red 1/teal 7, red 2/orange 7", many, "green 1/orange 3", many]
    for partners, named in ((True, {"orange"}), (False, {"teal", "pink", "purple"})):
        game, bot = position("red 3/wild", hands, partners=partners), built_in(level, Random(1))
        bot.observe(game.view(0), ())
        events = game.apply(0, play(game, "red flip"))
        bot.observe(game.view(0), events)
        assert bot.choose(game.view(0)).color in named


@pytest.mark.parametrize("level", SKILLED)
def test_a_bot_goes_out_with_several_of_a_number(level):
    game = position("red 3", ["red 5, blue 5, green 5", "green 1, green 2"], same_number=True)
    bot = built_in(level, Random(1))
    for _ in range(3):
        game.apply(0, bot.choose(game.view(0)))
    assert game.state.winner == 0


@pytest.mark.parametrize("level", SKILLED)
@pytest.mark.parametrize("other", ["wild", "red reverse"])
def test_a_bot_keeps_a_number_to_finish_on(level, other):
    hands = [f"red 5, {other}", *["green 1, green 2, green 4"] * 3]
    assert choice(level, position("red 3", hands, number_finish=True)) == other


def test_the_arena_keeps_the_named_pairs_and_counts_a_win_for_both(arena, tmp_path):
    bots = ("hard", "random", "normal", "random")
    result = arena(*bots, *PARTNERS, "--rounds", 40, "--records", "out")
    wins = [bot["wins"] for bot in result["bots"]]
    assert result["pairs"] == [[0, 2], [1, 3]] and wins[:2] == wins[2:] and sum(wins) == 80
    assert [other["met"] for other in result["bots"][0]["head_to_head"]] == [0, 40, 0, 40]
    for path in (tmp_path / "out").iterdir():
        players = read_record(path).players
        assert abs(players.index("hard") - players.index("normal")) == 2


def test_a_crowd_draws_its_partners_and_a_match_goes_to_a_pair(arena):
    result = arena(*["random"] * 5, *PARTNERS, "--matches", 8, "--rounds", 1)
    assert (result["seats"], result["pairs"]) == (4, [])
    assert sum(bot["match_wins"] for bot in result["bots"]) == 16


@pytest.mark.parametrize(
    ("args", "words"), [(["random"] * 3, "at least 4"), (["random"] * 6 + ["--seats", 5], "4, 6")]
)
def test_the_arena_refuses_a_table_that_cannot_pair(arena, args, words):
    assert words in arena(*args, *PARTNERS, exits=2)["notes"]


def test_a_pair_forfeits_together():
    game = position("red 3", ["red 1", "red 9", "red 2", "red 8"], partners=True)
    assert verdict(game, [2]) == ((3, 1), [9, 9, 9, 0])
    assert verdict(game, [0, 1])[0] == ()
