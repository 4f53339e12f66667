"""What a sharp player remembers of a round, from one seat's views and events.

A set of cards is an int with one bit for each copy of a face. So `&` intersects two sets, `& ~`
takes one from another, and a chance is one `bit_count()` divided by another.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from unoflip_net.engine import events as ev
from unoflip_net.engine.cards import (
    COLOR_OF,
    KIND_OF,
    NUMBERS,
    SIDES,
    Color,
    Face,
    matching,
    side_faces,
)
from unoflip_net.engine.view import View

# Each face has four bits of its own. A wild's four copies use all, and a coloured face uses two.
BITS = {
    face: (0b11 if COLOR_OF[face] else 0b1111) << (4 * place) for place, face in enumerate(COLOR_OF)
}
ANYTHING = -1  # the set of all cards, as -1 has every bit set
WEIGHED_CARDS = 8  # of one hand's unknown cards; a larger hand holds nearly everything anyway


def bits(faces: Iterable[Face]) -> int:
    """The set of all copies of these faces."""
    return sum(BITS[face] for face in set(faces))


SIDE_BITS = {side: bits(side_faces(side)) for side in SIDES}
NUMBER_BITS = bits(face for face, kind in KIND_OF.items() if kind in NUMBERS)
COLOR_BITS = {
    color: bits(face for face in COLOR_OF if COLOR_OF[face] == color)
    for color in set(COLOR_OF.values())
}


@cache
def fitting(top: Face, color: Color | None) -> int:
    """The set of cards that go on `top` while `color` is in play."""
    return bits(matching(top, color))


@dataclass(slots=True)
class GuessedHand:
    """What is known of an opponent's hand."""

    unknown: list[int]  # for each unknown card, oldest first, the set that it may be from
    known: list[Face] = field(default_factory=list)
    # Whether one of `known` has left the hand. A Flip takes its back along, and nobody sees which.
    one_gone: bool = False
    named: Color | None = None  # the colour that they named, until they next draw

    @property
    def count(self) -> int:
        cards = len(self.unknown) + len(self.known)
        return cards - 1 if self.one_gone else cards

    def chance_of_holding(self, wanted: int, unseen: int) -> float:
        """The chance that at least one card is among the wanted ones."""
        hits = sum(1 for face in self.known if BITS[face] & wanted)
        chance_of_none = 1.0
        if hits:
            if hits > 1 or not self.one_gone:
                return 1.0
            chance_of_none = 1 / len(self.known)  # the only hit may be the card that has gone
        for possible in self.unknown[-WEIGHED_CARDS:]:
            possible &= unseen
            if possible:
                chance_of_none *= 1 - (possible & wanted).bit_count() / possible.bit_count()
        return 1 - chance_of_none

    def lacks(self, cards: int) -> None:
        """Note that the hand has none of these cards."""
        self.unknown = [possible & ~cards for possible in self.unknown]
        refuted = [face for face in self.known if BITS[face] & cards]
        if self.one_gone and len(refuted) == 1:
            self.known.remove(refuted[0])
            self.one_gone = False

    def played(self, face: Face, *, just_drawn: bool) -> None:
        if just_drawn and self.unknown:
            self.unknown.pop()
        elif face in self.known:
            self.known.remove(face)
            if self.one_gone and len(self.known) <= 1:
                self.known = []  # whatever is left of them is the card that has gone
                self.one_gone = False
        elif self.unknown:
            candidates = [possible for possible in self.unknown if possible & BITS[face]]
            if candidates:
                self.unknown.remove(candidates[0])
            else:  # they drew while they could have played, so their draws prove nothing
                self.unknown = [ANYTHING] * (len(self.unknown) - 1)


