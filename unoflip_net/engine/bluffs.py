"""What makes playing a wild a bluff. The rules, the bots and the explanations all ask here."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from unoflip_net.engine.cards import COLOR_OF, Color, Face, matching, spoken
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.state import Phase

DRAW_WILDS = frozenset({"wild_draw_two", "wild_draw_color"})

# Which cards in the hand make a wild a bluff.
# color: a card of the colour in play. playable: any other kind of card that fits.
Guilt = Literal["color", "playable"]


def guilt(rules: Rules, wild: Face) -> Guilt:
    return rules.draw_color_guilt if wild == "wild_draw_color" else "color"


def incriminating(rules: Rules, wild: Face, top: Face, color: Color | None) -> frozenset[Face]:
    """The faces that make a bluff of playing `wild` on `top` while they are in the hand."""
    return _incriminating(guilt(rules, wild), wild, top, color)


def is_bluff(
    rules: Rules, phase: Phase, face: Face, top: Face, color: Color | None, held: Iterable[Face]
) -> bool:
    """Whether playing `face` on `top` is a bluff, with the faces `held` in the hand.

    A card that is stacked on a penalty is never one.
    """
    if face not in DRAW_WILDS or phase == "answer":
        return False
    return not incriminating(rules, face, top, color).isdisjoint(held)


def pile_name(top: Face, color: Color | None) -> str:
    """What cards are being played on: the top card, or the named colour if that is a wild."""
    return spoken(top) if COLOR_OF[top] else str(color)


@cache
def _incriminating(kind: Guilt, wild: Face, top: Face, color: Color | None) -> frozenset[Face]:
    fits = matching(top, color)
    if kind == "playable":
        return fits - {wild}
    return frozenset(face for face in fits if COLOR_OF[face] == color)
