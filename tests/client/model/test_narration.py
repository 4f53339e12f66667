from itertools import takewhile
from random import Random
from typing import get_args

import pytest

from tests.support.clients.told import told
from tests.support.positions import play, position
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import narrate
from unoflip_client.model.play.prompts import answer_risks, prompt_text
from unoflip_client.model.sentences import ColorName, PlayerName, Words
from unoflip_net.engine.actions import ACCEPT, CHALLENGE, DRAW, PASS
from unoflip_net.engine.events import Event, Received
from unoflip_net.engine.match import draw_for_dealer
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS


def said(update):
    return [str(sentence) for sentence in narrate(update)]


def test_names_and_colours_are_typed_by_what_they_are_and_not_by_how_they_read():
    game = position("red 3", ["red 5, blue 1", "green 2"])
    update = told(game, 1, game.apply(0, play(game, "red 5")))
    update.players[0].name = "red"
    [sentence] = narrate(update)
    assert str(sentence) == "red plays red 5."
    typed = [part for part in sentence.parts if not isinstance(part, Words)]
    assert typed == [PlayerName("red", 0), ColorName("red", "red")]


def test_braces_in_a_name_are_text():
    game = position("red 3", ["red 5, blue 1", "green 2"])
    update = told(game, 1, game.apply(0, play(game, "red 5")))
    update.players[0].name = "{card}"
    assert said(update) == ['"{card}" plays red 5.']


def test_only_the_drawer_hears_which_cards_came():
    game = position("red 3", ["red draw_one, blue 1, blue 2", "green 2"], draw="yellow 4")
    events = game.apply(0, play(game, "red draw_one"))
    assert said(told(game, 0, events)) == [
        "You play red draw one.",
        "Bo draws a card.",
        "Bo loses the turn.",
    ]
    assert said(told(game, 1, events))[1] == "You draw a card: yellow 4."


@pytest.mark.parametrize(("held", "verdict"), [("red 1", "a bluff"), ("green 1", "no bluff")])
def test_a_verdict_is_public_and_the_hand_is_not(held, verdict):
    hands = [f"wild_draw_two, {held}, blue 2", "green 2", "green 3"]
    game = position("red 3", hands, preset="mattel")
    game.apply(0, play(game, "wild_draw_two", "blue"))
    events = game.apply(1, CHALLENGE)
    challenger, bystander = (" ".join(said(told(game, seat, events))) for seat in (1, 2))
    assert f"It was {verdict}" in challenger and f"It was {verdict}" in bystander
    assert held in challenger and held not in bystander


def test_each_answer_says_what_it_risks():
    hands = ["wild_draw_two, red 1, red 2", "wild_draw_two, green 2", "green 3"]
    game = position("red 3", hands, preset="party")
    game.apply(0, play(game, "wild_draw_two", "blue"))
    assert answer_risks(told(game, 1)) == {
        "accept": "You draw 2 and lose your turn.",
        "challenge": "If Ann held a card in red, they draw 2 and you play on."
        " If not, you draw 2, then 2 more, and lose your turn.",
        "play": "You draw nothing, and Cy Young faces the whole total.",
    }
    assert answer_risks(told(game, 2)) == {}
    assert prompt_text(told(game, 2)) == "Bo must answer the wild draw two."


@pytest.mark.parametrize(("top", "under"), [("teal 3", "teal 3"), ("wild", "teal")])
def test_a_challenge_and_its_verdict_name_what_the_wild_was_played_on(top, under):
    game = position(top, ["wild_draw_color, pink 4, pink 5", "teal 1"], color="teal")
    game.apply(0, play(game, "wild_draw_color", "pink"))
    assert f"held another card playable on {under}," in answer_risks(told(game, 1))["challenge"]
    events = game.apply(1, CHALLENGE)
    assert f"Ann held no other card playable on {under}." in said(told(game, 1, events))


def test_a_challenge_is_told_in_short_lines_with_the_deciding_card():
    game = position("red 3", ["wild_draw_two, red 1, blue 2", "green 2"], preset="mattel")
    game.apply(0, play(game, "wild_draw_two", "blue"))
    assert said(told(game, 1, game.apply(1, CHALLENGE))) == [
        "You challenge Ann.",
        "Ann shows the hand: red 1, blue 2.",
        "Ann held a card in red: red 1.",
        "It was a bluff.",
        "Ann draws 2 cards for the bluff.",
    ]


def test_a_failed_challenge_is_one_penalty():
    hands = ["wild_draw_color, pink 4, pink 5", "teal 1"]
    game = position("teal 3", hands, draw="pink 1, teal 2, teal 4")
    game.apply(0, play(game, "wild_draw_color", "pink"))
    assert said(told(game, 1, game.apply(1, CHALLENGE)))[-3:] == [
        "It was no bluff.",
        "You draw 3 cards, 2 of them for the challenge: pink 1, teal 2, teal 4.",
        "You lose the turn.",
    ]


def test_every_event_and_prompt_has_words():
    rng, unheard = Random(1), set(get_args(Event)) - {Received}
    for _ in takewhile(lambda _: unheard, range(30)):
        dealer, events = draw_for_dealer(4, rng)
        game = Round.deal(PRESETS["party"], 4, dealer, rng)
        events += game.opening_events
        while True:
            for event in events:
                if type(event) in unheard:
                    assert said(told(game, getattr(event, "seat", 0), [event]))
                    unheard.remove(type(event))
            assert prompt_text(told(game, game.turn)).endswith(".")
            if game.over:
                break
            moves = [(seat, action) for seat in range(4) for action in game.legal_actions(seat)]
            seat, action = rng.choice(moves)
            if action.uno and rng.random() < 0.5:
                action = type(action)("play", action.card, action.color, action.target)
            events = game.apply(seat, action)
    assert not unheard


@pytest.mark.parametrize(("drawn", "forced"), [("green 9", PASS), ("red 9", None)])
def test_a_pass_is_forced_only_without_a_choice(drawn, forced):
    game = position("red 3", ["blue 1", "green 2"], draw=drawn)
    assert forced_action(game.view(0)) is None
    game.apply(0, DRAW)
    assert forced_action(game.view(0)) == forced
    assert forced_action(game.view(1)) is None


@pytest.mark.parametrize(("held", "forced"), [("green 2", ACCEPT), ("blue draw_one", None)])
def test_an_accept_is_forced_only_with_nothing_to_stack(held, forced):
    game = position("red 3", ["red draw_one, blue 1", held], stacking=True)
    game.apply(0, play(game, "red draw_one"))
    assert forced_action(game.view(1)) == forced
