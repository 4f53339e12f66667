"""The rules that came after the first release, and how they meet the others."""

import pytest

from tests.support.positions import counts, play, position
from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, IllegalAction
from unoflip_net.engine.match import Match
from unoflip_net.engine.rules import Rules, make_rules


def playable(game, seat=None):
    view = game.view(game.turn if seat is None else seat)
    return [view.face(way.card) + (" +" if way.more else "") for way in view.plays]


def refused(game, seat, action, words):
    with pytest.raises(IllegalAction, match=words):
        game.apply(seat, action)


# Partners

FOUR = ["red 5", "blue 1, blue skip", "wild, green 9", "yellow 7"]


@pytest.mark.parametrize(
    ("scoring", "totals"),
    [("points", [28, 0, 28, 0]), ("lowest", [0, 28, 0, 28]), ("single", [0, 0, 0, 0])],
)
def test_a_pair_wins_together_and_the_partners_cards_count_for_nobody(scoring, totals):
    game = position("red 3", FOUR, partners=True, scoring=scoring)
    assert game.apply(0, play(game, "red 5"))[-1] == ev.Won(0, 28)
    match = Match(game.state.rules, [0] * 4, dealer=0)
    match.score_round(game.state.held_points())
    assert (match.scores, match.leader()) == (totals, (0, 2))


def test_each_losing_pair_scores_its_two_hands_where_the_lowest_total_wins():
    match = Match(Rules(partners=True, scoring="lowest", rounds=1), [0] * 6, dealer=0)
    match.score_round([10, 0, 3, 20, 50, 4])
    assert match.scores == [30, 0, 7, 30, 0, 7] and match.over
    assert match.scoring.places(match.figures()) == [3, 1, 2, 3, 1, 2]


def test_two_level_pairs_play_another_round():
    match = Match(Rules(partners=True, rounds=1, scoring="points"), [9, 0, 9, 0], dealer=0)
    match.score_round([4, 0, 5, 1])
    assert match.scores == [9] * 4 and not match.over


def test_nobody_catches_their_own_partner_or_sees_their_hand():
    game = position("red 3", ["red 5, red 6", *FOUR[1:]], partners=True)
    game.apply(0, play(game, "red 5"))
    assert [CATCH in game.legal_actions(seat) for seat in range(4)] == [False, True, False, True]
    refused(game, 2, CATCH, "your own partner")
    assert game.view(2).partner == 0 and not game.view(2).seats[0].faces


def test_a_seven_may_swap_with_a_partner():
    game = position("red 3", ["red 7, red 6", *FOUR[1:]], partners=True, seven_swap=True)
    game.apply(0, play(game, "red 7", target=2))
    assert game.state.faces(2) == ["red 6"]


@pytest.mark.parametrize("players", range(12))
def test_partners_need_an_even_table_of_at_least_four(players):
    assert Rules(partners=True).can_seat(players) == (players in (4, 6, 8, 10))


# Same number

OTHERS = ["red 5, green 1, green 2", "blue 5, green 3"]


def fives(hand="red 5, blue 5, green 5, red skip, blue skip", **options):
    return position("red 3", [hand, *OTHERS], same_number=True, **options)


def test_another_may_follow_only_a_number_of_which_another_is_held():
    assert playable(fives()) == ["red 5", "red 5 +", "red skip"]
    game = fives("red 5, red 6, blue 1")
    assert playable(game) == ["red 5", "red 6"]
    refused(game, 0, play(game, "red 5", more=True), "No other card can follow")
    assert playable(position("red 3", ["red 5, blue 5", "red 1"])) == ["red 5"]


def test_between_the_cards_only_that_number_is_legal_and_the_last_sets_the_colour():
    game = fives()
    assert game.apply(0, play(game, "red 5", more=True)) == [
        ev.Played(0, "red 5", "red", more=True)
    ]
    assert (game.turn, game.state.phase) == (0, "turn")
    assert playable(game) == ["blue 5", "blue 5 +", "green 5", "green 5 +"]
    refused(game, 0, DRAW, "Play another 5")
    refused(game, 0, play(game, "red skip"), "Play another 5")
    game.apply(0, play(game, "green 5"))
    assert (game.turn, game.state.color, counts(game)[0]) == (1, "green", 3)


def test_a_turn_from_three_cards_to_none_needs_no_call():
    game = fives("red 5, blue 5, green 5")
    for face in ("red 5", "blue 5"):
        game.apply(0, play(game, face, more=True, uno=True))
        assert game.state.exposed is None and not game.state.called_uno
        assert not game.legal_actions(1)
    game.apply(0, play(game, "green 5"))
    assert game.state.winner == 0


@pytest.mark.parametrize("calls", [False, True])
def test_a_turn_that_ends_on_one_card_needs_the_call(calls):
    game = fives("red 5, blue 5, green 1")
    game.apply(0, play(game, "red 5", more=True))
    game.apply(0, play(game, "blue 5", uno=calls))
    assert (CATCH in game.legal_actions(1)) != calls


def test_of_several_sevens_only_the_last_swaps():
    game = fives("red 7, blue 7, green 1", seven_swap=True)
    refused(game, 0, play(game, "red 7", target=1, more=True), "doesn't swap")
    game.apply(0, play(game, "red 7", more=True))
    refused(game, 0, play(game, "blue 7"), "Choose another player")
    game.apply(0, play(game, "blue 7", target=1))
    assert counts(game) == [3, 1, 2]


def test_nobody_jumps_in_between_the_cards_but_may_after_the_last():
    game = fives(jump_in=True)
    game.apply(0, play(game, "red 5", more=True))
    assert not game.legal_actions(1)
    game.apply(0, play(game, "blue 5"))
    assert playable(game, 2) == ["blue 5"]


