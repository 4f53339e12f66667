"""Who goes on in a knockout, and who is in a swiss event's final."""

from collections.abc import Iterable, Sequence

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.schema import Result, Schedule
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.tournament.pairing import advancing
from unoflip_host.rooms.tournament.ranking import Ranking
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.messages.updates import Said


class Qualifying:
    def __init__(
        self,
        context: Context,
        members: dict[int, Member],
        scorebook: Scorebook,
        tables: Scheduler,
    ) -> None:
        assert context.config.schedule is not None
        self._schedule: Schedule = context.config.schedule
        self._room = context.saved
        self._members = members
        self._scorebook = scorebook
        self._tables = tables

    def going_on(self) -> set[int]:
        """The ids of those who go on from a knockout's current stage, by its results so far."""
        stage = self._room.stage
        results = self._scorebook.of_stage(stage)
        is_final = self._is_final_now()
        eligible = [member for member in self._scorebook.by_merit() if not member.dropped]
        if self._room.phase != "over":
            best = self._best_of(results, eligible, is_final=is_final)
            return best | _let_through(eligible, stage)
        if not is_final:
            # Somebody who left could have come back for the next stage, but now there is none.
            eligible = [member for member in eligible if not member.saved.left]
        return self._best_of(results, eligible, is_final=is_final)

    def how_many_go_on(self) -> int:
        """How many will go on from the knockout's stage under way, if nobody else drops out."""
        is_final = self._is_final_now()
        count = len(self.going_on())
        for table in self._tables:
            still_in = [seat for seat in table.seats if not seat.dropped]
            count += min(self._places(len(table.seats), is_final=is_final), len(still_in))
        return count

    def due(self) -> dict[int, set[int]]:
        """For each stage so far that has to be earned, who has earned it by today's results."""
        stages = range(2, self._room.stage + 1)
        if self._schedule.format == "knockout":
            return {stage: self._due_in_knockout(stage) for stage in stages}
        return {
            stage: self._finalists(stage) for stage in filter(self._schedule.is_extra_final, stages)
        }

    def _is_final_now(self) -> bool:
        """Whether the knockout's current stage has only one table, finished or not."""
        return len(self._scorebook.of_stage(self._room.stage)) + len(self._tables) == 1

    def _finalists(self, stage: int) -> set[int]:
        staying = [
            m for m in self._by_merit_before(stage) if m.role == "player" and not m.saved.left
        ]
        return {member.id for member in staying[: self._schedule.table_size]}

    def _due_in_knockout(self, stage: int) -> set[int]:
        eligible = [member for member in self._by_merit_before(stage) if not member.dropped]
        results = self._scorebook.of_stage(stage - 1)
        best = self._best_of(results, eligible, is_final=len(results) == 1)
        return best | _let_through(eligible, stage - 1)

    def _by_merit_before(self, stage: int) -> list[Member]:
        ranking = Ranking(self._room.config)
        earlier = [result for result in self._scorebook.results if result.stage < stage]
        rows = ranking.of([member.saved for member in self._members.values()], earlier)
        return [self._members[row.member.id] for row in sorted(rows, key=ranking.merit)]

    def _best_of(
        self, results: Sequence[Result], by_merit: Sequence[Member], *, is_final: bool
    ) -> set[int]:
        """Those of these members whose places at their tables go on. Merit breaks ties."""
        merit = {member.id: rank for rank, member in enumerate(by_merit)}
        through: set[int] = set()
        for result in results:
            present = [p for p in result.placings if not p.absent and p.member in merit]
            present.sort(key=lambda placing: (placing.place, merit[placing.member]))
            places = self._places(len(result.placings), is_final=is_final)
            through.update(placing.member for placing in present[:places])
        return through

    def _places(self, size: int, *, is_final: bool) -> int:
        return 1 if is_final else advancing(size, self._schedule)


def _let_through(members: Iterable[Member], stage: int) -> set[int]:
    return {member.id for member in members if member.saved.let_through == stage}


def keep_only(membership: Membership, through: set[int]) -> None:
    """Knock out all but these members, and bring back any of them who were out."""
    out = [member for member in membership.with_role("player") if member.id not in through]
    back = [member for member in membership.with_role("out") if member.id in through]
    for member in out:
        member.knock_out()
    for member in back:
        member.reinstate()
    membership.say(Said(None, "You are out. Stay and watch any table."), out)
    membership.say(Said(None, "You go on after all.", prominent=True), back)
