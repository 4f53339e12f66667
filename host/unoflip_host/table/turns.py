"""The moves of one round, whoever makes them: a person, a bot or the turn clock."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.outbox import AppendMove
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import SavedMove, SavedTable
from unoflip_host.table.autoplay import Autoplay
from unoflip_host.table.move_log import MoveLog
from unoflip_host.table.updates import Audience
from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.events import Event
from unoflip_net.engine.view import default_action
from unoflip_protocol.messages.requests import Move
from unoflip_protocol.messages.updates import Reply

# Clients send these by themselves, so they don't show that anybody is at the keys.
FORCED_MOVES = ("pass", "accept")


class Step(NamedTuple):
    """Something that a table does by itself, unless somebody acts first."""

    at: float  # on the game's clock
    take: Callable[[], None]


class _Return(NamedTuple):
    """The player on turn took their seat back from the stand-in."""

    prompt: int
    at: float


class Turns:
    def __init__(
        self,
        context: Context,
        saved: SavedTable,
        seats: list[Member],
        moves: list[SavedMove],
        audience: Audience,
        on_move: Callable[[list[Event]], None],
    ) -> None:
        self.move_log = MoveLog(saved, moves, context.rng, context.clock.now)
        self._context = context
        self._saved = saved
        self._seats = seats
        self._audience = audience
        self._on_move = on_move
        self._autoplay = Autoplay(context.rng)
        # The moves that wait while somebody is open to a catch, each with whom to reply to.
        self._held: dict[Member, tuple[Peer | None, Move]] = {}
        self._latest_return: _Return | None = None

    @property
    def deadline(self) -> float | None:
        """When the turn clock runs out, if it is running."""
        move_log = self.move_log
        turn_time = self._context.config.turn_time
        if not turn_time or move_log.round.over or self._seats[move_log.round.turn].automatic:
            return None
        start = max(move_log.prompt_at, move_log.allowed_from("play"))
        if self._latest_return and self._latest_return.prompt == move_log.prompt:
            start = max(start, self._latest_return.at)
        return start + turn_time

    def steps(self) -> list[Step]:
        """What may happen if nobody does anything, and when."""
        move_log = self.move_log
        game_round = move_log.round
        steps = []
        if self._held:
            steps.append(Step(move_log.allowed_from("play"), self.release))
        if game_round.over:
            return steps
        if self._seats[game_round.turn].automatic:
            pace = self._context.config.pace
            if game_round.state.phase == "drawn":
                pace /= 2  # this is only the second half of a turn
            when = max(move_log.prompt_at + pace, move_log.allowed_from("play"))
            steps.append(Step(when, partial(self._bot_moves, game_round.turn)))
        elif (deadline := self.deadline) is not None:
            steps.append(Step(deadline, self._time_out))
        for seat, when in self._autoplay.out_of_turn_at.items():
            steps.append(Step(when, partial(self._bot_moves, seat)))
        return steps

    def move(self, member: Member, request: Move, peer: Peer | None) -> None:
        """Make a move and reply, now or once the time for a catch is over. Raises Refusal."""
        action = request.action
        move_log = self.move_log
        clock = self._context.clock
        if member not in self._seats:
            raise Refusal("no_seat", "You have no seat in this round.")
        if clock.paused:
            raise Refusal("paused", "The game is paused.")
        seat = self._seats.index(member)
        if request.table != self._saved.id or not move_log.is_current(seat, request.prompt, action):
            raise Refusal("stale", "Too late: the game had moved on. It cost you nothing.")
        try:
            move_log.round.check(seat, action)
        except IllegalAction as refusal:
            raise Refusal(refusal.reason, str(refusal)) from None
        early = clock.now < move_log.allowed_from(action.do)
        if early and action.do == "catch":
            raise Refusal("too_early", "Too early: they have a second to call UNO.")
        if early and member in self._held:
            raise Refusal("stale", "Your last move is already waiting for its moment.")
        # A held move may outlast its sender's connection.
        if member.peer and action.do not in FORCED_MOVES:
            member.take_back()
        if early:
            self._held[member] = (peer, request)
            return
        self._apply(seat, action, covered=False)
        self._context.outbox.send(peer, Reply(request.id))

    def release(self) -> None:
        """Make or refuse each move that was held."""
        held = self._held
        self._held = {}
        for member, (peer, request) in held.items():
            try:
                self.move(member, request, peer)
            except Refusal as refusal:
                self._context.outbox.send(peer, Reply(request.id, refusal.reason, str(refusal)))

    def restart_clock(self, member: Member) -> None:
        """Give a player who takes their seat back the time that the stand-in spent on this turn.

        They never get more, or leaving and rejoining would stop the turn clock.
        """
        move_log = self.move_log
        context = self._context
        if self._seats[move_log.round.turn] is member:
            latest = move_log.prompt_at + context.config.pace
            self._latest_return = _Return(move_log.prompt, min(context.clock.now, latest))

    def show_bots(self, events: list[Event]) -> None:
        self._autoplay.observe(self._seats, self.move_log, events, self._context.config.pace)

    def rebuild(self) -> None:
        """Build the round again from its moves, after a fault."""
        context = self._context
        self.move_log = MoveLog(self._saved, self.move_log.moves, context.rng, context.clock.now)

    def _apply(self, seat: int, action: Action, *, covered: bool) -> None:
        move_log = self.move_log
        context = self._context
        events = move_log.apply(seat, action, context.clock.now, covered=covered)
        context.outbox.write(AppendMove(self._saved.id, len(move_log.moves), move_log.moves[-1]))
        self._on_move(events)

    def _bot_moves(self, seat: int) -> None:
        self._autoplay.out_of_turn_at.pop(seat, None)
        member = self._seats[seat]
        if not member.automatic:
            return  # the player has taken the seat back
        action = self._autoplay.choose(member, seat, self.move_log)
        if action and self._context.clock.now >= self.move_log.allowed_from(action.do):
            self._apply(seat, action, covered=member.stand_in)

    def _time_out(self) -> None:
        """Finish the turn of a player whose clock has run out, with the default moves."""
        game_round = self.move_log.round
        seat = game_round.turn
        member = self._seats[seat]
        member.time_out()
        if member.stand_in:
            self._audience.say(
                f"{member.called} ran out of time again,"
                " so the stand-in plays until they take over.",
                {member: "You ran out of time again, so the stand-in plays until you take over."},
            )
        else:
            self._audience.say(
                f"{member.called} ran out of time.", {member: "You ran out of time."}
            )
        self._apply(seat, default_action(game_round.view(seat)), covered=True)
        if game_round.state.phase == "drawn":
            self._apply(seat, default_action(game_round.view(seat)), covered=True)
