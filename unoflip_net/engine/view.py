"""What one seat may see. A view lists what is visible, so a new secret is hidden by default."""

from collections import Counter

from msgspec import Struct

from unoflip_net.engine.actions import ACCEPT, DRAW, PASS, Action
from unoflip_net.engine.cards import (
    COLOR_OF,
    ORDER,
    SIDES,
    Card,
    Color,
    Face,
    Side,
    place_of,
    sorted_faces,
)
from unoflip_net.engine.rules import CardCount, Rules, Seat
from unoflip_net.engine.state import Penalty, Phase, State


class HeldCard(Struct, frozen=True, gc=False):
    id: int
    face: Face


class SeatView(Struct, frozen=True, gc=False):
    count: CardCount
    uno: bool
    backs: tuple[Face, ...] = ()  # of other players' hands, with show_backs
    faces: tuple[Face, ...] = ()  # once the round is over


class View(Struct, frozen=True, gc=False):
    seat: Seat | None  # None for a spectator
    rules: Rules
    phase: Phase
    side: Side
    top: Face
    color: Color | None
    clockwise: bool
    turn: Seat
    dealer: Seat
    draw_pile: CardCount
    discards: CardCount
    seats: tuple[SeatView, ...]
    penalty: Penalty | None
    exposed: Seat | None  # who is open to a catch
    winner: Seat | None
    hand: tuple[HeldCard, ...] = ()
    actions: tuple[Action, ...] = ()
    drawn: int | None = None  # the id of the card just drawn
    draw_back: Face | None = None
    more: bool = False  # the seat on turn owes another card of the top card's number

    @property
    def my_turn(self) -> bool:
        return self.seat == self.turn and self.phase != "over"

    @property
    def next_seat(self) -> int:
        """The seat that follows the one on turn."""
        return (self.turn + (1 if self.clockwise else -1)) % len(self.seats)

    @property
    def can_draw(self) -> bool:
        """Whether any card is left to draw, if need be by shuffling the discards."""
        return self.draw_pile + self.discards > 1

    @property
    def partner(self) -> int | None:
        """The seat of the viewer's partner, if they have one."""
        return None if self.seat is None else self.rules.partner_of(self.seat, len(self.seats))

    @property
    def plays(self) -> list[Action]:
        return [action for action in self.actions if action.do == "play"]

    def face(self, card_id: int | None) -> Face:
        """The face of a card in the hand. Raises KeyError if there is none."""
        for card in self.hand:
            if card.id == card_id:
                return card.face
        raise KeyError(card_id)


class Viewer:
    """Builds the views of one round.

    A move changes few hands. So it caches how each hand looks from the front and from the back,
    with a copy of the hand that tells when that is out of date. It uses loops where
    comprehensions would do, because they are quicker on Python 3.11.
    """

    def __init__(self, players: int) -> None:
        # The whole cache holds only for this side and these UNO calls.
        self._side = 0
        self._called_uno: set[int] = set()
        # By seat: the hand as its player sees it, and as the others see it.
        self._fronts: list[tuple[HeldCard, ...]] = [()] * players
        self._backs = [SeatView(0, False)] * players
        # By seat: the cards from which each of those was made.
        self._fronts_from: list[dict[int, Card] | None] = [None] * players
        self._backs_from: list[dict[int, Card] | None] = [None] * players

    def view(self, state: State, seat: int | None, actions: tuple[Action, ...]) -> View:
        side = state.side
        hands = state.hands
        if side != self._side or state.called_uno != self._called_uno:
            self._side = side
            self._called_uno = set(state.called_uno)
            self._fronts_from = [None] * len(hands)
            self._backs_from = [None] * len(hands)
        if seat is not None and hands[seat] != self._fronts_from[seat]:
            self._fronts_from[seat] = hands[seat].copy()
            held = []
            for card_id, card in hands[seat].items():
                held.append(HeldCard(card_id, card[side]))
            held.sort(key=_place_in_hand)
            self._fronts[seat] = tuple(held)
        draw_back = None
        if seat is None or not state.rules.show_backs or state.phase == "over":
            seats = _without_backs(state)
        else:
            seats = self._with_backs(state, seat)
            draw_back = state.draw_pile[-1][1 - side] if state.draw_pile else None
        return View(  # by position, which is quicker than by name
            seat,
            state.rules,
            state.phase,
            SIDES[side],
            state.discards[-1][side],
            state.color,
            state.step == 1,
            state.turn,
            state.dealer,
            len(state.draw_pile),
            len(state.discards),
            tuple(seats),
            state.penalty,
            state.exposed,
            state.winner,
            () if seat is None else self._fronts[seat],
            actions,
            state.drawn if seat == state.turn else None,
            draw_back,
            state.more,
        )

    def _with_backs(self, state: State, seat: int) -> list[SeatView]:
        """Every seat as the player at `seat` sees it, with the backs of the other hands."""
        made_from = self._backs_from
        called_uno = state.called_uno
        back = 1 - state.side
        for other, hand in enumerate(state.hands):
            if other != seat and hand != made_from[other]:
                made_from[other] = hand.copy()
                backs = []
                for card in hand.values():
                    backs.append(card[back])
                backs.sort(key=place_of)
                self._backs[other] = SeatView(len(hand), other in called_uno, tuple(backs))
        seats = self._backs.copy()
        seats[seat] = SeatView(len(state.hands[seat]), seat in called_uno)
        return seats


def _without_backs(state: State) -> list[SeatView]:
    """Every seat with no backs showing. Once the round is over, the hands are face up."""
    seats = []
    for seat, hand in enumerate(state.hands):
        faces = sorted_faces(state.faces(seat)) if state.phase == "over" else ()
        seats.append(SeatView(len(hand), seat in state.called_uno, (), faces))
    return seats


def _place_in_hand(card: HeldCard) -> int:
    return ORDER[card.face]


def default_action(view: View) -> Action:
    """The harmless move, made for a seat on turn that doesn't answer."""
    for action in (ACCEPT, PASS, DRAW):
        if action in view.actions:
            return action
    # A play or a colour is forced, so name the colour of which the hand holds most.
    held = Counter(COLOR_OF[card.face] for card in view.hand)
    forced = [action for action in view.actions if action.do in ("play", "color")]
    return max(forced, key=lambda action: held[action.color] if action.color else 0)
