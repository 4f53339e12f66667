"""What happened. Events only narrate: a view alone is always enough to play."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from unoflip_net.engine.cards import Color, Face, Side
from unoflip_net.engine.rules import CardCount, Seat

Cause = Literal["turn", "penalty", "draw_color", "bluff", "challenge", "caught"]


class _Event(Struct, frozen=True, gc=False, tag_field="kind"):
    pass


class DrewForDealer(_Event, frozen=True, tag="drew_for_dealer"):
    seat: Seat
    face: Face


class Dealt(_Event, frozen=True, tag="dealt"):
    """A round begins, and `seat` deals."""

    seat: Seat


class TurnedUp(_Event, frozen=True, tag="turned_up"):
    face: Face


class Played(_Event, frozen=True, tag="played"):
    seat: Seat
    face: Face
    color: Color  # the colour in play afterwards
    jumped_in: bool = False
    more: bool = False  # another card of this number follows in the same turn


class Drew(_Event, frozen=True, tag="drew"):
    seat: Seat
    count: CardCount
    cause: Cause


class Passed(_Event, frozen=True, tag="passed"):
    seat: Seat


class Skipped(_Event, frozen=True, tag="skipped"):
    seat: Seat


class WentAgain(_Event, frozen=True, tag="went_again"):
    seat: Seat


class Reversed(_Event, frozen=True, tag="reversed"):
    clockwise: bool


class Flipped(_Event, frozen=True, tag="flipped"):
    side: Side
    top: Face


class NamedColor(_Event, frozen=True, tag="named_color"):
    seat: Seat
    color: Color


class Swapped(_Event, frozen=True, tag="swapped"):
    seat: Seat
    other: Seat


class Challenged(_Event, frozen=True, tag="challenged"):
    """`seat` challenged `other`, whose wild was played on this card and colour."""

    seat: Seat
    other: Seat
    bluff: bool
    top_before: Face
    color_before: Color | None


class CalledUno(_Event, frozen=True, tag="called_uno"):
    seat: Seat


class Caught(_Event, frozen=True, tag="caught"):
    """`seat` caught `other`."""

    seat: Seat
    other: Seat


class Reshuffled(_Event, frozen=True, tag="reshuffled"):
    count: CardCount


class Won(_Event, frozen=True, tag="won"):
    seat: Seat
    points: int


class Received(_Event, frozen=True, tag="received"):
    """Private: the faces that `seat` just drew, in order."""

    seat: Seat
    faces: tuple[Face, ...]


class Shown(_Event, frozen=True, tag="shown"):
    """Private: the hand of `other`, whom `seat` challenged."""

    seat: Seat
    other: Seat
    faces: tuple[Face, ...]


PublicEvent = (
    DrewForDealer
    | Dealt
    | TurnedUp
    | Played
    | Drew
    | Passed
    | Skipped
    | WentAgain
    | Reversed
    | Flipped
    | NamedColor
    | Swapped
    | Challenged
    | CalledUno
    | Caught
    | Reshuffled
    | Won
)
Event = PublicEvent | Received | Shown
_PRIVATE = (Received, Shown)  # isinstance is slow with a union


def visible_to(events: Iterable[Event], seat: int | None) -> tuple[Event, ...]:
    """The events that a seat may see. A spectator's seat is None."""
    # A list is quicker than a generator here.
    return tuple(
        [event for event in events if not isinstance(event, _PRIVATE) or event.seat == seat]
    )
