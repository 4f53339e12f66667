"""A tournament's course: check-in, stages with breaks between them, and a winner."""

import logging
from collections.abc import Iterable
from random import Random

from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Change, Result, SavedGame, SavedTable
from unoflip_host.rooms.pauses.outage import RollCall
from unoflip_host.rooms.policy import TournamentPolicy
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.tournament import board
from unoflip_host.rooms.tournament.draw import Draw
from unoflip_host.rooms.tournament.organising.corrections import Corrections
from unoflip_host.rooms.tournament.organising.desk import Desk
from unoflip_host.rooms.tournament.organising.undoing import Undoing
from unoflip_host.rooms.tournament.pairing import prepare_to_pair
from unoflip_host.rooms.tournament.qualifying import Qualifying, keep_only
from unoflip_host.rooms.tournament.ranking import Row
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_host.rooms.tournament.stages import Stages
from unoflip_host.table.table import Table
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_protocol.features import ROSTER
from unoflip_protocol.limits import MAX_ENTRANTS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.standings import rows
from unoflip_protocol.messages.updates import Bye, Progress, Role, RoomPhase, Said, Standing

BOARD_SECONDS = 2  # between refreshes of the tables' card counts

log = logging.getLogger(__name__)


class Tournament(Room):
    """A room that seats its entrants at many tables, stage after stage."""

    kind = "tournament"
    capacity = MAX_ENTRANTS

    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        super().__init__(game, rng, now, lambda _context, _members: TournamentPolicy())
        self.scorebook = Scorebook(self.context, self.members, game.results)
        self.qualifying = Qualifying(self.context, self.members, self.scorebook, self.tables)
        self.stages = Stages(self.saved, self.membership, self.qualifying)
        self.schedule = self.stages.schedule
        prepare_to_pair(self.schedule)
        self.roster = Roster(self.context, self.members, game.signups)
        self.draw = Draw(self, self.stages, self.scorebook, self.roster)
        self.desk = self._open_desk(game.changes)
        self._board_refresh = Countdown(BOARD_SECONDS)
        self._nobody_has_come = True  # since this host started
        self.set_break_clock()  # the first release didn't save it

    def _open_desk(self, changes: list[Change]) -> Desk:
        corrections = Corrections(
            context=self.context,
            members=self.members,
            membership=self.membership,
            admission=self.admission,
            seating=self.seating,
            tables=self.tables,
            stages=self.stages,
            scorebook=self.scorebook,
            roster=self.roster,
            qualifying=self.qualifying,
        )
        return Desk(
            context=self.context,
            members=self.members,
            membership=self.membership,
            tables=self.tables,
            stages=self.stages,
            corrections=corrections,
            undoing=Undoing(
                self.context, self.members, self.membership, self.scorebook, self.roster
            ),
            qualifying=self.qualifying,
            draw=self.draw,
            changes=changes,
            after_change=self._recount,
            finish_early=self._finish_early,
            redraw=self._redraw,
        )

    @property
    def results(self) -> list[Result]:
        return self.scorebook.results

    @property
    def _players(self) -> list[Member]:
        """The entrants who are not out."""
        return self.membership.with_role("player")

    def role_for_newcomer(self) -> Role:
        if not self.stages.entry_open:
            raise Refusal("entry_closed", "It is too late to enter: look on with `join --watch`.")
        if not self.membership.find_place(MAX_ENTRANTS, "player", "out"):
            raise Refusal("full", "The tournament is full: look on with `join --watch`.")
        return "player"

    def add_person(self, name: str, hello: rq.Hello) -> Member:
        """Check somebody in, under their name on the sign-up list if they have one there."""
        expected = self.roster.expected
        signup = self.roster.find(name)
        if signup and signup.name in expected:
            return super().add_person(signup.name, hello)
        if expected and self.stages.entry_open and ROSTER in hello.features:
            raise Refusal("roster", "Pick your name from the sign-up list.", names=expected)
        return super().add_person(self.roster.free_name(name), hello)

    def add_spectator(self, name: str) -> Member:
        return super().add_spectator(self.roster.free_name(name))

    def start(self) -> None:
        if self.saved.phase == "playing":
            raise Refusal("not_now", "A stage is under way already.")
        if self.saved.phase == "lobby":
            if len(self._players) < MIN_PLAYERS:
                raise Refusal("too_few", "A tournament needs two entrants: wait, or add a bot.")
            size = len(self._players)
            text = f"The tournament begins: {size} entrants, {board.length(size, self.schedule)}."
            log.info("%s", text)
            self.membership.say(Said(None, text), self.members.values())
        self.guests.stop_waiting()
        self._next_stage()

    def advance(self) -> None:
        phase = self.saved.phase
        if self._nobody_has_come and self.roll_call().connected:
            self._nobody_has_come = False
        if phase == "lobby":
            if self._is_full() and not self.guests.awaited:
                self.start()
        elif phase == "playing" and not self.tables:
            self._end_stage()
        elif phase == "break" and self.stages.is_last_swiss_stage:
            self._finish()  # the organiser has lowered the number of stages
        elif self._break_is_over():
            self._next_stage()

    def handle(self, member: Member, request: rq.Request) -> None:
        """Let a member who isn't playing watch a table, which is all that they can ask for."""
        if isinstance(request, rq.Rename):
            raise Refusal("not_now", "In a tournament, only the organiser can change a name.")
        if not isinstance(request, rq.Watch):
            raise Refusal("not_owner", "Only the organiser can do that.")
        if self.seating.playing_at(member):
            raise Refusal("not_now", "You can watch another table when yours has finished.")
        if request.table is None:
            self.seating.look_at(member, None)
            return
        table = self.tables.get(request.table)
        if table is None:
            raise Refusal("no_such_table", "That table has finished.")
        self.seating.look_at(member, table)
        table.greet(member)

    def standings(self) -> list[Standing]:
        if not self.saved.stage:
            return []
        return [
            Standing(row.member.id, row.member.name, row.points, place)
            for place, row in enumerate(self.scorebook.ranked(), start=1)
        ]

    def progress(self) -> Progress:
        stage = self.saved.stage
        ranked = self.scorebook.ranked() if stage else []
        tables = board.summaries(self.tables, self._stage_results())
        bracket = []
        if self.stages.is_knockout and stage:
            bracket = board.bracket(stage, tables, self.qualifying.going_on(), self.results)
        return Progress(
            stage=stage,
            stages=self.stages.total,
            headline=self._headline(ranked),
            seconds_left=self._seconds_left(),
            tables=[table for table in tables if table.number],  # without the bye
            entry_open=self.stages.entry_open,
            expected=self.roster.expected,
            tie_breaks=self.scorebook.tie_breaks,
            bracket=bracket,
        )

    def roll_call(self) -> RollCall:
        has_more_stages = self.saved.phase != "lobby" and self.stages.has_later_stage

        def is_needed(member: Member) -> bool:
            # Stand-ins must not play out a resumed event before anybody is there to see it.
            may_come_back = member.saved.stand_in is not None and self._nobody_has_come
            if member.automatic and not may_come_back:
                return False
            plays_later = has_more_stages and self.has_taken_part(member)
            return plays_later or self.seating.playing_at(member) is not None

        entrants = self.membership.with_role("player", "out")
        return RollCall(
            needed=[member for member in self._players if is_needed(member)],
            connected=[member for member in entrants if member.peer],
        )

    def before_deal(self, table: Table) -> None:
        """Nobody joins or leaves a tournament's table: an absentee's stand-in plays on."""

    def report_labels(self, table: Table) -> dict[str, int]:
        return {"stage": self.saved.stage, "table": table.saved.number}

    def match_over(self, table: Table) -> None:
        super().match_over(table)
        saved = table.saved
        standings = table.scoresheet.standings()
        result = Result(
            id=saved.id,
            stage=self.saved.stage,
            number=saved.number,
            rounds=saved.match.rounds_played,
            placings=standings,
            time_ran_out=saved.time_ran_out,
        )
        self.scorebook.add(result)
        facts = {"standings": rows(standings), "time_ran_out": result.time_ran_out}
        self.outbox.report("match_over", **self.report_labels(table), **facts)
        summary = table.scoresheet.summary()
        if result.time_ran_out:
            summary += " (time ran out)"
        log.info("Stage %d, table %d: %s", result.stage, result.number, summary)

    def has_taken_part(self, member: Member) -> bool:
        return self.draw.has_seated(member)

    def was_absent(self, member: Member, table: SavedTable) -> bool:
        """Whether the stand-in had the seat at the end, or most of its moves were made for it."""
        if member.role == "out" or table.state != "match_over":
            return super().was_absent(member, table)
        if member.stand_in:
            return True
        attendance = table.attendance.get(member.id, 0)
        return attendance < 0 or (attendance == 0 and member.presence == "away")

    def chat_circle(self, member: Member) -> Iterable[Member]:
        table = self.seating.playing_at(member)
        return table.audience.members if table else self.update_audience()

    def update_audience(self) -> Iterable[Member]:
        return [member for member in self.members.values() if not self.seating.playing_at(member)]

    def every_second(self) -> None:
        super().every_second()
        self._board_refresh.tick()
        if self._break_is_over():
            self.context.changed = True
        elif self.tables and self._board_refresh.is_over:
            self.broadcast.inform(self.update_audience())
        if self._board_refresh.is_over:
            self._board_refresh.restart()

    def _recount(self) -> None:
        """Follow up a change by the organiser. Tables that are seated stay as they are."""
        self.scorebook.recount()
        if self.saved.phase in ("break", "over"):
            self._knock_out()
        self.context.save()
        self.broadcast.inform(self.members.values())
        self.tables.refresh_all()

    def _finish_early(self) -> None:
        self.saved.cut_short = True
        if self.saved.stage > 1 and self.draw.can_be_called_off:
            self.draw.call_off()  # or the luck of its deal would decide the event
        for table in self.tables:
            self.tables.try_run(table, table.time_up)
        self._finish()

    def _redraw(self) -> None:
        """Seat the stage under way afresh, by the results as they are now."""
        at_tables = [member for table in self.tables for member in table.audience.members]
        self.draw.call_off()
        if self.saved.stage:
            self._knock_out()
        self._next_stage()
        # Only another table takes a client's mind off the one that it shows.
        if table := self.tables.first():
            for member in at_tables:
                if self.seating.table_of(member) is None:
                    self.seating.look_at(member, table)
                    table.greet(member)

    def _is_full(self) -> bool:
        """Whether enough entrants are here for the event to start by itself."""
        if not self.config.start_at:
            return False
        here = [member for member in self._players if member.available]
        return len(here) >= self.config.start_at

    def _stage_results(self) -> list[Result]:
        return self.scorebook.of_stage(self.saved.stage)

    def _seconds_left(self) -> float | None:
        """The time that is left of the stage or the break, if either is going on."""
        ends = [table.saved.ends_at for table in self.tables] or [self.saved.break_ends_at]
        return max((self.clock.until(end) for end in ends if end is not None), default=None)

    def set_break_clock(self) -> None:
        """Start the clock of a break that has none, unless it waits for the organiser."""
        seconds = self.schedule.break_time
        if seconds is None:
            seconds = board.BREAK_SECONDS if self.config.pace else 0  # programs need no break
        if self.saved.phase != "break" or seconds == "wait":
            self.saved.break_ends_at = None
        elif self.saved.break_ends_at is None:
            self.saved.break_ends_at = self.clock.now + seconds

    def _break_is_over(self) -> bool:
        ends_at = self.saved.break_ends_at
        return ends_at is not None and self.clock.now >= ends_at and not self.clock.paused

    def _set_phase(self, phase: RoomPhase) -> None:
        self.saved.phase = phase
        self.saved.break_ends_at = None
        self.set_break_clock()
        self.context.save()
        self.broadcast.inform(self.members.values())

    def _next_stage(self) -> None:
        """Seat and deal the next stage, or finish if too few entrants are left for one."""
        contenders = self.draw.contenders()
        if len(contenders) < MIN_PLAYERS:
            self._finish()
            return
        self.saved.stage += 1
        self._set_phase("playing")
        self.draw.seat(contenders)

    def _end_stage(self) -> None:
        self._knock_out()
        if self.stages.is_last_swiss_stage or len(self._players) < MIN_PLAYERS:
            self._finish()
        else:
            self._set_phase("break")

    def _knock_out(self) -> None:
        """In a knockout, put out all who don't go on. A correction makes this run again."""
        if self.stages.is_knockout:
            keep_only(self.membership, self.qualifying.going_on())

    def _finish(self) -> None:
        self._set_phase("over")
        self._knock_out()
        self.broadcast.inform_now(self.members.values())
        winner = self.members[self.scorebook.ranked()[0].member.id]
        ending = board.ending(self.saved, winner.name, self._stage_results())
        log.info("%s", ending.of_winner)
        self.outbox.report("tournament_over", standings=rows(self.standings()))
        if not winner.saved.program:  # a bot prints its farewell, for whoever runs it
            winner.drop(Bye("finished", ending.to_winner))
        self.close(Bye("finished", ending.of_winner))

    def _headline(self, ranked: list[Row]) -> str:
        if self.saved.phase == "over":
            return board.ending(self.saved, ranked[0].member.name, self._stage_results()).of_winner
        return board.headline(self.saved, self.stages.total)
