from collections import Counter
from itertools import product
from random import Random

import pytest
from msgspec import structs

from tests.support.random_play import random_choice, random_rules
from unoflip_net.engine.cards import SIDES, printed_deck, side_faces
from unoflip_net.engine.view import HeldCard
from unoflip_net.sim import Game, Rules
from unoflip_net.sim.guessing import _distinct_picks, guessed_state


def all_cards(state):
    held = [card for hand in state.hands for card in hand.values()]
    return [*held, *state.discards, *state.draw_pile]


@pytest.mark.parametrize("seed", range(30))
def test_a_guess_gives_the_same_view_from_a_whole_deck_and_plays_on(seed):
    rng = Random(seed)
    players = rng.randint(2, 10)
    rules = random_rules(rng, players)
    game = Game(players, rules, seed)
    for _ in range(60):
        seat = rng.choice([game.turn, game.turn, rng.randrange(players), None])
        view = game.view(seat)
        guess = Game.guess(view, rng)
        assert guess.view(seat) == view
        cards = all_cards(guessed_state(view, rng))
        if rules.deck == "printed":
            assert Counter(cards) == Counter(printed_deck())
        for faces, side in zip(zip(*cards, strict=True), SIDES, strict=True):
            assert Counter(faces) == Counter(side_faces(side))
        if game.over:
            break
        for _ in range(10):
            if not guess.over:
                guess.apply(random_choice(guess.actions(), rng))
        game.apply(random_choice(game.actions(), rng))


@pytest.mark.parametrize("rules", ["standard", "mattel"])
def test_a_guess_depends_on_the_view_and_the_generator_alone(rules):
    game = Game(rules=rules, seed=1)
    other = Game.guess(game.view(0), Random(0))
    assert other.view(1) != game.view(1)
    guesses = [Game.guess(source.view(0), Random(5)).view(1) for source in (game, other)]
    assert guesses[0] == guesses[1] != Game.guess(game.view(0), Random(6)).view(1)


def test_every_way_to_share_contested_printed_cards_is_as_likely():
    wishes = dict(enumerate(map(frozenset, [{0, 1}, {1, 2}, {2, 3, 4}, {0, 4}])))
    ways = {way for way in product(*wishes.values()) if len(set(way)) == len(way)}
    rng, picks = Random(0), Counter()
    for _ in range(500 * len(ways)):
        picked = _distinct_picks(wishes, rng)
        picks[tuple(picked[place] for place in wishes)] += 1
    assert picks.keys() == ways
    assert all(420 < times < 580 for times in picks.values())


@pytest.mark.parametrize("rules", ["standard", "mattel"])
def test_a_view_that_no_deal_gives_is_refused(rules):
    view = Game(rules=rules, seed=1).view(0)
    seven_alike = tuple(HeldCard(card.id, view.top) for card in view.hand)
    for change in {"hand": seven_alike}, {"draw_pile": 3}:
        with pytest.raises(ValueError, match="No deal gives this view"):
            Game.guess(structs.replace(view, **change), Random(0))


@pytest.mark.parametrize("deck", ["shuffled", "printed"])
def test_a_seat_that_owes_another_card_holds_one_in_every_guess(deck):
    rng = Random(1)
    game = Game(4, Rules(same_number=True, deck=deck), seed=1)
    while not game.view(None).more:
        game.apply(max(game.actions(), key=lambda action: action.more))
    for seat in [None, *range(4)] * 10:
        guess = Game.guess(game.view(seat), rng)
        assert guess.actions() and guess.view(seat) == game.view(seat)
