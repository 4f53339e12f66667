"""What the built-in bots all read from a view."""

from unoflip_net.engine.actions import CATCH, UNO, Action
from unoflip_net.engine.bluffs import is_bluff
from unoflip_net.engine.cards import Face
from unoflip_net.engine.view import View

DRAW_CARDS = frozenset({"draw_one", "draw_five", "wild_draw_two", "wild_draw_color"})
SKIPPING = DRAW_CARDS | {"skip"}  # the kinds of card that cost the next player their turn


def reflex(view: View) -> Action | None:
    """The catch or late UNO call that is open, if any. It never costs the turn, so take it."""
    if view.exposed is None:
        return None
    return next((action for action in (UNO, CATCH) if action in view.actions), None)


def opponents(view: View) -> list[int]:
    """Every seat but the viewer's and their partner's."""
    our_side = (view.seat, view.partner)
    return [seat for seat in range(len(view.seats)) if seat not in our_side]


def neighbor(view: View, steps: int) -> int:
    """The seat so many steps after the viewer's, in the direction of play."""
    assert view.seat is not None
    return (view.seat + (steps if view.clockwise else -steps)) % len(view.seats)


def keeping_turn(view: View) -> frozenset[str]:
    """The kinds of card after which the same player goes again."""
    kinds = frozenset({"skip_everyone"})
    if len(view.seats) > 2:
        return kinds
    kinds |= SKIPPING
    if view.rules.two_player_reverse_skips:
        kinds |= {"reverse"}
    return kinds


def risks_challenge(view: View, face: Face) -> bool:
    """Whether playing this face now is a bluff that can be called."""
    held = (card.face for card in view.hand)
    bluff = is_bluff(view.rules, view.phase, face, view.top, view.color, held)
    return bluff and view.rules.bluff_mode(face) == "challenge"
