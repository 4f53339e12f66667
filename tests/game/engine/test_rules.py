"""Each test reads like the rule that it checks."""

from random import Random

import pytest

from tests.support.positions import counts, play, position
from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import (
    ACCEPT,
    CATCH,
    CHALLENGE,
    DRAW,
    PASS,
    UNO,
    Action,
    IllegalAction,
)
from unoflip_net.engine.cards import new_deck
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD

TWO_MORE = ["green 2, green 4", "yellow 9, yellow 8"]


def refusal(game, seat, action):
    with pytest.raises(IllegalAction) as caught:
        game.apply(seat, action)
    return caught.value


def opened_with(*cards):
    """Three players, seat 0 dealing, and these cards turned up."""
    deck = new_deck("shuffled", Random(1))
    deck[21 : 21 + len(cards)] = [tuple(card.split("/")) for card in cards]
    return Round.from_deck(STANDARD, 3, 0, deck, list)


@pytest.mark.parametrize(
    ("card", "turn", "phase", "hands", "clockwise"),
    [
        ("red 5/teal 1", 1, "turn", [7, 7, 7], True),
        ("red draw_one/teal 1", 2, "turn", [7, 8, 7], True),
        ("red skip/teal 1", 2, "turn", [7, 7, 7], True),
        ("red reverse/teal 1", 0, "turn", [7, 7, 7], False),
        ("red flip/teal draw_five", 1, "turn", [7, 7, 7], True),
        ("red flip/wild_draw_color", 1, "color", [7, 7, 7], True),
        ("wild/teal 1", 1, "color", [7, 7, 7], True),
    ],
)
def test_the_opening_card(card, turn, phase, hands, clockwise):
    view = opened_with(card).view(0)
    assert (view.turn, view.phase, view.clockwise) == (turn, phase, clockwise)
    assert [seat.count for seat in view.seats] == hands


def test_whoever_names_the_opening_colour_also_starts():
    game = opened_with("wild/teal 1")
    game.apply(1, Action("color", color="blue"))
    assert (game.turn, game.state.color, game.state.phase) == (1, "blue", "turn")


def test_an_opening_wild_draw_two_goes_to_the_bottom():
    game = opened_with("wild_draw_two/teal 1", "red 5/teal 2")
    assert game.state.top == "red 5"
    assert game.state.draw_pile[0] == ("wild_draw_two", "teal 1")


def test_a_card_matches_by_colour_number_or_symbol():
    game = position("red 3", ["red 9, blue 3, green 4, wild", *TWO_MORE])
    view = game.view(0)
    assert {view.face(action.card) for action in view.plays} == {"red 9", "blue 3", "wild"}
    assert "needs red or a 3" in str(refusal(game, 0, play(game, "green 4")))


def test_a_wild_needs_one_of_this_sides_colours_even_as_the_last_card():
    game = position("red 3", ["wild", *TWO_MORE])
    assert refusal(game, 0, play(game, "wild")).reason == "bad_color"
    assert refusal(game, 0, play(game, "wild", "teal")).reason == "bad_color"


def test_after_drawing_only_that_card_may_be_played():
    game = position("red 3", ["red 1, blue 1", *TWO_MORE], draw="red 8")
    assert refusal(game, 0, PASS).reason == "not_now"
    game.apply(0, DRAW)
    assert refusal(game, 0, play(game, "red 1")).reason == "not_now"
    assert game.legal_actions(0) == (play(game, "red 8"), PASS)


@pytest.mark.parametrize(
    ("top", "card", "turn", "hands"),
    [
        ("red 3", "red skip", 2, [2, 2, 2]),
        ("red 3", "red draw_one", 2, [2, 3, 2]),
        ("red 3", "red reverse", 2, [2, 2, 2]),
        ("teal 3", "teal draw_five", 2, [2, 7, 2]),
        ("teal 3", "teal skip_everyone", 0, [2, 2, 2]),
    ],
)
def test_action_cards(top, card, turn, hands):
    game = position(top, [f"{card}, wild, wild", "wild, wild", "wild, wild"])
    game.apply(0, play(game, card))
    assert (game.turn, counts(game)) == (turn, hands)


