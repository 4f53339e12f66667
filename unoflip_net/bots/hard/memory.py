"""What a sharp player remembers of a round, from one seat's views and events.

A set of cards is an int with one bit for each copy of a face, so odds are two bit counts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from unoflip_net.engine import events as ev
from unoflip_net.engine.cards import COLOR_OF, SIDES, Color, Face, matching, side_faces
from unoflip_net.engine.view import View

BITS = {face: (0b11 if COLOR_OF[face] else 0b1111) << 4 * i for i, face in enumerate(COLOR_OF)}
ANYTHING = -1
WEIGHED_CARDS = 8  # of one hand's unknown cards; a larger hand holds nearly everything anyway


def bits(faces: Iterable[Face]) -> int:
    return sum(BITS[face] for face in set(faces))


SIDE_BITS = {side: bits(side_faces(side)) for side in SIDES}
COLOR_BITS = {
    color: bits(face for face in COLOR_OF if COLOR_OF[face] == color)
    for color in set(COLOR_OF.values())
}


@cache
def fitting(top: Face, color: Color | None) -> int:
    return bits(matching(top, color))


@dataclass(slots=True)
class Guess:
    """Somebody else's hand."""

    unknown: list[int]  # what each card might be, oldest first
    known: list[Face] = field(default_factory=list)
    # Who plays a Flip takes one of their backs with it, and nobody sees which.
    one_gone: bool = False
    named: Color | None = None

    @property
    def count(self) -> int:
        return len(self.unknown) + len(self.known) - self.one_gone

    def holds(self, wanted: int, unseen: int) -> float:
        """The chance that at least one card is among the wanted ones."""
        hits = sum(1 for face in self.known if BITS[face] & wanted)
        if hits > self.one_gone:
            return 1.0
        misses = 1 / len(self.known) if hits else 1.0
        for possible in self.unknown[-WEIGHED_CARDS:]:
            if possible := possible & unseen:
                misses *= 1 - (possible & wanted).bit_count() / possible.bit_count()
        return 1 - misses

    def lacks(self, cards: int) -> None:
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
                self.known, self.one_gone = [], False
        elif self.unknown:
            candidates = [possible for possible in self.unknown if possible & BITS[face]]
            if candidates:
                self.unknown.remove(candidates[0])
            else:  # they drew while they could have played, so their draws prove nothing
                self.unknown = [ANYTHING] * (len(self.unknown) - 1)


class Memory:
    """It starts from any view. After missed events it may be wrong, but it stays usable."""

    def __init__(self, view: View) -> None:
        self._start(view)

    def _start(self, view: View) -> None:
        self.view = view
        self.hands = [Guess([ANYTHING] * seat.count) for seat in view.seats]
        self.my_backs: dict[int, Face] = {}  # by card id
        self.surfacing: Face | None = None  # what the next Flip turns up
        self._played: Face | None = None
        self._unplayed = dict(SIDE_BITS)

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
        kinds = set(map(type, events))
        if (
            ev.Dealt in kinds
            or (view.seat, view.dealer) != (before.seat, before.dealer)
            or len(view.seats) != len(before.seats)
            or (view.side != before.side) != (ev.Flipped in kinds)
            or "over" in (before.phase, view.phase)
        ):
            self._start(view)
            return
        for event in events:
            self._note(event, before, view)
        self.view = view
        for seat, (hand, seen) in enumerate(zip(self.hands, view.seats, strict=True)):
            if seat == view.seat or hand.count != seen.count:
                self.hands[seat] = Guess([ANYTHING] * seen.count)

    def _note(self, event: ev.Event, before: View, view: View) -> None:
        match event:
            case ev.Played(seat, face, color):
                self._unplayed[before.side] = _without(self._unplayed[before.side], face)
                self.hands[seat].played(face, just_drawn=before.phase == "drawn")
                if COLOR_OF[face] is None:
                    self.hands[seat].named = color
                self._played = face
            case ev.Drew():
                self._drew(event, before, view)
            case ev.Passed(seat):
                self.hands[seat].lacks(fitting(before.top, before.color))
            case ev.NamedColor(seat, color):
                self.hands[seat].named = color
            case ev.Received() if before.draw_back:
                first = len(view.hand) - len(event.faces)
                if first == len(before.hand) and event.faces:
                    self.my_backs[sorted(card.id for card in view.hand)[first]] = before.draw_back
            case ev.Flipped():
                self._flipped(before, view)
            case ev.Swapped(seat, other):
                self.hands[seat], self.hands[other] = self.hands[other], self.hands[seat]
                if view.seat in (seat, other):
                    given = [card.face for card in before.hand]
                    if view.seat == seat and view.top in given:
                        given.remove(view.top)
                    self.hands[other if view.seat == seat else seat] = Guess([], given)
            case ev.Shown(_, other, faces):
                self.hands[other] = Guess([], list(faces))
            case ev.Reshuffled():
                self._unplayed, self.surfacing = dict(SIDE_BITS), None

    def _drew(self, event: ev.Drew, before: View, view: View) -> None:
        hand = self.hands[event.seat]
        others = last = ANYTHING
        if event.cause == "turn":
            hand.lacks(fitting(before.top, before.color))
            hand.named = None
            others = ~fitting(before.top, before.color)
        elif event.cause in ("draw_color", "bluff") and view.top == "wild_draw_color":
            last = COLOR_BITS[view.color]
            if event.cause == "draw_color" and view.rules.wild_stops_draw_color:
                last |= COLOR_BITS[None]
            others = ~last
        if event.count:
            hand.unknown += [others] * (event.count - 1) + [last]

    def _flipped(self, before: View, view: View) -> None:
        self.my_backs = {card.id: card.face for card in before.hand}
        self.hands = [
            Guess([], list(then.backs), one_gone=now.count < then.count)
            for then, now in zip(before.seats, view.seats, strict=True)
        ]
        # The Flip is now the bottom discard, so the next Flip brings it back to the top.
        self.surfacing = self._played


def _without(cards: int, face: Face) -> int:
    """The cards, less one copy of the face."""
    copies = cards & BITS[face]
    return cards ^ (copies & -copies)
