"""The course of one match: deals, scores, the waits between rounds, and its end."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.outbox import ClearMoves, Delete, Put
from unoflip_host.model.schema import SavedMove, SavedTable
from unoflip_host.table.move_log import MoveLog
from unoflip_host.table.scoresheet import Scoresheet
from unoflip_host.table.turns import Step, Turns
from unoflip_host.table.updates import Audience
from unoflip_net.engine.cards import new_deck
from unoflip_net.engine.events import Event
from unoflip_net.engine.round import MAX_ACTIONS
from unoflip_protocol.messages.pairs import by_team, team_name
from unoflip_protocol.messages.standings import winners

SCORES_SECONDS = 30  # the longest that people may look at a round's scores
TURNS_TO_COUNT = 5  # that everybody must have had in a later round, if time cuts it short
SCORES_PACES = 5  # how long the scores are shown if only bots play, as a multiple of the pace


class TablePolicy(Protocol):
    """The part of a room's policy that a table needs. `rooms/policy.py` explains it."""

    counts_match_wins: bool
    lets_a_lone_person_linger: bool


class RoomHooks(Protocol):
    """What a table asks and tells its room."""

    def before_deal(self, table: "Table") -> None: ...
    def was_absent(self, member: Member, table: SavedTable) -> bool: ...
    def round_over(self, table: "Table") -> None: ...
    def match_over(self, table: "Table") -> None: ...


