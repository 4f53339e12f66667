import subprocess
import sys
import zlib
from collections import Counter
from random import Random

import pytest
from msgspec import structs

from unoflip_net.arena.referee import play_round
from unoflip_net.bots import LEVELS, built_in
from unoflip_net.bots.expert.bot import ExpertBot
from unoflip_net.bots.expert.network import Network, trained
from unoflip_net.bots.hard.bot import table_kind, tuned_weights
from unoflip_net.bots.hard.features import Position
from unoflip_net.bots.hard.memory import BITS, Memory
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, UNO, Action
from unoflip_net.engine.events import visible_to
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS, STANDARD, Rules

SWITCHES = (
    "show_backs",
    "wild_stops_draw_color",
    "two_player_reverse_skips",
    "stacking",
    "seven_swap",
    "jump_in",
    "draw_until_playable",
    "force_play",
    "same_number",
    "cross_stacking",
    "number_finish",
)


def any_round(rng):
    modes = ["enforced", "free", "challenge"]
    players = rng.choice([2, 2, 3, 4, 4, 10])
    rules = Rules(
        partners=players > 3 and rng.random() < 0.7,
        hand_size=rng.choice([1, 2, 4, 7, 10]),
        wild_draw_two=rng.choice(modes),
        wild_draw_color=rng.choice(modes),
        draw_color_guilt=rng.choice(["playable", "color"]),
        **{switch: rng.random() < 0.5 for switch in SWITCHES},
    )
    return Round.deal(rules, players, rng.randrange(2), rng)


def wander(game, rng, most=150):
    """The events of the deal and of random actions, forgotten calls and needless draws included."""
    yield game.opening_events
    for _ in range(most):
        moves = [(s, a) for s in range(len(game.state.hands)) for a in game.legal_actions(s)]
        if not moves:
            return
        plays = [move for move in moves if move[1].do != "draw"]
        seat, action = rng.choice(plays if plays and rng.random() < 0.9 else moves)
        yield game.apply(seat, structs.replace(action, uno=action.uno and rng.random() < 0.5))


def position(top, *hands, rules=STANDARD, backs=None):
    """Seat 0 is to move, on the side that `top` belongs to."""
    game = Round.deal(rules, len(hands), len(hands) - 1, Random(0))
    state, ids = game.state, iter(range(200, 400))
    side = state.side = int(top.split()[0] in ("pink", "teal", "orange", "purple"))

    def card(face, seat=None):
        back = (backs or {}).get(seat, "red 1" if side else "pink 1")
        return (back, face) if side else (face, back)

    state.hands = [
        {next(ids): card(face, seat) for face in hand.split(", ")}
        for seat, hand in enumerate(hands)
    ]
    state.cards_drawn = 400
    state.discards, state.color = [card(top)], top.split()[0]
    state.turn, state.phase, state.step = 0, "turn", 1
    return game


def play(game, seat, face, **details):
    [card, *_] = [card.id for card in game.view(seat).hand if card.face == face]
    return Action("play", card, **details)


def chosen_face(bot, game):
    view = game.view(game.turn)
    action = bot.choose(view)
    return view.face(action.card) if action.do == "play" else action.do


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_stays_legal_under_any_rules_whatever_it_misses(level):
    rng = Random(level)
    bot = built_in(level, rng)
    verbs = set()
    for _ in range(150):
        game, attention = any_round(rng), rng.choice([0, 0.7, 1])
        seat = rng.randrange(len(game.state.hands))
        for events in wander(game, rng):
            view = game.view(seat)
            if rng.random() < attention:
                bot.observe(view, visible_to(events, seat) if rng.random() < attention else ())
            if view.actions:
                action = bot.choose(view)
                assert action in view.actions or (action is None and not view.my_turn)
                verbs.add(action and action.do)
    assert verbs >= {"play", "draw", "pass", "color", "accept", "uno"}
    assert ("challenge" in verbs) == ("catch" in verbs) == (level != "random")


def test_random_is_even_among_cards_and_then_among_colors():
    game = position("red 3", "red 5, wild, blue 9", "green 1")
    bot, view = built_in("random", Random(1)), game.view(0)
    picks = Counter(bot.choose(view).color for _ in range(4000))
    assert picks.pop(None) == pytest.approx(2000, abs=120)
    assert list(picks.values()) == pytest.approx([500] * 4, abs=80)


@pytest.mark.parametrize("level", ["normal", "hard", "expert"])
class TestSensiblePlay:
    def test_it_catches_and_calls_late(self, level):
        game = position("red 3", "red 5, blue 9", "green 1", "green 2")
        game.apply(0, play(game, 0, "red 5"))
        choices = [built_in(level, Random(1)).choose(game.view(seat)) for seat in range(3)]
        assert choices == [UNO, CATCH, CATCH]

    def test_it_keeps_its_wild_for_the_end(self, level):
        game = position("red 3", "red 5, wild", "green 1, green 2, blue 4")
        assert chosen_face(built_in(level, Random(1)), game) == "red 5"

    def test_it_does_not_flip_wilds_into_the_other_hand(self, level):
        hands = "red flip, red 5, blue 9", "green 1, green 2"
        game = position("red 3", *hands, backs={1: "wild"})
        assert chosen_face(built_in(level, Random(1)), game) == "red 5"

    def test_it_swaps_with_the_smallest_hand(self, level):
        hands = "red 7, blue 1, blue 2, blue 3, blue 4", "green 1, green 2, green 3", "yellow 1"
        game = position("red 3", *hands, rules=Rules(seven_swap=True))
        assert built_in(level, Random(1)).choose(game.view(0)).target == 2

    def test_it_stacks_rather_than_draw(self, level):
        hands = "pink draw_five, teal 1, teal 2", "teal draw_five, teal 3, pink 2"
        game = position("pink 3", *hands, rules=Rules(stacking=True))
        game.apply(0, play(game, 0, "pink draw_five"))
        assert chosen_face(built_in(level, Random(1)), game) == "teal draw_five"


