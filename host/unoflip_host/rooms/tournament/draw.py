"""Seating a tournament's stage, and calling one off."""

import logging

from unoflip_host.model.members import Member
from unoflip_host.model.schema import Result
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.tournament.pairing import pair
from unoflip_host.rooms.tournament.qualifying import keep_only
from unoflip_host.rooms.tournament.ranking import Row
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_host.rooms.tournament.stages import Stages
from unoflip_net.text import counted
from unoflip_protocol.messages.updates import Said, Standing

log = logging.getLogger(__name__)


class Draw:
    def __init__(self, room: Room, stages: Stages, scorebook: Scorebook, roster: Roster) -> None:
        self._room = room
        self._stages = stages
        self._scorebook = scorebook
        self._roster = roster
        self._ever_seated = self._seated_so_far()

    def has_seated(self, member: Member) -> bool:
        """Whether the member has been given a table or a bye."""
        return member.id in self._ever_seated

    def seated_in(self, stage: int) -> set[int]:
        results = self._scorebook.of_stage(stage)
        seated = {placing.member for result in results for placing in result.placings}
        if stage == self._stages.current:
            seated.update(member for table in self._room.tables for member in table.saved.seats)
        return seated

    @property
    def can_be_called_off(self) -> bool:
        """Whether a stage is under way, of which no round has ended."""
        tables = self._room.tables
        rounds_played = [table.saved.match.rounds_played for table in tables]
        rounds_played += [each.rounds for each in self._scorebook.of_stage(self._stages.current)]
        return bool(tables) and not any(rounds_played)

    def contenders(self) -> list[Row]:
        """The entrants to seat in the next stage, in the order in which they are paired."""
        ranked = self._scorebook.ranked()
        if self._stages.is_knockout or not self._stages.current:
            # The last table counts first, and then the seed. The sort keeps other ties in order.
            ranked.sort(key=lambda row: (-row.last_points, self._roster.seed(row.member.name)))
        return [row for row in ranked if self._is_to_be_seated(self._room.members[row.member.id])]

    def seat(self, contenders: list[Row]) -> None:
        """Seat and deal the stage that has just become the current one."""
        room, stage, schedule = self._room, self._stages.current, self._stages.schedule
        if self._stages.is_knockout:
            keep_only(room.membership, {row.member.id for row in contenders})
        elif schedule.is_extra_final(stage):
            contenders = contenders[: schedule.table_size]
        points = {row.member.id: row.points for row in contenders}
        self._ever_seated.update(points)
        groups, bye = pair(points, self._scorebook.results, schedule)
        log.info("Stage %d begins on %s", stage, counted(len(groups), "table"))
        for member in room.members.values():
            room.seating.look_at(member, None)
        if bye is not None:
            self._give_bye(room.members[bye])
        ends_at = room.clock.now + schedule.stage_time
        deals = []
        for number, group in enumerate(groups, start=1):
            seats = [room.members[member] for member in room.context.rng.sample(group, len(group))]
            deals.append(room.seat_table(seats, number, ends_at=ends_at))
        room.broadcast.hurry()  # so that players hear which stage this is before their first prompt
        for deal in deals:
            deal()

    def call_off(self) -> None:
        """Discard the stage under way, as if it had never been seated."""
        room = self._room
        for member in room.members.values():
            room.seating.look_at(member, None)
        for table in room.tables:
            table.discard()
            room.tables.remove(table)
        self._scorebook.delete_stage(room.saved.stage)
        room.saved.stage -= 1
        self._ever_seated = self._seated_so_far()

    def _seated_so_far(self) -> set[int]:
        return set().union(*map(self.seated_in, range(1, self._stages.current + 1)))

    def _is_to_be_seated(self, member: Member) -> bool:
        if member.role != "player" or member.saved.left:
            return False
        # A late entrant must be there to be seated for the first time.
        is_late_entrant = self._stages.current > 0 and not self.has_seated(member)
        return member.available or not is_late_entrant

    def _give_bye(self, member: Member) -> None:
        room, stage = self._room, self._stages.current
        absent = not member.available and member.absence.is_over
        room.saved.tables_made += 1  # a result takes its id from the same series as the tables
        placing = Standing(member.id, member.name, score=0, place=1, absent=absent)
        self._scorebook.add(
            Result(id=room.saved.tables_made, stage=stage, number=0, rounds=0, placings=[placing])
        )
        log.info("Stage %d: %s has a bye", stage, member.called)
        said = Said(None, "You have a bye in this stage, which counts as a win.")
        room.membership.say(said, [member])
