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
from unoflip_host.rooms.tournament.corrections import Corrections
from unoflip_host.rooms.tournament.desk import Desk
from unoflip_host.rooms.tournament.knockout import going_on, keep_only
from unoflip_host.rooms.tournament.pairing import pair, prepare_to_pair
from unoflip_host.rooms.tournament.ranking import Row
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_host.rooms.tournament.stages import Stages
from unoflip_host.table.table import Table
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_net.text import counted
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
        self.stages = Stages(self.saved, self.membership)
        self.schedule = self.stages.schedule
        prepare_to_pair(self.schedule)
        self.scorebook = Scorebook(self.context, self.members, game.results)
        self.roster = Roster(self.context, self.members, game.signups)
        self.desk = self._open_desk(game.changes)
        # The ids of all who have been given a table or a bye.
        self._seated = {placing.member for result in game.results for placing in result.placings}
        self._seated.update(member for table in game.tables for member in table.seats)
        self._board_refresh = Countdown(BOARD_SECONDS)
        self._nobody_has_come = True  # since this host started
        if self.saved.phase == "break" and self.saved.break_ends_at is None:
            self._start_break_clock()  # the first release didn't save it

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
        )
        return Desk(
            context=self.context,
            members=self.members,
            membership=self.membership,
            tables=self.tables,
            stages=self.stages,
            corrections=corrections,
            changes=changes,
            after_change=self._recount,
            finish_early=self._finish_early,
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
            stages, minutes = board.longest_time(size, self.schedule)
            text = (
                f"The tournament begins: {size} entrants,"
                f" {counted(stages, 'stage')}, {counted(minutes, 'minute')} at most."
            )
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
            bracket = board.bracket(stage, tables, self._going_on(), self.results)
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
        self.scorebook.add(saved.id, saved.number, saved.match.rounds_played, standings)
        self.outbox.report("match_over", **self.report_labels(table), standings=rows(standings))
        result = table.scoresheet.summary()
        log.info("Stage %d, table %d: %s", self.saved.stage, saved.number, result)

    def has_taken_part(self, member: Member) -> bool:
        return member.id in self._seated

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
        rounds_played = [table.saved.match.rounds_played for table in self.tables]
        rounds_played += [result.rounds for result in self._stage_results()]
        if self.tables and self.saved.stage > 1 and not any(rounds_played):
            self._call_off_stage()  # or the luck of its deal would decide the event
        for table in self.tables:
            self.tables.try_run(table, table.time_up)
        self._finish()

    def _call_off_stage(self) -> None:
        """Discard the stage under way, as if it had never been seated."""
        for member in self.members.values():
            self.seating.look_at(member, None)
        for table in self.tables:
            table.discard()
            self.tables.remove(table)
        self.scorebook.delete_stage(self.saved.stage)
        self.saved.stage -= 1

    def _is_full(self) -> bool:
        """Whether enough entrants are here for the event to start by itself."""
        if not self.config.start_at:
            return False
        here = [member for member in self._players if member.available]
        return len(here) >= self.config.start_at

    def _contenders(self) -> list[Row]:
        """The entrants to seat in the next stage, in the order in which they are paired."""
        ranked = self.scorebook.ranked()
        if self.stages.is_knockout or not self.saved.stage:
            # The last table counts first, and then the seed. The sort keeps other ties in order.
            ranked.sort(key=lambda row: (-row.last_points, self.roster.seed(row.member.name)))
        return [row for row in ranked if self._is_to_be_seated(self.members[row.member.id])]

    def _is_to_be_seated(self, member: Member) -> bool:
        if member.role != "player" or member.saved.left:
            return False
        # A late entrant must be there to be seated for the first time.
        is_late_entrant = self.saved.stage > 0 and not self.has_taken_part(member)
        return member.available or not is_late_entrant

    def _stage_results(self) -> list[Result]:
        return self.scorebook.of_stage(self.saved.stage)

    def _seconds_left(self) -> float | None:
        """The time that is left of the stage or the break, if either is going on."""
        ends = [table.saved.ends_at for table in self.tables] or [self.saved.break_ends_at]
        return max((self.clock.until(end) for end in ends if end is not None), default=None)

    def _start_break_clock(self) -> None:
        seconds = board.BREAK_SECONDS if self.config.pace else 0  # programs need no break
        self.saved.break_ends_at = self.clock.now + seconds

    def _break_is_over(self) -> bool:
        ends_at = self.saved.break_ends_at
        return ends_at is not None and self.clock.now >= ends_at and not self.clock.paused

    def _set_phase(self, phase: RoomPhase) -> None:
        self.saved.phase = phase
        self.saved.break_ends_at = None
        if phase == "break":
            self._start_break_clock()
        self.context.save()
        self.broadcast.inform(self.members.values())

    def _next_stage(self) -> None:
        """Seat and deal the next stage, or finish if too few entrants are left for one."""
        saved = self.saved
        schedule = self.schedule
        contenders = self._contenders()
        if len(contenders) < MIN_PLAYERS:
            self._finish()
            return
        saved.stage += 1
        if self.stages.is_knockout:
            staying = {member.id for member in self._players if not member.saved.left}
            keep_only(self.membership, staying)
        elif schedule.is_extra_final(saved.stage):
            contenders = contenders[: schedule.table_size]
        points = {row.member.id: row.points for row in contenders}
        self._seated.update(points)
        groups, bye = pair(points, self.results, schedule)
        self._set_phase("playing")
        log.info("Stage %d begins on %s", saved.stage, counted(len(groups), "table"))
        for member in self.members.values():
            self.seating.look_at(member, None)
        if bye is not None:
            self._give_bye(self.members[bye])
        deals = []
        for number, group in enumerate(groups, start=1):
            shuffled = self.context.rng.sample(group, len(group))
            seats = [self.members[member_id] for member_id in shuffled]
            deals.append(
                self.seat_table(seats, number, ends_at=self.clock.now + schedule.stage_time)
            )
        self.broadcast.hurry()  # so that players hear which stage this is before their first prompt
        for deal in deals:
            deal()

    def _give_bye(self, member: Member) -> None:
        absent = not member.available and member.absence.is_over
        self.saved.tables_made += 1  # a result takes its id from the same series as the tables
        placing = Standing(member.id, member.name, score=0, place=1, absent=absent)
        self.scorebook.add(self.saved.tables_made, number=0, rounds=0, placings=[placing])
        log.info("Stage %d: %s has a bye", self.saved.stage, member.called)
        said = Said(None, "You have a bye in this stage, which counts as a win.")
        self.membership.say(said, [member])

    def _end_stage(self) -> None:
        self._knock_out()
        if self.stages.is_last_swiss_stage or len(self._players) < MIN_PLAYERS:
            self._finish()
        else:
            self._set_phase("break")

    def _going_on(self) -> set[int]:
        by_merit = self.scorebook.by_merit()
        return going_on(self.saved, by_merit, self._stage_results(), len(self.tables))

    def _knock_out(self) -> None:
        """In a knockout, put out all who don't go on. A correction makes this run again."""
        if self.stages.is_knockout:
            keep_only(self.membership, self._going_on())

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