def test_normal_sometimes_bluffs_at_somebody_who_is_nearly_out():
    game = position("pink 3", "pink 5, wild_draw_color, teal 1", "teal 2")
    bot = built_in("normal", Random(1))
    assert {chosen_face(bot, game) for _ in range(30)} == {"pink 5", "wild_draw_color"}


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_a_strong_bot_finds_the_way_out(level):
    game = position("red 3", "red skip, red draw_one, blue skip, blue 4", "green 1, green 2")
    bot = built_in(level, Random(1))
    while not game.over:
        assert game.turn == 0
        game.apply(0, bot.choose(game.view(0)))


@pytest.mark.parametrize(("backs", "answer"), [("pink 5", CHALLENGE), ("teal 5", ACCEPT)])
def test_hard_judges_a_bluff_by_the_backs_that_it_saw(backs, answer):
    game = position("red 3", "red flip, blue 1, blue 2, blue 3", "blue 4, blue 5", backs={1: backs})
    game.state.hands[1][399] = ("blue 6", "wild_draw_color")
    bot = built_in("hard", Random(1))
    bot.observe(game.view(0), ())
    for seat, face, color in (0, "red flip", None), (1, "wild_draw_color", "orange"):
        events = game.apply(seat, play(game, seat, face, color=color))
        bot.observe(game.view(0), visible_to(events, 0))
    assert bot.choose(game.view(0)) == answer


def test_what_hard_remembers_is_true():
    rng, facts = Random(2), Counter()
    for _ in range(60):
        game = Round.deal(Rules(seven_swap=rng.random() < 0.3), rng.choice([2, 4]), 0, rng)
        state, memory, honest = game.state, Memory(game.view(0)), built_in("random", rng)
        while not game.over:
            for card_id in state.hands[0].keys() & memory.my_backs.keys():
                assert memory.my_backs[card_id] == state.hands[0][card_id][1 - state.side]
                facts["my back"] += 1
            if memory.top_after_flip:
                assert memory.top_after_flip == state.discards[0][1 - state.side]
                facts["surfacing"] += 1
            for seat, guess in list(enumerate(memory.hands))[1:]:
                faces = state.faces(seat)
                assert (Counter(guess.known) - Counter(faces)).total() <= guess.one_gone
                for face in set(faces) - set(guess.known):
                    facts["allowed" if any(c & BITS[face] for c in guess.unknown) else "not"] += 1
                facts["front"] += len(guess.known)
            events = game.apply(game.turn, honest.choose(game.view(game.turn)))
            memory.update(game.view(0), visible_to(events, 0))
    assert min(facts[fact] for fact in ("my back", "surfacing", "front")) > 1000
    # Which of the unknown cards was played is a guess, so these may be wrong, but seldom.
    assert facts["not"] < facts["allowed"] / 100


def test_the_weights_are_those_of_todays_features():
    rng, names = Random(3), set()
    for _ in range(150):
        game = any_round(rng)
        memory = Memory(game.view(0))
        for events in wander(game, rng):
            memory.update(view := game.view(0), visible_to(events, 0))
            if view.my_turn and view.exposed is None:
                names.update(*map(Position(memory).describe, view.actions))
    assert names == {name for weights in tuned_weights().values() for name in weights}


@pytest.mark.parametrize(
    ("level", "checksum"), [("random", 4229096095), ("normal", 2497823642), ("hard", 307095841)]
)
def test_the_yardsticks_play_as_they_always_have(level, checksum):
    rng, moves = Random(0), []
    for rules in PRESETS.values():
        for seats in 2, 2, 3, 4, 4, 8:
            game = Round.deal(rules, seats, 0, rng)
            play_round(game, [built_in(level, rng) for _ in range(seats)])
            moves += [(seat, a.do, a.card, a.color, a.target) for seat, a, _ in game.history]
    assert zlib.crc32(repr(moves).encode()) == checksum


def test_a_network_scores_each_option_in_the_situation():
    network = Network(
        first={"shared": [1, 0], "a": [2, -1], "b": [-5, 3]},
        first_bias=[0, 1],
        second=[[1, -1], [0, 2]],
        second_bias=[0.5, 0],
        output=[2, 10],
    )
    options = [{"a": 2, "untrained": 9}, {"b": 1}]
    assert network.scores({"shared": 1}, options) == [2 * 5.5, 2 * 0.5 + 10 * 8]


def test_experts_networks_are_those_of_todays_features():
    class Checked(ExpertBot):
        def decide(self, view, situation, options):
            for features in situation, *(option.features for option in options):
                used.update(features)
                untrained.update(features.keys() - trained(table_kind(view)).first.keys())
            return super().decide(view, situation, options)

    rng, used, untrained = Random(4), set(), set()
    for rules in PRESETS.values():
        for seats in 4, 4, 2, 2:
            play_round(Round.deal(rules, seats, 0, rng), [Checked(rng) for _ in range(seats)])
    assert len(used) > 150 and not untrained


def test_the_api_is_cheap_to_import():
    script = "import sys, unoflip_net.bots; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "unoflip_net.bots.base" in loaded
    assert not {"subprocess", "multiprocessing", "rich", "unoflip_net.bots.hard.bot"} & set(loaded)