def test_neither_a_jump_in_nor_a_drawn_card_can_be_followed():
    game = position("red 5", ["red 5, blue 5", "green 1"], turn=1, same_number=True, jump_in=True)
    assert playable(game, 0) == ["red 5"]
    game = fives("blue 5, green 5", draw="red 5")
    game.apply(0, DRAW)
    assert playable(game) == ["red 5"]


# Cross-stacking


def crossed(first, second, **options):
    hands = [f"{first}, green 1", f"{second}, red 9", "red 1, red 2"]
    return position("red 3", hands, cross_stacking=True, **options)


def test_cross_stacking_turns_stacking_on():
    assert Rules(cross_stacking=True).stacking
    assert make_rules({"cross_stacking": True, "stacking": False}).stacking


def test_a_wild_draw_two_answers_a_draw_one_and_is_no_bluff():
    game = crossed("red draw_one", "wild_draw_two", wild_draw_two="challenge")
    game.apply(0, play(game, "red draw_one", uno=True))
    game.apply(1, play(game, "wild_draw_two", "blue", uno=True))
    assert game.legal_actions(2) == (ACCEPT,)
    game.apply(2, ACCEPT)
    assert counts(game) == [1, 1, 5]


def test_a_draw_one_answers_a_wild_draw_two_only_in_the_named_colour():
    game = crossed("wild_draw_two", "blue draw_one, green draw_one")
    game.apply(0, play(game, "wild_draw_two", "blue", uno=True))
    assert playable(game) == ["blue draw_one"]
    refused(game, 1, play(game, "green draw_one"), "only if it is blue")
    game.apply(1, play(game, "blue draw_one"))
    assert game.state.penalty.count == 3


def test_plain_stacking_mixes_no_kinds():
    game = position("red 3", ["red draw_one, red 1, red 2", "wild_draw_two, red 9"], stacking=True)
    game.apply(0, play(game, "red draw_one"))
    assert game.legal_actions(1) == (ACCEPT,)


@pytest.mark.parametrize(
    ("card", "color", "answers"),
    [("teal draw_five", None, ["pink draw_five"]), ("wild_draw_color", "pink", [])],
)
def test_cross_stacking_leaves_the_dark_side_as_it_is(card, color, answers):
    hands = [f"{card}, pink 1, pink 2", "pink draw_five, wild_draw_color"]
    game = position("teal 3", hands, cross_stacking=True)
    game.apply(0, play(game, card, color))
    assert playable(game) == answers


# Number finish


@pytest.mark.parametrize("last", ["red skip", "red flip", "wild", "wild_draw_two"])
def test_a_last_card_that_is_no_number_makes_its_holder_draw(last):
    game = position("red 3", [last, "green 1"], number_finish=True)
    assert game.legal_actions(0) == (DRAW,)
    refused(game, 0, play(game, last), "last card must be a number")


def test_it_can_be_neither_stacked_nor_jumped_in_with():
    hands = ["red draw_one, red 1, red 2", "blue draw_one", "red skip"]
    game = position("red skip", hands, number_finish=True, stacking=True, jump_in=True)
    assert not game.legal_actions(2)
    game.apply(0, play(game, "red draw_one"))
    assert game.legal_actions(1) == (ACCEPT,)


def test_the_last_card_is_judged_by_the_face_that_is_up():
    hands = ["red flip, red 1, red 2", "red skip/teal 4"]
    game = position("red 3/teal 9", hands, number_finish=True)
    game.apply(0, play(game, "red flip"))
    game.apply(1, play(game, "teal 4"))
    assert game.state.winner == 1


def test_with_nothing_to_draw_it_may_be_played_after_all():
    game = position("red 3", ["red skip", "green 1"], draw=None, number_finish=True)
    assert playable(game) == ["red skip"]
    game = position("red 3", ["red skip", "green 1"], None, "red 1", number_finish=True)
    assert game.legal_actions(0) == (DRAW,)


def test_a_card_drawn_beside_the_last_one_is_played_as_usual():
    game = position("red 3", ["red skip", "green 1"], "red reverse", number_finish=True)
    game.apply(0, DRAW)
    assert playable(game) == ["red reverse"] and PASS in game.legal_actions(0)


# A limit on the wild draw color


@pytest.mark.parametrize(
    ("held", "answer", "draw", "hands"),
    [
        ("pink 1", ACCEPT, "", [1, 4]),
        ("pink 1", ACCEPT, "pink 2, orange 2", [1, 3]),  # the colour still stops it early
        ("teal 1", CHALLENGE, "", [4, 1]),  # the bluffer
        ("pink 1", CHALLENGE, "", [1, 6]),  # a failed challenge's two come on top
    ],
)
def test_a_wild_draw_color_stops_at_the_limit(held, answer, draw, hands):
    game = position("teal 3", [f"wild_draw_color, {held}", "pink 9"], draw, draw_color_limit=3)
    game.apply(0, play(game, "wild_draw_color", "orange", uno=True))
    game.apply(1, answer)
    assert counts(game) == hands


# The penalty for a missed UNO


@pytest.mark.parametrize("cards", [1, 2, 10])
def test_a_catch_costs_the_chosen_number_of_cards(cards):
    game = position("red 3", ["red 5, red 6", "green 1"], uno_penalty=cards)
    game.apply(0, play(game, "red 5"))
    game.apply(1, CATCH)
    assert counts(game) == [1 + cards, 1]


def test_with_no_penalty_there_is_no_catching():
    game = position("red 3", ["red 5, red 6", "green 1"], uno_penalty=0)
    game.apply(0, play(game, "red 5"))
    assert game.state.exposed is None and UNO not in game.legal_actions(0)
    refused(game, 1, CATCH, "Nobody is caught")
