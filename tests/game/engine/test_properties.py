"""One random-play checker for every number of players and every combination of options."""

from collections import Counter
from copy import deepcopy
from functools import partial
from random import Random
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.random_play import random_move, random_rules
from unoflip_net.engine.actions import Action, IllegalAction, Verb
from unoflip_net.engine.cards import Color, new_deck, shuffled
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS
from unoflip_net.engine.view import default_action
from unoflip_net.records import outcome, parse_record, record_of, replay

MOST_MOVES = 50_000


def any_action(game, seat, rng):
    verb = rng.choice([*get_args(Verb), "play", "play", "play"])
    card = rng.choice([*game.state.hands[seat], 999]) if verb == "play" else None
    color = rng.choice([None] * 8 + list(get_args(Color)))
    target = rng.choice([None] * 20 + list(range(10)))
    return Action(verb, card, color, target, more=verb == "play" and rng.random() < 0.2)


def check_step(game, rng):
    state = game.state
    held = [card for hand in state.hands for card in hand.values()]
    assert Counter(held + state.draw_pile + state.discards) == Counter(game.deck)
    assert default_action(game.view(game.turn)) in game.legal_actions(game.turn)

    seat = rng.choice([game.turn, rng.randrange(len(state.hands))])
    for offered in game.legal_actions(seat):
        assert game.copy(list).apply(seat, offered)
    action, before, moves = any_action(game, seat, rng), state.copy(), len(game.history)
    offered = {(a.do, a.card, a.color, a.target, a.more) for a in game.legal_actions(seat)}
    spare_target = len(state.hands[seat]) == 1 and action.target is not None
    if (
        action.do,
        action.card,
        action.color,
        action.target,
        action.more,
    ) not in offered and not spare_target:
        with pytest.raises(IllegalAction, match=r"\.$"):
            game.apply(seat, action)
        assert (state, len(game.history)) == (before, moves)


@pytest.mark.parametrize("players", range(2, 11))
def test_random_rounds(players):
    for seed in range(25):
        rng = Random(f"{players} {seed}")
        game = Round.deal(random_rules(rng, players), players, rng.randrange(players), rng)
        assert len(game.deck) == 112
        while not game.over:
            assert len(game.history) < MOST_MOVES
            if len(game.history) < 100 or rng.random() < 0.1:
                check_step(game, rng)
            game.apply(*random_move(game, rng))
        assert not game.state.hands[game.state.winner]

        text = msgspec.json.encode(record_of(game, ["P"] * players)).decode()
        again = replay(parse_record(text))
        assert outcome(again) == outcome(game)
        assert again.state.draw_pile == game.state.draw_pile
        assert again.state.discards == game.state.discards


@pytest.mark.parametrize("players", [2, 5, 10])
def test_a_copy_plays_on_without_touching_its_original_and_has_the_whole_record(players):
    for seed in range(10):
        rng = Random(f"{players} {seed}")
        game = Round.deal(random_rules(rng, players), players, 0, rng)
        while not game.over and rng.random() < 0.98:
            game.apply(*random_move(game, rng))
        names = ["P"] * players
        before = deepcopy(game.state), record_of(game, names), rng.getstate()
        luck = Random(seed)
        twin = game.copy(partial(shuffled, rng=luck))
        while not twin.over:
            twin.apply(*random_move(twin, luck))
        assert (game.state, record_of(game, names), rng.getstate()) == before
        # Of two equal cards, a replay may keep the other one, so the ids may differ.
        again = replay(record_of(twin, names))
        assert outcome(again) == outcome(twin)
        assert replace(again.state, hands=[]) == replace(twin.state, hands=[])


def test_a_round_built_from_a_state_shows_and_does_the_same():
    rng = Random(1)
    game = Round.from_deck(PRESETS["party"], 4, 0, new_deck("shuffled", rng), list)
    while not game.over:
        built = Round(game.state.copy(), list)
        assert list(map(built.view, range(4))) == list(map(game.view, range(4)))
        move = random_move(game, rng)
        assert (built.apply(*move), built.state) == (game.apply(*move), game.state)
