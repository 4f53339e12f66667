"""A tournament's course: check-in, stages with breaks between them, and a winner."""

import logging
from collections.abc import Iterable
from random import Random

from unoflip_host.model.members import STAND_IN_SECONDS, Member
from unoflip_host.model.outbox import Delete, Put
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Result, SavedGame, SavedTable
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.tournament import board
from unoflip_host.rooms.tournament.knockout import going_on, keep_only
from unoflip_host.rooms.tournament.pairing import pair, stages_for
from unoflip_host.rooms.tournament.ranking import Ranking, Row
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.table.table import Table
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_protocol.features import ROSTER
from unoflip_protocol.limits import MAX_ENTRANTS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.standings import in_a_line, rows
from unoflip_protocol.messages.updates import Bye, Progress, Role, RoomPhase, Said, Standing

BOARD_SECONDS = 2  # between refreshes of the tables' card counts

log = logging.getLogger(__name__)


class Tournament(Room):
    kind = "tournament"
    capacity = MAX_ENTRANTS

    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        super().__init__(game, rng, now)
        assert game.room.config.schedule is not None
        self.schedule = game.room.config.schedule
        self.results, self.changes = list(game.results), list(game.changes)
        self.roster = Roster(self.context, self.members, game.signups)
        self._ranking = Ranking(self.config)
        self._seated = {placing.member for result in game.results for placing in result.placings}
        self._seated.update(member for table in game.tables for member in table.seats)
        if self.saved.phase == "break" and self.saved.break_ends_at is None:
            self._start_break_clock()  # the first release didn't save it
        self._seconds = 0
        self._nobody_has_come = True  # stand-ins don't play out a resumed event unseen

    @property
    def knockout(self) -> bool:
        return self.schedule.format == "knockout"

    @property
    def entry_open(self) -> bool:
        return self.saved.stage < (1 if self.knockout else self.schedule.stages)

    @property
    def has_later_stage(self) -> bool:
        return self.saved.stage < self._stages()

    @property
    def _players(self) -> list[Member]:
        return self.membership.with_role("player")

    def role_for_newcomer(self) -> Role:
        if not self.entry_open:
            raise Refusal("entry_closed", "It is too late to enter: look on with `join --watch`.")
        if not self.membership.find_place(MAX_ENTRANTS, "player", "out"):
            raise Refusal("full", "The tournament is full: look on with `join --watch`.")
        return "player"

    def add_person(self, name: str, hello: rq.Hello) -> Member:
        expected, signup = self.roster.expected, self.roster.find(name)
        if signup and signup.name in expected:
            return super().add_person(signup.name, hello)
        if expected and self.entry_open and ROSTER in hello.features:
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
            text = f"The tournament begins: {size} entrants, "
            text += f"{board.longest_time(size, self.schedule)}."
            log.info("%s", text)
            self.membership.say(Said(None, text), self.members.values())
        self.guests.stop_waiting()
        self._next_stage()

    def advance(self) -> None:
        phase, wanted = self.saved.phase, self.config.start_at
        self._nobody_has_come = self._nobody_has_come and not self.cut_off()[1]
        if phase == "lobby":
            is_full = wanted and sum(member.available for member in self._players) >= wanted
            if is_full and not self.guests.awaited:
                self.start()
        elif phase == "playing" and not self.tables:
            self._end_stage()
        elif phase == "break" and self._was_last_stage():
            self._finish()
        elif self._break_is_over():
            self._next_stage()

    def handle(self, member: Member, request: rq.Request) -> None:
        if not isinstance(request, rq.Watch):
            raise Refusal("not_owner", "Only the organiser can do that.")
        if self.seating.playing_at(member):
            raise Refusal("not_now", "You can watch another table when yours has finished.")
        table = None if request.table is None else self.tables.get(request.table)
        if request.table is not None and table is None:
            raise Refusal("no_such_table", "That table has finished.")
        self.seating.look_at(member, table)
        if table:
            table.greet(member)

    def standings(self) -> list[Standing]:
        ranked = self._ranked() if self.saved.stage else []
        return [Standing(r.member.id, r.member.name, r.points, n) for n, r in enumerate(ranked, 1)]

    def progress(self) -> Progress:
        stage, ranked = self.saved.stage, self._ranked() if self.saved.stage else []
        through = self._going_on() if self.knockout and stage else None
        tables = board.summaries(self.tables, self._stage_results())
        ends = [table.saved.ends_at for table in self.tables] or [self.saved.break_ends_at]
        return Progress(
            stage,
            self._stages(),
            self._headline(ranked),
            max((self.clock.until(end) for end in ends if end is not None), default=None),
            [table for table in tables if table.number],
            self.entry_open,
            self.roster.expected,
            self._ranking.tie_breaks,
            [] if through is None else board.bracket(stage, tables, through, self.results),
        )

    def recount(self) -> None:
        """After the organiser has changed something. What is seated stays as it is."""
        self._ranking = Ranking(self.config)
        if self.saved.phase in ("break", "over"):
            self._knock_out()
        self.context.save()
        self.broadcast.inform(self.members.values())
        for table in self.tables:
            self.tables.try_run(table, table.refresh)

    def finish_early(self) -> None:
        self.saved.cut_short = True
        rounds = [table.saved.match.rounds_played for table in self.tables]
        rounds += [result.rounds for result in self._stage_results()]
        if self.tables and self.saved.stage > 1 and not any(rounds):
            self._call_off_stage()  # or the luck of its deal would decide the event
        for table in self.tables:
            self.tables.try_run(table, table.time_up)
        self._finish()

    def cut_off(self) -> tuple[list[Member], list[Member]]:
        entrants = self.membership.with_role("player", "out")
        more_to_come = self.saved.phase != "lobby" and self.has_later_stage
        people = [
            m
            for m in self._players
            if not m.automatic or (m.saved.stand_in and self._nobody_has_come)
            if (more_to_come and self.has_taken_part(m)) or self.seating.playing_at(m)
        ]
        return people, [member for member in entrants if member.peer]

    def before_deal(self, table: Table) -> None:
        """Nobody joins or leaves a tournament's table: an absentee's stand-in plays on."""

    def whereabouts(self, table: Table) -> dict[str, int]:
        return {"stage": self.saved.stage, "table": table.saved.number}

    def match_over(self, table: Table) -> None:
        super().match_over(table)
        saved, standings = table.saved, table.scoresheet.standings()
        self._add_result(saved.id, saved.number, saved.match.rounds_played, standings)
        self.outbox.report("match_over", **self.whereabouts(table), standings=rows(standings))
        result = in_a_line(standings, saved.match.scoring)
        log.info("Stage %d, table %d: %s", self.saved.stage, saved.number, result)

    def has_taken_part(self, member: Member) -> bool:
        return member.id in self._seated

    def was_absent(self, member: Member, table: SavedTable) -> bool:
        """The stand-in had the seat at the end, or most of its moves were made for it."""
        if member.role == "out" or table.state != "match_over":
            return super().was_absent(member, table)
        attendance = table.attendance.get(member.id, 0)
        return member.stand_in or attendance < 0 or (attendance == 0 and member.presence == "away")

    def chat_circle(self, member: Member) -> Iterable[Member]:
        table = self.seating.playing_at(member)
        return table.audience.members if table else self.update_audience()

    def update_audience(self) -> Iterable[Member]:
        return [member for member in self.members.values() if not self.seating.playing_at(member)]

    def every_second(self) -> None:
        super().every_second()
        self._seconds += 1
        if self._break_is_over():
            self.context.changed = True
        elif self.tables and self._seconds % BOARD_SECONDS == 0:
            self.broadcast.inform(self.update_audience())

    def _call_off_stage(self) -> None:
        for member in self.members.values():
            self.seating.look_at(member, None)
        for table in self.tables:
            table.discard()
            self.tables.remove(table)
        for result in self._stage_results():
            self.results.remove(result)
            self.outbox.write(Delete(Result, result.id))
        self.saved.stage -= 1
        self._ranking = Ranking(self.config)

    def _ranked(self) -> list[Row]:
        return self._ranking.of([member.saved for member in self.members.values()], self.results)

    def _contenders(self) -> list[Row]:
        """Best first. A late entrant must be there to be seated for the first time."""
        ranked = self._ranked()
        if self.knockout or not self.saved.stage:
            ranked.sort(key=lambda row: (-row.last_points, self.roster.seed(row.member.name)))
        return [
            row
            for row, member in ((row, self.members[row.member.id]) for row in ranked)
            if member.role == "player" and not member.saved.left
            if member.available or self.has_taken_part(member) or not self.saved.stage
        ]

    def _stage_results(self) -> list[Result]:
        return [result for result in self.results if result.stage == self.saved.stage]

    def _stages(self) -> int:
        if self.saved.phase == "over":
            return self.saved.stage
        stages = stages_for(len(self._players), self.schedule)
        if not self.knockout:
            return stages
        return self.saved.stage + stages - (self.saved.phase == "playing")

    def _was_last_stage(self) -> bool:
        return not (self.knockout or self.has_later_stage)

    def _start_break_clock(self) -> None:
        self.saved.break_ends_at = self.clock.now + board.BREAK_SECONDS * bool(self.config.pace)

    def _break_is_over(self) -> bool:
        ends_at = self.saved.break_ends_at
        return ends_at is not None and not (self.clock.until(ends_at) or self.clock.paused)

    def _set_phase(self, phase: RoomPhase) -> None:
        self.saved.phase, self.saved.break_ends_at = phase, None
        if phase == "break":
            self._start_break_clock()
        self.context.save()
        self.broadcast.inform(self.members.values())

    def _add_result(
        self, result_id: int, number: int, rounds: int, standings: list[Standing]
    ) -> None:
        result = Result(
            id=result_id, stage=self.saved.stage, number=number, rounds=rounds, placings=standings
        )
        self.results.append(result)
        self.outbox.write(Put(result))

    def _next_stage(self) -> None:
        saved, schedule = self.saved, self.schedule
        contenders = self._contenders()
        if len(contenders) < MIN_PLAYERS:
            self._finish()
            return
        saved.stage += 1
        if self.knockout:
            keep_only(self.membership, {m.id for m in self._players if not m.saved.left})
        elif schedule.is_extra_final(saved.stage):
            contenders = contenders[: schedule.table_size]
        points = {row.member.id: row.points for row in contenders}
        self._seated.update(points)
        groups, bye = pair(points, self.results, schedule)
        self._set_phase("playing")
        log.info("Stage %d begins on %d table(s)", saved.stage, len(groups))
        for member in self.members.values():
            self.seating.look_at(member, None)
        if bye is not None:
            self._give_bye(self.members[bye])
        for number, group in enumerate(groups, start=1):
            seats = [
                self.members[member_id] for member_id in self.context.rng.sample(group, len(group))
            ]
            self.start_table(seats, number, ends_at=self.clock.now + schedule.stage_time)

    def _give_bye(self, member: Member) -> None:
        absent = not member.available and member.seconds_gone >= STAND_IN_SECONDS
        self.saved.tables_made += 1
        self._add_result(
            self.saved.tables_made, 0, 0, [Standing(member.id, member.name, 0, 1, absent)]
        )
        log.info("Stage %d: %s has a bye", self.saved.stage, member.called)
        self.membership.say(
            Said(None, "You have a bye in this stage, which counts as a win."), [member]
        )

    def _end_stage(self) -> None:
        self._knock_out()
        if self._was_last_stage() or len(self._players) < MIN_PLAYERS:
            self._finish()
        else:
            self._set_phase("break")

    def _going_on(self) -> set[int]:
        by_merit = [
            self.members[r.member.id] for r in sorted(self._ranked(), key=self._ranking.merit)
        ]
        return going_on(self.saved, by_merit, self._stage_results(), len(self.tables))

    def _knock_out(self) -> None:
        """After a stage, and again whenever its results are corrected."""
        if self.knockout:
            keep_only(self.membership, self._going_on())

    def _finish(self) -> None:
        self._set_phase("over")
        self._knock_out()
        self.broadcast.inform_now(self.members.values())
        ending = self._headline(self._ranked())
        log.info("%s", ending)
        self.outbox.report("tournament_over", standings=rows(self.standings()))
        self.close(Bye("finished", ending))

    def _headline(self, ranked: list[Row]) -> str:
        if self.saved.phase == "over":
            return board.ending(self.saved, ranked[0].member.name, self._stage_results())
        return board.headline(self.saved, self._stages())
