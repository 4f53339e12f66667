"""A tournament's course: check-in, stages with breaks between them, and a winner."""

import logging
from collections.abc import Iterable
from math import ceil
from random import Random

from unoflip_host.model.members import STAND_IN_SECONDS, Member
from unoflip_host.model.outbox import Put
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Result, SavedGame, SavedTable, Schedule
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.tournament.pairing import advancing, pair, stages_for
from unoflip_host.rooms.tournament.ranking import Ranking, Row
from unoflip_host.table.table import Table
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_net.text import in_sentence
from unoflip_protocol import requests as rq
from unoflip_protocol.limits import MAX_ENTRANTS
from unoflip_protocol.standings import in_a_line, rows
from unoflip_protocol.updates import Progress, Role, RoomPhase, Said, Standing, TableSummary

BREAK_SECONDS = 20
BOARD_SECONDS = 2  # between refreshes of the tables' card counts

log = logging.getLogger(__name__)


def longest_time(players: int, schedule: Schedule) -> str:
    stages = stages_for(players, schedule)
    minutes = ceil((stages * schedule.stage_time + (stages - 1) * BREAK_SECONDS) / 60)
    return f"{stages} stage{'s' * (stages != 1)}, {minutes} minute{'s' * (minutes != 1)} at most"


class Tournament(Room):
    kind = "tournament"
    capacity = MAX_ENTRANTS

    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        super().__init__(game, rng, now)
        assert game.room.config.schedule is not None
        self.schedule = game.room.config.schedule
        self.results = list(game.results)
        self._ranking = Ranking(self.config)
        self._seated = {placing.member for result in game.results for placing in result.placings}
        self._seated.update(member for table in game.tables for member in table.seats)
        self._break_seconds = self._break_length()
        self._seconds = 0
        self._nobody_has_come = True  # stand-ins don't play out a resumed event unseen

    @property
    def knockout(self) -> bool:
        return self.schedule.format == "knockout"

    @property
    def entry_open(self) -> bool:
        return self.saved.stage < (1 if self.knockout else self.schedule.stages)

    @property
    def _players(self) -> list[Member]:
        return self.membership.with_role("player")

    def role_for_newcomer(self) -> Role:
        if not self.entry_open:
            raise Refusal("entry_closed", "It is too late to enter: look on with `join --watch`.")
        if not self.membership.find_place(MAX_ENTRANTS, "player", "out"):
            raise Refusal("full", "The tournament is full: look on with `join --watch`.")
        return "player"

    def start(self) -> None:
        if self.saved.phase == "playing":
            raise Refusal("not_now", "A stage is under way already.")
        if self.saved.phase == "lobby":
            if len(self._players) < MIN_PLAYERS:
                raise Refusal("too_few", "A tournament needs two entrants: wait, or add a bot.")
            size = len(self._players)
            text = f"The tournament begins: {size} entrants, {longest_time(size, self.schedule)}."
            log.info("%s", text)
            self.membership.say(Said(None, text), self.members.values())
        self._next_stage()

    def advance(self) -> None:
        phase, wanted = self.saved.phase, self.config.start_at
        self._nobody_has_come = self._nobody_has_come and not self.cut_off()[1]
        if phase == "lobby":
            if wanted and sum(member.available for member in self._players) >= wanted:
                self.start()
        elif phase == "playing" and not self.tables:
            self._end_stage()
        elif phase == "break" and not self._break_seconds and not self.clock.paused:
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
        summaries = [_summary(table) for table in self.tables]
        summaries += [_summary_of_result(r) for r in self._stage_results() if len(r.placings) > 1]
        summaries.sort(key=lambda summary: summary.number)
        ends = [self.clock.until(table.saved.ends_at or 0) for table in self.tables]
        left = self._break_seconds if self.saved.phase == "break" else max(ends, default=None)
        stage, stages = self.saved.stage, self._stages()
        return Progress(stage, stages, self._headline(), left, summaries, self.entry_open)

    def cut_off(self) -> tuple[list[Member], list[Member]]:
        entrants = self.membership.with_role("player", "out")
        more_to_come = self.saved.phase != "lobby" and self.saved.stage < self._stages()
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
        log.info("Stage %d, table %d: %s", self.saved.stage, saved.number, in_a_line(standings))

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
        if self.saved.phase == "break" and self._break_seconds and not self.clock.paused:
            self._break_seconds -= 1
            self.context.changed |= not self._break_seconds
        elif self.tables and self._seconds % BOARD_SECONDS == 0:
            self.broadcast.inform(self.update_audience())

    def _ranked(self) -> list[Row]:
        return self._ranking.of([member.saved for member in self.members.values()], self.results)

    def _contenders(self) -> list[int]:
        """Best first. A late entrant must be there to be seated for the first time."""
        members = [self.members[row.member.id] for row in self._ranked()]
        return [
            member.id
            for member in members
            if member.role == "player" and not member.saved.left
            if member.available or self.has_taken_part(member) or not self.saved.stage
        ]

    def _stage_results(self) -> list[Result]:
        return [result for result in self.results if result.stage == self.saved.stage]

    def _stages(self) -> int:
        stages = stages_for(len(self._players), self.schedule)
        if not self.knockout:
            return stages
        return self.saved.stage + {"playing": stages - 1, "over": 0}.get(self.saved.phase, stages)

    def _break_length(self) -> int:
        return BREAK_SECONDS if self.config.pace else 0

    def _set_phase(self, phase: RoomPhase) -> None:
        self.saved.phase = phase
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
            self._put_out([member for member in self._players if member.saved.left])
        elif saved.stage > schedule.stages:
            contenders = contenders[: schedule.table_size]
        self._seated.update(contenders)
        groups, bye = pair(contenders, self.results, schedule)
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
        if self.knockout:
            self._knock_out()
        last = not self.knockout and self.saved.stage >= self._stages()
        if last or len(self._players) < MIN_PLAYERS:
            self._finish()
        else:
            self._break_seconds = self._break_length()
            self._set_phase("break")

    def _knock_out(self) -> None:
        order = [row.member.id for row in self._ranked() if row.member.role == "player"]
        results = self._stage_results()
        going_on: set[int] = set()
        for result in results:
            fit = [p for p in result.placings if not p.absent and p.member in order]
            fit.sort(key=lambda placing: (placing.place, order.index(placing.member)))
            places = 1 if len(results) == 1 else advancing(len(result.placings), self.schedule)
            going_on.update(placing.member for placing in fit[:places])
        self._put_out([member for member in self._players if member.id not in going_on])

    def _put_out(self, members: list[Member]) -> None:
        for member in members:
            member.expel()
        self.membership.say(Said(None, "You are out. Stay and watch any table."), members)

    def _finish(self) -> None:
        if self.knockout:
            self._put_out([member for member in self._players if member.saved.left])
        self._set_phase("over")
        self.broadcast.inform_now(self.members.values())
        ending = self._headline()
        log.info("%s", ending)
        self.outbox.report("tournament_over", standings=rows(self.standings()))
        self.close(finished=True, message=ending)

    def _headline(self) -> str:
        stage, stages = self.saved.stage, self._stages()
        has_final = self.knockout or self.schedule.final

        def called(number: int) -> str:
            return "the final" if has_final and number == stages else f"stage {number} of {stages}"

        match self.saved.phase:
            case "lobby":
                wanted = self.config.start_at
                when = f"when {wanted} have checked in" if wanted else "on the organiser's word"
                return f"Check-in is open. Play starts {when}."
            case "playing":
                then = "the result" if stage == stages else called(stage + 1)
                return f"Now: {called(stage)}. When every table has finished: {then}."
            case "break":
                return f"Stage {stage} is over. Next: {called(stage + 1)}."
        ending = f"The tournament is over, and {in_sentence(self._ranked()[0].member.name)}"
        by_last_table = self.knockout or stage > self.schedule.stages
        if not by_last_table:
            return f"{ending} has won."
        if all(placing.absent for result in self._stage_results() for placing in result.placings):
            return f"{ending} is first on tie-breaks, as everybody at the last table was absent."
        if self.knockout:
            return f"{ending} has won. Places go by the stage reached and the last table played."
        return f"{ending} has won the final, which decides the top places."


def _summary(table: Table) -> TableSummary:
    saved = table.saved
    cards = [len(hand) for hand in table.move_log.round.state.hands]
    seats, scores = list(saved.seats), list(saved.match.scores)
    return TableSummary(saved.id, saved.number, saved.round, False, seats, scores, cards)


def _summary_of_result(result: Result) -> TableSummary:
    members = [placing.member for placing in result.placings]
    scores = [placing.score for placing in result.placings]
    cards = [0] * len(members)
    return TableSummary(result.id, result.number, result.rounds, True, members, scores, cards)
