"""What a view doesn't tell: each seat's last move, the cards just drawn, the latest discards."""

from dataclasses import dataclass, replace
from typing import Literal

from unoflip_net.engine import events as ev
from unoflip_net.engine.cards import COLOR_OF, Color, Face, spoken
from unoflip_protocol.messages.updates import TableUpdate

KEPT_DISCARDS = 4
Deed = Literal["played", "jumped in", "passed", "challenged", "bluffed", "caught", ""]


@dataclass(frozen=True)
class LastMove:
    """What a seat did, or had done to it."""

    deed: Deed = ""
    face: Face | None = None
    named: Color | None = None
    drew: int = 0
    skipped: bool = False

    @property
    def text(self) -> str:
        """A label such as "played wild, naming red" or "drew 5, skipped"."""
        parts = []
        if self.face and self.deed == "jumped in":
            parts.append(f"jumped in with {spoken(self.face)}")
        elif self.face:
            parts.append(f"played {spoken(self.face)}")
        if self.named:
            parts.append(f"naming {self.named}" if self.face else f"named {self.named}")
        if parts:
            return ", ".join(parts)
        if self.deed and self.deed != "passed":
            parts.append(self.deed)
        if self.drew:
            parts.append(f"drew {self.drew}")
        if self.skipped:
            parts.append("skipped")
        if self.deed == "passed":  # which comes after the draw
            parts.append(self.deed)
        return ", ".join(parts)


class Recent:
    """The recent past of one round.

    It must follow every update. If it has missed a move, it forgets what it knew.
    """

    def __init__(self) -> None:
        self.moves: dict[int, LastMove] = {}  # by seat
        self.drawn: frozenset[int] = frozenset()  # the viewer's, until their next card or draw
        self.discards: list[Face] = []  # as far down as they were seen, the top one last
        self._drew = 0  # how many cards the viewer drew last
        self._last: TableUpdate | None = None

    def follow(self, update: TableUpdate) -> None:
        view = update.view
        told = [move.events for move in update.missed]
        if update.events:
            told.append(update.events)
        if not self._follows_on(update, len(told)):
            self._forget()
        self._last = update
        for events in told:
            self._follow_pile(events)
            self._follow_seats(events)
            self._follow_hand(events, view.seat)
        if self.discards[-1:] != [view.top]:
            self.discards = [view.top]
        self.discards = self.discards[-min(view.discards, KEPT_DISCARDS) :]
        newest_first = sorted((card.id for card in view.hand), reverse=True)  # ids count draws
        self.drawn = frozenset(newest_first[: self._drew])

    def _follows_on(self, update: TableUpdate, moves_told: int) -> bool:
        """Whether an update tells of every move since the last one."""
        last = self._last
        if last is None or (last.table, last.round) != (update.table, update.round):
            return False
        return 0 <= update.moves - last.moves <= moves_told

    def _forget(self) -> None:
        self.moves = {}
        self.discards = []
        self._drew = 0

    def _follow_pile(self, events: tuple[ev.Event, ...]) -> None:
        for event in events:
            match event:
                case ev.Dealt():
                    self._forget()
                case ev.Played(_, face):
                    self.discards.append(face)
                case ev.TurnedUp(face) | ev.Flipped(_, face):
                    self.discards = [face]

    def _follow_seats(self, events: tuple[ev.Event, ...]) -> None:
        moves: dict[int, LastMove] = {}
        for event in events:
            match event:
                case ev.Played(seat, face, color, jumped_in):
                    named = None if COLOR_OF[face] else color
                    moves[seat] = LastMove("jumped in" if jumped_in else "played", face, named)
                case ev.NamedColor(seat, color):
                    moves[seat] = replace(self.moves.get(seat, LastMove()), named=color)
                case ev.Passed(seat):
                    before = self.moves.get(seat, LastMove())
                    just_drew = before == LastMove(drew=before.drew)
                    moves[seat] = LastMove("passed", drew=before.drew if just_drew else 0)
                case ev.Challenged(seat, other, bluff):
                    moves[seat] = LastMove("challenged")
                    if bluff:
                        moves[other] = LastMove("bluffed")
                case ev.Caught(_, other):
                    moves[other] = LastMove("caught")
                case ev.Drew(seat, count) if count:
                    move = moves.get(seat, LastMove())
                    moves[seat] = replace(move, drew=move.drew + count)
                case ev.Skipped(seat):
                    moves[seat] = replace(moves.get(seat, LastMove()), skipped=True)
        self.moves |= moves

    def _follow_hand(self, events: tuple[ev.Event, ...], viewer: int | None) -> None:
        for event in events:
            played = isinstance(event, ev.Played) and event.seat == viewer
            if played or (isinstance(event, ev.Swapped) and event.other == viewer):
                self._drew = 0
        draws = [event for event in events if isinstance(event, ev.Drew) and event.seat == viewer]
        if count := sum(draw.count for draw in draws):
            self._drew = count