@pytest.mark.parametrize(("skips", "turn"), [(True, 0), (False, 1)])
def test_reverse_with_two_players(skips, turn):
    game = position("red 3", ["red reverse, blue 1", "green 2"], two_player_reverse_skips=skips)
    game.apply(0, play(game, "red reverse"))
    assert game.turn == turn


def test_a_flip_turns_over_both_piles_and_the_card_that_surfaces_does_nothing():
    hands = ["red flip, blue 1/pink 4", *TWO_MORE]
    game = position("red 3", hands, under="red 1/teal draw_five", draw="red 2/orange 6")
    game.apply(0, play(game, "red flip"))
    assert (game.state.top, game.turn, counts(game)) == ("teal draw_five", 1, [1, 2, 2])
    assert game.state.faces(0) == ["pink 4"]
    assert game.state.draw_pile[0] == ("red 2", "orange 6")


def test_the_flipper_names_the_colour_of_a_wild_that_surfaces():
    game = position("red 3/wild_draw_color", ["red flip, blue 1", *TWO_MORE])
    game.apply(0, play(game, "red flip"))
    game.apply(0, Action("color", color="pink"))
    assert (game.turn, game.state.color, counts(game)) == (1, "pink", [1, 2, 2])
    assert game.state.exposed == 0  # naming a colour doesn't end the opening


@pytest.mark.parametrize(("stops", "drawn"), [(True, 2), (False, 3)])
def test_wild_draw_color_draws_until_the_colour_comes(stops, drawn):
    hands = ["wild_draw_color, pink 1", "teal 1", "teal 2"]
    game = position("teal 3", hands, draw="teal 4, wild, pink 2", wild_stops_draw_color=stops)
    game.apply(0, play(game, "wild_draw_color", "pink"))
    game.apply(1, ACCEPT)
    assert (counts(game)[1], game.turn) == (1 + drawn, 2)


def test_an_enforced_bluff_is_refused_and_a_free_one_is_not():
    hands = ["wild_draw_two, red 1", *TWO_MORE]
    game = position("red 3", hands)
    assert refusal(game, 0, play(game, "wild_draw_two", "blue")).reason == "bluff"
    game = position("red 3", hands, wild_draw_two="free")
    game.apply(0, play(game, "wild_draw_two", "blue"))
    assert (counts(game), game.turn) == ([1, 4, 2], 2)


@pytest.mark.parametrize(
    ("guilt", "held", "bluff"),
    [
        ("color", "teal 1", True),
        ("color", "pink 3", False),
        ("color", "wild", False),
        ("playable", "pink 3", True),
        ("playable", "wild", True),
        ("playable", "wild_draw_color", False),
    ],
)
def test_what_makes_wild_draw_color_a_bluff(guilt, held, bluff):
    game = position("teal 3", [f"wild_draw_color, {held}", "teal 1"], draw_color_guilt=guilt)
    game.apply(0, play(game, "wild_draw_color", "purple"))
    assert ev.Challenged(1, 0, bluff, "teal 3", "teal") in game.apply(1, CHALLENGE)


def test_no_wild_saves_a_bluffer_and_the_challenger_plays_on():
    hands = ["wild_draw_color, teal 1", "teal 2", "teal 4"]
    game = position("teal 3", hands, draw="wild, pink 2")
    game.apply(0, play(game, "wild_draw_color", "pink"))
    game.apply(1, CHALLENGE)
    assert (counts(game), game.turn, game.state.color) == ([3, 1, 1], 1, "pink")


def test_a_failed_challenge_costs_two_more_and_the_turn():
    game = position("red 3", ["wild_draw_two, blue 1", *TWO_MORE], preset="mattel")
    game.apply(0, play(game, "wild_draw_two", "blue"))
    game.apply(1, CHALLENGE)
    assert (counts(game), game.turn) == ([1, 6, 2], 2)