class Table:
    """One match. `Turns` plays its rounds, `Scoresheet` scores them, and `Audience` shows them."""

    def __init__(
        self,
        context: Context,
        room: RoomHooks,
        policy: TablePolicy,
        saved: SavedTable,
        seats: list[Member],
        moves: list[SavedMove],
    ) -> None:
        self.saved = saved
        self.seats = seats
        self._context = context
        self._room = room
        self._policy = policy
        self._scored_at = context.clock.now
        self._others_await_deal = False
        self.scoresheet = Scoresheet(saved, seats, room.was_absent)
        self.audience = Audience(context, saved, seats)
        self.turns = self._new_turns(moves)

    @property
    def move_log(self) -> MoveLog:
        return self.turns.move_log

    @property
    def over(self) -> bool:
        return self.saved.state == "match_over"

    @property
    def is_attended(self) -> bool:
        """Whether anybody but stand-ins and built-in bots has taken part in this round."""
        return any(
            (member.peer and not member.stand_in) or self.move_log.has_own_move(seat)
            for seat, member in enumerate(self.seats)
            if not member.bot
        )

    def waits_for(self, member: Member) -> bool:
        """Whether play goes on as soon as this member makes a move."""
        game_round = self.move_log.round
        if game_round.over or self._context.clock.paused or member.automatic:
            return False
        return self.seats[game_round.turn] is member

    def awaited(self) -> tuple[list[Member], float]:
        """The people who keep the table waiting, and for how many seconds they have."""
        now = self._context.clock.now
        if self.saved.state == "round_over":
            unready = [seat for seat in self.seats if seat.presence == "here" and not seat.ready]
            return unready, now - self._scored_at
        return [seat for seat in self.seats if self.waits_for(seat)], now - self.move_log.prompt_at

    def next_step(self) -> Step | None:
        """What happens if nobody does anything, and when."""
        if self.over:
            return None
        ends_at = self.saved.ends_at
        steps: list[Step] = [] if ends_at is None else [Step(ends_at, self.time_up)]
        steps += self.turns.steps()
        if self.saved.state == "round_over" and (deal_at := self._next_deal_at()) is not None:
            steps.append(Step(deal_at, self._next_round))
        return min(steps, key=lambda step: step.at, default=None)

    def show_deal(self, prelude: Sequence[Event] = ()) -> None:
        """Save a new deal and show it, after any `prelude` such as the draw for dealer."""
        self._context.outbox.write(ClearMoves(self.saved.id), Put(self.saved))
        self._show([*prelude, *self.move_log.round.opening_events])
        if self.saved.match.rules.partners and self.saved.round == 1:
            pairs = ", ".join(map(team_name, by_team(self.scoresheet.standings())))
            self.audience.explain_pairs(f"The pairs are {pairs}.")

    def refresh(self) -> None:
        """Send everybody an update, after a change other than a move."""
        self._publish(self.audience.members, [])

    def set_others_await_deal(self, awaited: bool) -> None:
        """Note whether anybody but the players is waiting for the next deal."""
        if awaited == self._others_await_deal:
            return
        self._others_await_deal = awaited
        if self.saved.state == "round_over":
            self.refresh()

    def greet(self, member: Member) -> None:
        """Show the table to a member who has just come to it."""
        self._publish([member], [])
        if self.move_log.round.state.winner is not None or self.saved.state == "round_over":
            self.audience.send_record([member], self.move_log)

    def deal_again(self) -> None:
        """Give up these cards and deal anew. If their round is scored, deal the next round."""
        self.turns.release()
        if self.saved.state == "round_over":
            self._next_round()
        else:
            self._deal()

    def end(self) -> None:
        """End the match on the scores so far."""
        if self.saved.state == "playing":
            self.scoresheet.count_attendance(self.move_log)
            self.saved.match.gains = []
        self.move_log.round.stop()
        self.saved.state = "match_over"
        self._count_win()
        self.refresh()
        self._close()

    def abandon(self) -> None:
        """End the match even if its round can't be shown any more."""
        try:
            self.end()
        except Exception:
            self.saved.state = "match_over"
            self._close()

    def discard(self) -> None:
        """Delete the table and its moves from the game's file."""
        self.move_log.round.stop()  # so that no held move is made
        self.turns.release()
        self._context.outbox.write(ClearMoves(self.saved.id), Delete(SavedTable, self.saved.id))

    def _new_turns(self, moves: list[SavedMove]) -> Turns:
        return Turns(self._context, self.saved, self.seats, moves, self.audience, self._on_move)

    def _next_deal_at(self) -> float | None:
        """When the next round is dealt, or None if it waits until the only person is ready."""
        pace = self._context.config.pace
        people = [member for member in self.seats if member.presence == "here"]
        if not people or not pace:
            return self._scored_at + SCORES_PACES * pace
        if all(member.ready for member in people):
            return self._scored_at
        if self._keeps_nobody_waiting(people[0]):
            return None
        return self._scored_at + SCORES_SECONDS

    def _keeps_nobody_waiting(self, person: Member) -> bool:
        """Whether this person may look at the scores for as long as they like."""
        if not self._policy.lets_a_lone_person_linger:
            return False
        if self._others_await_deal or person.saved.program:
            return False
        staying = [member for member in self.seats if member.holds_seat and not member.saved.left]
        return staying == [person]

    def _publish(self, members: Iterable[Member], events: list[Event]) -> None:
        state = self.saved.state
        turns = self.turns
        deadline = self._next_deal_at() if state == "round_over" else turns.deadline
        standings = self.scoresheet.standings() if state == "match_over" else []
        self.audience.publish(members, turns.move_log, events, deadline, standings)

    def _show(self, events: list[Event]) -> None:
        self._publish(self.audience.members, events)
        self.turns.show_bots(events)

    def _on_move(self, events: list[Event]) -> None:
        if self.move_log.round.over:
            self._score(events, last=False)
        elif len(self.move_log.moves) >= MAX_ACTIONS:
            self.audience.say(
                f"Nobody has gone out in {MAX_ACTIONS:,} moves: every hand is scored as it stands."
            )
            self.move_log.round.stop()
            self._score(events, last=False)
        else:
            self._show(events)

    def _score(self, events: list[Event], *, last: bool) -> None:
        """Score the round that these events ended. With `last`, the match ends too."""
        saved = self.saved
        self.scoresheet.score(self.move_log)
        over = last or self.scoresheet.too_few or saved.match.over
        saved.state = "match_over" if over else "round_over"
        if over:
            self._count_win()
        self._scored_at = self._context.clock.now
        for member in self.seats:
            member.set_ready(False)
        self._context.outbox.write(Put(saved))
        self._show(events)
        self._room.round_over(self)
        self.audience.send_record(self.seats, self.move_log)  # only now has the round its id
        if over:
            self._close()

    def _count_win(self) -> None:
        if self.saved.match.rounds_played and self._policy.counts_match_wins:
            self.scoresheet.count_win()

    def _close(self) -> None:
        if self.saved.match.rules.partners:
            first = by_team(winners(self.scoresheet.standings()))
            if len(first) == 1:
                self.audience.explain_pairs(f"It is no tie: {team_name(first[0])} win as a pair.")
        self.discard()
        self._room.match_over(self)

    def time_up(self) -> None:
        """End the match now. A round that is under way is scored, unless it has barely begun."""
        saved = self.saved
        saved.time_ran_out = True
        if saved.state == "round_over":
            self.audience.say("Time is up.")
            self.end()
        elif saved.match.rounds_played and self.move_log.fewest_turns() < TURNS_TO_COUNT:
            self.audience.say(
                f"Time is up. Round {saved.round} had barely begun, and doesn't count."
            )
            self.end()
        else:
            self.audience.say("Time is up: every hand is scored as it stands.")
            self.move_log.round.stop()
            self._score([], last=True)

    def _next_round(self) -> None:
        if self.scoresheet.too_few:
            self.end()
            return
        saved = self.saved
        self._room.before_deal(self)
        saved.match.pass_deal()
        saved.state = "playing"
        saved.round += 1
        self._deal()

    def _deal(self) -> None:
        saved = self.saved
        saved.first_prompt = self.move_log.prompt + 1
        saved.deck = new_deck(saved.match.rules.deck, self._context.rng)
        self.turns = self._new_turns([])
        self.show_deal()