class Memory:
    """One seat's knowledge of a round.

    It can start from any view. After missed events it may be wrong, but it stays usable.
    """

    def __init__(self, view: View) -> None:
        self._start(view)

    def _start(self, view: View) -> None:
        self.view = view
        self.hands = [GuessedHand([ANYTHING] * seat.count) for seat in view.seats]
        self.my_backs: dict[int, Face] = {}  # by card id
        self.top_after_flip: Face | None = None
        self._last_played: Face | None = None
        self._unplayed = dict(SIDE_BITS)  # by side, the cards not played since the last shuffle

    def unseen(self) -> int:
        """The cards that may be in the draw pile, or unknown in somebody's hand."""
        cards = self._unplayed[self.view.side]
        for card in self.view.hand:
            cards = _without(cards, card.face)
        for hand in self.hands:
            for face in hand.known:
                cards = _without(cards, face)
        return cards

    def update(self, view: View, events: Sequence[ev.Event]) -> None:
        before = self.view
        if not _follows_on(before, view, events):
            self._start(view)
            return
        for event in events:
            self._note(event, before, view)
        self.view = view
        for seat, (hand, seen) in enumerate(zip(self.hands, view.seats, strict=True)):
            if seat == view.seat or hand.count != seen.count:
                self.hands[seat] = GuessedHand([ANYTHING] * seen.count)

    def _note(self, event: ev.Event, before: View, view: View) -> None:
        match event:
            case ev.Played(seat, face, color):
                self._unplayed[before.side] = _without(self._unplayed[before.side], face)
                self.hands[seat].played(face, just_drawn=before.phase == "drawn")
                if COLOR_OF[face] is None:
                    self.hands[seat].named = color
                self._last_played = face
            case ev.Drew():
                self._drew(event, before, view)
            case ev.Passed(seat):
                self.hands[seat].lacks(fitting(before.top, before.color))
            case ev.NamedColor(seat, color):
                self.hands[seat].named = color
            case ev.Received() if before.draw_back:
                # The first card drawn is the one whose back was showing on the draw pile.
                old_cards = len(view.hand) - len(event.faces)
                if old_cards == len(before.hand) and event.faces:
                    first_drawn = sorted(card.id for card in view.hand)[old_cards]
                    self.my_backs[first_drawn] = before.draw_back
            case ev.Flipped():
                self._flipped(before, view)
            case ev.Swapped(seat, other):
                self._swapped(seat, other, before, view)
            case ev.Shown(_, other, faces):
                self.hands[other] = GuessedHand([], list(faces))
            case ev.Reshuffled():
                self._unplayed = dict(SIDE_BITS)
                self.top_after_flip = None

    def _swapped(self, seat: int, other: int, before: View, view: View) -> None:
        self.hands[seat], self.hands[other] = self.hands[other], self.hands[seat]
        if view.seat not in (seat, other):
            return
        # Whoever got this bot's hand now holds only cards that it knows.
        given = [card.face for card in before.hand]
        if view.seat == seat and view.top in given:
            given.remove(view.top)  # the 7 that made the swap
        receiver = other if view.seat == seat else seat
        self.hands[receiver] = GuessedHand([], given)

    def _drew(self, event: ev.Drew, before: View, view: View) -> None:
        """Add the drawn cards to a hand. Why the drawing stopped hints at what they are."""
        hand = self.hands[event.seat]
        earlier_cards = last_card = ANYTHING
        stopped_at_limit = event.count == view.rules.draw_color_limit
        if event.cause == "turn":
            hand.lacks(_playable_for(event.seat, before))
            hand.named = None
            earlier_cards = ~fitting(before.top, before.color)
        elif event.cause in ("draw_color", "bluff") and view.top == "wild_draw_color":
            last_card = COLOR_BITS[view.color]
            if event.cause == "draw_color" and view.rules.wild_stops_draw_color:
                last_card |= COLOR_BITS[None]
            earlier_cards = ~last_card
            if stopped_at_limit:
                last_card = ANYTHING
        if event.count:
            hand.unknown += [earlier_cards] * (event.count - 1) + [last_card]

    def _flipped(self, before: View, view: View) -> None:
        self.my_backs = {card.id: card.face for card in before.hand}
        self.hands = [
            GuessedHand([], list(then.backs), one_gone=now.count < then.count)
            for then, now in zip(before.seats, view.seats, strict=True)
        ]
        # The Flip is now the bottom discard, so the next Flip brings it back to the top.
        self.top_after_flip = self._last_played


def _playable_for(seat: int, view: View) -> int:
    """The set of cards that a seat could play in this view, if it held them."""
    fits = fitting(view.top, view.color)
    if view.rules.number_finish and view.seats[seat].count == 1:
        return fits & NUMBER_BITS
    return fits


def _follows_on(before: View, view: View, events: Sequence[ev.Event]) -> bool:
    """Whether these events lead from one view to the other, within one round at one seat."""
    kinds = set(map(type, events))
    if ev.Dealt in kinds or before.phase == "over" or view.phase == "over":
        return False
    if view.seat != before.seat or view.dealer != before.dealer:
        return False
    side_changed = view.side != before.side
    saw_flip = ev.Flipped in kinds
    return side_changed == saw_flip and len(view.seats) == len(before.seats)


def _without(cards: int, face: Face) -> int:
    """The cards, less one copy of the face."""
    copies = cards & BITS[face]
    lowest_bit = copies & -copies
    return cards ^ lowest_bit