def test_only_the_challenger_sees_the_hand_as_it_was():
    game = position("red 3", ["wild_draw_two, blue 1", *TWO_MORE], draw="red 5", preset="mattel")
    game.apply(0, play(game, "wild_draw_two", "blue"))
    game.apply(2, CATCH)
    events = game.apply(1, CHALLENGE)
    assert ev.Challenged(1, 0, False, "red 3", "red") in ev.visible_to(events, None)
    shown = ev.Shown(1, 0, ("blue 1",))
    assert [shown in ev.visible_to(events, s) for s in (0, 1, 2, None)] == [0, 1, 0, 0]


def test_a_forgotten_call_can_be_caught_once():
    game = position("red 3", ["red 1, blue 1", *TWO_MORE])
    game.apply(0, play(game, "red 1"))
    assert refusal(game, 0, CATCH).reason == "no_opening"
    game.apply(2, CATCH)
    assert (counts(game), game.turn) == ([3, 2, 2], 1)
    assert refusal(game, 1, CATCH).reason == "no_opening"


@pytest.mark.parametrize(("seat", "action"), [(0, UNO), (1, DRAW)])
def test_a_late_call_or_the_next_move_ends_the_opening(seat, action):
    game = position("red 3", ["red 1, blue 1", *TWO_MORE])
    game.apply(0, play(game, "red 1"))
    game.apply(seat, action)
    assert refusal(game, 2, CATCH).reason == "no_opening"


def test_a_call_counts_only_with_the_right_play_and_lapses_when_the_hand_grows():
    game = position("red 3", ["red 1, red 2, blue 1", "red 4, blue 1"])
    game.apply(0, play(game, "red 1", uno=True))
    game.apply(1, play(game, "red 4", uno=True))
    assert [seat.uno for seat in game.view(0).seats] == [False, True]
    game.apply(0, play(game, "red 2"))
    game.apply(1, DRAW)
    assert not game.view(0).seats[1].uno


def test_the_discards_are_reshuffled_only_when_a_card_is_needed_and_the_rest_is_forgiven():
    hands = ["teal draw_five, pink 1", "pink 2", "pink 4"]
    game = position("teal 3", hands, draw=None, under="teal 4")
    game.apply(0, play(game, "teal draw_five"))
    assert (counts(game), game.turn, game.state.top) == ([1, 3, 1], 2, "teal draw_five")


def test_with_nothing_to_draw_one_must_play_or_else_pass():
    game = position("red 3", ["blue 1, blue 2", "red 1, blue 4"], draw=None)
    assert refusal(game, 0, DRAW).reason == "nothing_to_draw"
    game.apply(0, PASS)
    assert [action.do for action in game.legal_actions(1)] == ["play"]


def test_the_last_card_still_takes_effect_with_no_challenge():
    game = position("red 3", ["wild_draw_two", "red skip"], draw="red 1, wild", preset="party")
    events = game.apply(0, play(game, "wild_draw_two", "red"))
    assert events[-1] == ev.Won(0, 20 + 1 + 40)


def test_a_last_flip_scores_the_new_side():
    game = position("red 3/wild", ["red flip", "red 1/wild_draw_color"])
    assert game.apply(0, play(game, "red flip"))[-1] == ev.Won(0, 60)
    assert refusal(game, 0, Action("color", color="pink")).reason == "round_over"


def test_stacking_passes_the_total_on():
    hands = ["red draw_one, blue 1", "blue draw_one, blue 2", "blue 3, blue 4"]
    game = position("red 3", hands, stacking=True)
    game.apply(0, play(game, "red draw_one", uno=True))
    assert refusal(game, 1, play(game, "blue 2")).reason == "not_now"
    game.apply(1, play(game, "blue draw_one", uno=True))
    assert game.legal_actions(2) == (ACCEPT,)
    game.apply(2, ACCEPT)
    assert (counts(game), game.turn) == ([1, 1, 4], 0)


