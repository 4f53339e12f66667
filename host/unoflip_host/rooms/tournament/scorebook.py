"""A tournament's results, and the ranking that follows from them."""

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.outbox import Delete, Put
from unoflip_host.model.schema import Result
from unoflip_host.rooms.tournament.ranking import Ranking, Row
from unoflip_protocol.messages.updates import TieBreak


class Scorebook:
    def __init__(self, context: Context, members: dict[int, Member], results: list[Result]) -> None:
        self.results = list(results)
        self._context = context
        self._members = members
        self._ranking = Ranking(context.config)

    def of_stage(self, stage: int) -> list[Result]:
        return [result for result in self.results if result.stage == stage]

    def ranked(self) -> list[Row]:
        """Every entrant, best first, with those who are out at the end."""
        return self._ranking.of([member.saved for member in self._members.values()], self.results)

    def by_merit(self) -> list[Member]:
        """Every entrant, best first, whether or not they are out."""
        rows = sorted(self.ranked(), key=self._ranking.merit)
        return [self._members[row.member.id] for row in rows]

    @property
    def tie_breaks(self) -> list[TieBreak]:
        """The tie-breaks to show people beside the latest ranking."""
        return self._ranking.shown_tie_breaks

    def add(self, result: Result) -> None:
        self.results.append(result)
        self._context.outbox.write(Put(result))

    def replace(self, result: Result) -> None:
        """Put a corrected result in place of the one that has its id. Then call `recount`."""
        ids = [other.id for other in self.results]
        self.results[ids.index(result.id)] = result
        self._context.save(result)

    def rename(self, member: Member, name: str) -> None:
        """Give a member a new name, in all of their results too."""
        member.rename(name)
        for result in self.results:
            for placing in result.placings:
                if placing.member == member.id:
                    placing.name = member.name
                    self._context.save(result)

    def delete_stage(self, stage: int) -> None:
        for result in self.of_stage(stage):
            self.results.remove(result)
            self._context.outbox.write(Delete(Result, result.id))
        self.recount()

    def recount(self) -> None:
        """Rank from scratch. By itself, the ranking notices only results that are added."""
        self._ranking = Ranking(self._context.config)
