"""Everything that is true of a round, secrets included."""

from typing import Literal

from msgspec import Struct, structs

from unoflip_net.engine.cards import POINTS, Card, Color, Face
from unoflip_net.engine.rules import Rules, Seat, Team

# turn: play or draw. drawn: play the drawn card or pass. color: name a colour.
# answer: accept, challenge or stack a penalty.
Phase = Literal["turn", "drawn", "color", "answer", "over"]


class Penalty(Struct, frozen=True, gc=False):
    """A draw card that waits for its answer. All of this is public."""

    seat: Seat  # who played it
    kind: Literal["draw_one", "draw_five", "wild_draw_two", "wild_draw_color"]
    count: int  # the total so far; 0 for wild_draw_color
    top_before: Face  # what it was played on
    color_before: Color | None
    challengeable: bool


# A state is in no reference cycle, and without the garbage collector its assignments are quicker.
class State(Struct, gc=False):
    rules: Rules
    dealer: int
    # A card's id counts the cards drawn before it, so it says nothing about a face.
    hands: list[dict[int, Card]]
    draw_pile: list[Card]  # top last
    discards: list[Card] = []  # top last
    cards_drawn: int = 0
    side: int = 0  # the index of the face in play: 0 is light, 1 is dark, and 1 - side is the back
    color: Color | None = None
    step: int = 1  # 1 is clockwise, -1 counter-clockwise
    turn: int = 0
    phase: Phase = "turn"
    drawn: int | None = None  # the id of the card that the seat on turn has just drawn
    namer_starts: bool = False  # after the opening card, whoever names the colour also plays
    penalty: Penalty | None = None
    bluffed: bool = False  # whether the penalty's card was a bluff
    accused_hand: tuple[Face, ...] = ()  # what a challenger of that card would be shown
    called_uno: set[int] = set()
    exposed: int | None = None  # the seat that is open to a catch
    winner: int | None = None  # the seat that went out
    more: bool = False  # the seat on turn owes another card of the top card's number

    def copy(self) -> "State":
        """An independent state. It shares only the values that are never changed in place."""
        return structs.replace(
            self,
            hands=[hand.copy() for hand in self.hands],
            draw_pile=self.draw_pile.copy(),
            discards=self.discards.copy(),
            called_uno=self.called_uno.copy(),
        )

    @property
    def top(self) -> Face:
        return self.discards[-1][self.side]

    @property
    def can_draw(self) -> bool:
        return bool(self.draw_pile) or len(self.discards) > 1

    def after(self, seat: int) -> int:
        """The seat that follows this one, in the direction of play."""
        return (seat + self.step) % len(self.hands)

    def faces(self, seat: int) -> list[Face]:
        side = self.side
        return [card[side] for card in self.hands[seat].values()]

    def partner_of(self, seat: int) -> int | None:
        return self.rules.partner_of(seat, len(self.hands))

    @property
    def winners(self) -> Team:
        """The seat that went out and its partner's, or none while nobody has gone out."""
        return () if self.winner is None else self.rules.team_of(self.winner, len(self.hands))

    def points_at_stake(self) -> int:
        """The value of all the hands but those of the winners."""
        winners = self.winners
        return sum(value for seat, value in enumerate(self.held_points()) if seat not in winners)

    def held_points(self) -> list[int]:
        return [sum(POINTS[face] for face in self.faces(seat)) for seat in range(len(self.hands))]