@pytest.mark.parametrize("mode", ["enforced", "challenge"])
def test_a_stacked_card_is_never_a_bluff(mode):
    hands = ["wild_draw_two, blue 1, blue 2", "wild_draw_two, green 2, green 3", "blue 3"]
    game = position("red 3", hands, stacking=True, wild_draw_two=mode)
    game.apply(0, play(game, "wild_draw_two", "green"))
    assert (CHALLENGE in game.legal_actions(1)) == (mode == "challenge")
    game.apply(1, play(game, "wild_draw_two", "red"))
    assert game.legal_actions(2) == (ACCEPT,)


def test_a_stack_ending_in_a_last_card_is_drawn_at_once():
    hands = ["red draw_one, blue 1, blue 2", "blue draw_one", "green draw_one"]
    game = position("red 3", hands, stacking=True)
    game.apply(0, play(game, "red draw_one"))
    game.apply(1, play(game, "blue draw_one"))
    assert (game.state.winner, counts(game)) == (1, [2, 0, 3])


def test_a_seven_swaps_hands_and_leaves_nobody_open():
    game = position("red 3", ["red 7, blue 1", *TWO_MORE], seven_swap=True)
    assert refusal(game, 0, play(game, "red 7")).reason == "bad_target"
    assert refusal(game, 0, play(game, "red 7", target=0)).reason == "bad_target"
    game.apply(0, play(game, "red 7", target=2, uno=True))
    assert (game.state.faces(2), game.state.exposed) == (["blue 1"], None)
    assert not any(seat.uno for seat in game.view(0).seats)


@pytest.mark.parametrize("target", [None, 1])
def test_a_last_seven_just_wins(target):
    game = position("red 3", ["red 7", *TWO_MORE], seven_swap=True)
    game.apply(0, play(game, "red 7", target=target))
    assert (game.state.winner, counts(game)) == (0, [0, 2, 2])


def test_a_jump_in_acts_as_that_players_turn():
    hands = ["blue 1", "blue 2", "red skip, red 1, red 2", "blue 3"]
    game = position("red skip", hands, jump_in=True)
    assert refusal(game, 2, play(game, "red 1", seat=2)).reason == "not_your_turn"
    game.apply(2, play(game, "red skip", seat=2))
    assert game.turn == 0


def test_nobody_jumps_in_after_a_draw_or_on_a_wild():
    game = position("red 3", ["blue 1", "red 3, blue 2"], jump_in=True)
    game.apply(0, DRAW)
    assert not game.legal_actions(1)
    assert not position("wild", ["blue 1", "wild"], color="red", jump_in=True).legal_actions(1)


def test_draw_until_playable_passes_over_a_barred_wild():
    draw = "blue 2, wild_draw_two, red 4"
    game = position("red 3", ["red 1", "green 2"], draw=draw, draw_until_playable=True)
    game.apply(0, DRAW)
    assert game.legal_actions(0) == (play(game, "red 4"), PASS)


@pytest.mark.parametrize(("drawn", "may_pass"), [("red 4", False), ("wild_draw_two", True)])
def test_force_play_never_forces_a_bluff(drawn, may_pass):
    game = position("red 3", ["red 1", "green 2"], draw=drawn, force_play=True, preset="mattel")
    game.apply(0, DRAW)
    assert game.view(0).plays
    assert (PASS in game.legal_actions(0)) == may_pass


def test_who_sees_which_backs():
    game = position("red 3", ["red 1/teal 1", "red 2/pink 2"], draw="red 4/orange 4")
    view = game.view(0)
    assert ([seat.backs for seat in view.seats], view.draw_back) == ([(), ("pink 2",)], "orange 4")
    spectator = game.view(None)
    assert not (spectator.hand or spectator.draw_back or any(s.backs for s in spectator.seats))
    hidden = position("red 3", ["red 1", "red 2"], show_backs=False).view(0)
    assert not (hidden.draw_back or hidden.seats[1].backs)
