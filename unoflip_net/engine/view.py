"""What one seat may see. It is built by listing, never by deleting secrets."""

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

    @property
    def my_turn(self) -> bool:
        return self.seat == self.turn and self.phase != "over"

    @property
    def next_seat(self) -> int:
        """Who follows the seat on turn."""
        return (self.turn + (1 if self.clockwise else -1)) % len(self.seats)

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
    """Builds views. A move changes few hands, so it keeps what it has made of each hand, beside
    the cards that it made it from. Its loops are quicker than comprehensions on Python 3.11."""

    def __init__(self, players: int) -> None:
        self._side, self._called_uno = 0, set[int]()
        self._fronts: list[tuple[HeldCard, ...]] = [()] * players
        self._backs = [SeatView(0, False)] * players
        self._fronts_from: list[dict[int, Card] | None] = [None] * players
        self._backs_from = self._fronts_from.copy()

    def view(self, state: State, seat: int | None, actions: tuple[Action, ...]) -> View:
        side, hands = state.side, state.hands
        if side != self._side or state.called_uno != self._called_uno:
            self._side, self._called_uno = side, set(state.called_uno)
            self._fronts_from, self._backs_from = [None] * len(hands), [None] * len(hands)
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
        return View(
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
        )

    def _with_backs(self, state: State, seat: int) -> list[SeatView]:
        made_from, called_uno, back = self._backs_from, state.called_uno, 1 - state.side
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
    held = Counter(COLOR_OF[card.face] for card in view.hand)
    forced = [action for action in view.actions if action.do in ("play", "color")]
    return max(forced, key=lambda action: held[action.color] if action.color else 0)
