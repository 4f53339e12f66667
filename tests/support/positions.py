"""Rounds written as text. A card is "red 3", or "red 3/teal 5" where its back matters."""

from functools import partial
from random import Random

from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLOR_OF, COLORS, shuffled
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import make_rules
from unoflip_net.engine.state import State

PLAIN_BACKS = ("blue 9", "purple 9")


def position(top, hands, draw="", under="", color=None, turn=0, **options):
    """`draw` and `under` (the rest of the discards) are listed top first.

    The side follows from the colour in play. With `draw=None`, the draw pile is empty.
    """
    color = color or COLOR_OF[top.partition("/")[0]]
    side = int(color in COLORS["dark"])

    def cards(text):
        pairs = [(*card.strip().split("/"), PLAIN_BACKS[1 - side]) for card in text.split(",")]
        return [(pair[side], pair[1 - side]) for pair in pairs if pair[0]]

    state = State(make_rules(options), 0, [{} for _ in hands], [])
    for seat, hand in enumerate(hands):
        for card in cards(hand):
            state.hands[seat][state.cards_drawn] = card
            state.cards_drawn += 1
    if draw is not None:
        state.draw_pile = (cards(draw) + [PLAIN_BACKS] * 20)[::-1]
    state.discards = (cards(top) + cards(under))[::-1]
    state.side, state.color, state.turn = side, color, turn
    return Round(state, partial(shuffled, rng=Random(0)))


def play(game, face, color=None, *, target=None, uno=False, more=False, seat=None):
    """The action that plays this face from the hand of the seat on turn, or of `seat`."""
    view = game.view(game.turn if seat is None else seat)
    card = max(card.id for card in view.hand if card.face == face)
    return Action("play", card, color, target, uno, more)


def counts(game):
    return [len(hand) for hand in game.state.hands]
