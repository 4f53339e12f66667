"""One match. Requests and the time go in; writes, messages and a deadline come out."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Protocol

from unoflip_host.model.clock import GameClock
from unoflip_host.model.members import Member, Peer, Refusal
from unoflip_host.model.outbox import AppendMove, ClearMoves, Delete, Outbox, Put
from unoflip_host.model.schema import Config, SavedMove, SavedTable
from unoflip_host.table.autoplay import Autoplay
from unoflip_host.table.move_log import MoveLog
from unoflip_host.table.updates import publish, record_for
from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.cards import new_deck
from unoflip_net.engine.events import Event
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_net.engine.view import default_action
from unoflip_protocol.requests import Move
from unoflip_protocol.updates import Reply, Said, Standing

SCORES_SECONDS = 30  # the longest look at a round's scores
SCORES_PACES = 5  # and the look that spectators get when only bots play
TIMEOUTS_FOR_STAND_IN = 2

Step = tuple[float, Callable[[], None]]


class Venue(Protocol):
    """What a table needs of its room."""

    outbox: Outbox
    clock: GameClock
    rng: Random
    config: Config

    def before_deal(self, table: "Table") -> None: ...
    def was_absent(self, member: Member, table: "Table") -> bool: ...
    def round_over(self, table: "Table") -> None: ...
    def match_over(self, table: "Table") -> None: ...


class Table:
    def __init__(self, venue: Venue, saved: SavedTable, seats: list[Member]) -> None:
        """Call `deal` or `restore` next."""
        self.venue, self.saved, self.seats = venue, saved, seats
        self.watchers: dict[Member, None] = {}
        self._autoplay = Autoplay(venue.rng)
        self._held: dict[Member, tuple[Peer | None, Move]] = {}
        self._scored_at = venue.clock.now
        self._result: list[Standing] = []  # fixed at the end, whoever comes or goes afterwards

    @property
    def over(self) -> bool:
        return self.saved.state == "match_over"

    @property
    def audience(self) -> list[Member]:
        return [member for member in (*self.seats, *self.watchers) if member.table is self]

    def restore(self, moves: list[SavedMove]) -> None:
        self.move_log = MoveLog(self.saved, moves, self.venue.rng, self.venue.clock.now)

    def deal(self, prelude: list[Event]) -> None:
        saved, venue = self.saved, self.venue
        saved.state, saved.round = "playing", saved.round + 1
        saved.deck = new_deck(saved.match.rules.deck, venue.rng)
        venue.outbox.write(ClearMoves(saved.id), Put(saved))
        self.restore([])
        self._publish(prelude + self.move_log.round.opening_events)

    def move(self, member: Member, request: Move, peer: Peer | None) -> None:
        """Make a move, now or after a hold, and reply. Raises Refusal."""
        action, move_log, clock = request.action, self.move_log, self.venue.clock
        if member not in self.seats:
            raise Refusal("no_seat", "You have no seat in this round.")
        if clock.paused:
            raise Refusal("paused", "The game is paused.")
        seat = self.seats.index(member)
        if request.table != self.saved.id or not move_log.is_current(seat, request.prompt, action):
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
        # Clients pass and accept with nobody at the keys, and a held move may outlast its sender.
        if member.peer and action.do not in ("pass", "accept"):
            member.stand_in, member.timeouts = False, 0
        if early:
            self._held[member] = (peer, request)
            return
        self._apply(seat, action, covered=False)
        self.venue.outbox.send(peer, Reply(request.id))

    def next_step(self) -> Step | None:
        """What happens if nobody does anything, and when."""
        if self.over:
            return None
        move_log, ends_at = self.move_log, self.saved.ends_at
        steps: list[Step] = [] if ends_at is None else [(ends_at, self._time_up)]
        if self._held:
            steps.append((move_log.allowed_from("play"), self._release))
        deadline = self.deadline()
        if self.saved.state == "round_over":
            steps.append((deadline or 0, self._next_round))
        elif self.seats[move_log.round.turn].automatic:
            pace = self.venue.config.pace * (0.5 if move_log.round.state.phase == "drawn" else 1)
            when = max(move_log.prompt_at + pace, move_log.allowed_from("play"))
            steps.append((when, partial(self._bot_moves, move_log.round.turn)))
        elif deadline is not None:
            steps.append((deadline, self._time_out))
        for seat, when in self._autoplay.asides.items():
            steps.append((when, partial(self._bot_moves, seat)))
        return min(steps, key=lambda step: step[0], default=None)

    def deadline(self) -> float | None:
        """When the wait for people ends: for a move, or for the next round."""
        config, move_log = self.venue.config, self.move_log
        if self.saved.state == "round_over":
            people = [member for member in self.seats if member.presence == "here"]
            if not (people and config.pace):
                return self._scored_at + SCORES_PACES * config.pace
            return self._scored_at + (0 if all(m.ready for m in people) else SCORES_SECONDS)
        if self.over or not config.turn_time or self.seats[move_log.round.turn].automatic:
            return None
        return max(move_log.prompt_at, move_log.allowed_from("play")) + config.turn_time

    def refresh(self) -> None:
        """Tell everybody of a change that was no move."""
        publish(self, self.audience, [])

    def greet(self, member: Member) -> None:
        publish(self, [member], [])
        if self.move_log.round.state.winner is not None:
            self._send_records([member])

    def take_back(self, member: Member) -> None:
        """The stand-in steps aside, and its owner gets a whole turn's time."""
        if member.stand_in and self.seats[self.move_log.round.turn] is member:
            self.move_log.prompt_at = self.venue.clock.now
        member.stand_in, member.timeouts = False, 0

    def say(self, said: Said) -> None:
        for member in self.audience:
            self.venue.outbox.send(member.peer, said)

    def add_seat(self, member: Member) -> None:
        self.watchers.pop(member, None)
        self.seats.append(member)
        self.saved.seats.append(member.id)
        self.saved.match.add_seat()

    def remove_seat(self, member: Member) -> None:
        saved, seat = self.saved, self.seats.index(member)
        saved.departed.insert(0, Standing(member.id, member.name, saved.match.scores[seat], 0))
        del self.seats[seat], saved.seats[seat]
        saved.match.remove_seat(seat)

    def end(self) -> None:
        """End the match on the scores so far."""
        if self.saved.state == "playing":
            self._count_attendance()
            self.saved.match.gains = []
        self.move_log.round.stop()
        self.saved.state = "match_over"
        self.refresh()
        self._close()

    def abandon(self) -> None:
        """End the match even if its round can't be shown any more."""
        try:
            self.end()
        except Exception:
            self.saved.state = "match_over"
            self._close()

    def standings(self) -> list[Standing]:
        """Best first. Absentees come last, whatever the stand-in achieved."""
        if self._result:
            return self._result
        match = self.saved.match
        absent = [self.venue.was_absent(member, self) for member in self.seats]
        keys = match.rank_keys()
        present = [key for key, gone in zip(keys, absent, strict=True) if not gone]
        rows = []
        for member, score, key, gone in zip(self.seats, match.scores, keys, absent, strict=True):
            place = len(self.seats) if gone else 1 + sum(other < key for other in present)
            rows.append(Standing(member.id, member.name, score, place, gone))
        rows.sort(key=lambda row: row.place)
        for left in self.saved.departed:
            rows.append(Standing(left.member, left.name, left.score, len(rows) + 1, absent=True))
        if self.over:
            self._result = rows
        return rows

    def _apply(self, seat: int, action: Action, *, covered: bool) -> None:
        move_log, venue = self.move_log, self.venue
        events = move_log.apply(seat, action, venue.clock.now, covered=covered)
        venue.outbox.write(AppendMove(self.saved.id, len(move_log.moves), move_log.moves[-1]))
        if move_log.round.over:
            self._score(events, last=False)
        else:
            self._publish(events)

    def _publish(self, events: list[Event]) -> None:
        publish(self, self.audience, events)
        self._autoplay.observe(self.seats, self.move_log, events, self.venue.config.pace)

    def _score(self, events: list[Event], *, last: bool) -> None:
        saved = self.saved
        saved.match.score_round(self.move_log.round.state.held_points())
        self._count_attendance()
        saved.state = "match_over" if last or self._too_few() or saved.match.over else "round_over"
        self._scored_at = self.venue.clock.now
        for member in self.seats:
            member.ready = False
        self.venue.outbox.write(Put(saved))
        self._publish(events)
        self._send_records(self.seats)
        self.venue.round_over(self)
        if self.over:
            self._close()

    def _count_attendance(self) -> None:
        counts = self.saved.attendance
        for seat, member in enumerate(self.seats):
            counts[member.id] = counts.get(member.id, 0) + self.move_log.attendance(seat)

    def _send_records(self, members: list[Member]) -> None:
        for member, record in record_for(self, members):
            self.venue.outbox.send(member.peer, record)

    def _close(self) -> None:
        self._release()
        self.venue.outbox.write(ClearMoves(self.saved.id), Delete(self.saved))
        self.venue.match_over(self)

    def _release(self) -> None:
        held, self._held = self._held, {}
        for member, (peer, request) in held.items():
            try:
                self.move(member, request, peer)
            except Refusal as refusal:
                self.venue.outbox.send(peer, Reply(request.id, refusal.reason, str(refusal)))

    def _bot_moves(self, seat: int) -> None:
        self._autoplay.asides.pop(seat, None)
        member = self.seats[seat]
        action = self._autoplay.choose(member, seat, self.move_log) if member.automatic else None
        if action and self.venue.clock.now >= self.move_log.allowed_from(action.do):
            self._apply(seat, action, covered=member.stand_in)

    def _time_out(self) -> None:
        game = self.move_log.round
        seat = game.turn
        member = self.seats[seat]
        member.timeouts += 1
        member.stand_in = member.timeouts >= TIMEOUTS_FOR_STAND_IN
        again = " again, so the stand-in plays until they press a key" if member.stand_in else ""
        self.say(Said(None, f"{member.name} ran out of time{again}."))
        self._apply(seat, default_action(game.view(seat)), covered=True)
        if game.state.phase == "drawn":
            self._apply(seat, default_action(game.view(seat)), covered=True)

    def _time_up(self) -> None:
        if self.saved.state == "round_over":
            self.say(Said(None, "Time is up."))
            self.end()
            return
        self.say(Said(None, "Time is up: every hand is scored as it stands."))
        self.move_log.round.stop()
        self._score([], last=True)

    def _next_round(self) -> None:
        if self._too_few():
            self.end()
            return
        self.venue.before_deal(self)
        self.saved.match.pass_deal()
        self.saved.first_prompt = self.move_log.prompt + 1
        self.deal([])

    def _too_few(self) -> bool:
        return sum(member.saved.role != "out" for member in self.seats) < MIN_PLAYERS
