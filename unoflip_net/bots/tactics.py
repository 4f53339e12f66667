"""What `normal` and `hard` both read from a view."""

from unoflip_net.engine.actions import CATCH, UNO, Action
from unoflip_net.engine.cards import COLOR_OF, Color, Face, matching
from unoflip_net.engine.view import View

DRAW_CARDS = frozenset({"draw_one", "draw_five", "wild_draw_two", "wild_draw_color"})


def reflex(view: View) -> Action | None:
    """A catch or a late call, which never costs the turn."""
    if view.exposed is None:
        return None
    return UNO if view.exposed == view.seat else CATCH


def neighbor(view: View, steps: int) -> int:
    """The seat so many steps after the viewer's, in the direction of play."""
    assert view.seat is not None
    return (view.seat + (steps if view.clockwise else -steps)) % len(view.seats)


def incriminating(view: View, wild: Face, top: Face, color: Color | None) -> frozenset[Face]:
    """The faces that make a bluff of playing `wild` on `top` while they are in the hand."""
    fits = matching(top, color)
    if wild == "wild_draw_color" and view.rules.draw_color_guilt == "playable":
        return fits - {wild}
    return frozenset(face for face in fits if COLOR_OF[face] == color)


def risks_challenge(view: View, face: Face) -> bool:
    """Whether playing this face now is a bluff that can be called."""
    if face not in ("wild_draw_two", "wild_draw_color") or view.phase == "answer":
        return False
    if view.rules.bluff_mode(face) != "challenge":
        return False
    guilty = incriminating(view, face, view.top, view.color)
    return any(card.face in guilty for card in view.hand)
