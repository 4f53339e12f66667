"""A tournament as the desk knows it, and the words for its people and tables."""

from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted
from unoflip_protocol.messages.overview import (
    ABSENT,
    STATE_WORDS,
    Entrant,
    Overview,
    SeatFacts,
    TableFacts,
    head_counts,
    wait_words,
)


class DeskView:
    def __init__(
        self, overview: Overview, earlier: dict[int, list[TableFacts]], has_host: bool
    ) -> None:
        self.overview = overview
        self.earlier = earlier  # by stage
        self.has_host = has_host  # if not, this is the saved game, and nobody is connected
        self.entrants = {entrant.id: entrant for entrant in overview.entrants}
        self.scoring = scoring_of(overview.rules)
        self._tables_now = {seat.member: table for table in overview.tables for seat in table.seats}

    @property
    def stages(self) -> list[tuple[int, list[TableFacts]]]:
        """Each stage so far with its tables, the latest first."""
        current = [(self.overview.stage, self.overview.tables)] if self.overview.stage else []
        return current + sorted(self.earlier.items(), reverse=True)

    def tables_of(self, entrant: Entrant) -> list[TableFacts]:
        tables = (table for _, stage in self.stages for table in stage)
        return [table for table in tables if any(seat.member == entrant.id for seat in table.seats)]

    def is_absent(self, entrant: Entrant) -> bool:
        return self.has_host and entrant.state in ABSENT

    def state_words(self, entrant: Entrant) -> str:
        """How somebody is. Without a host, nobody's connection says anything."""
        if not self.has_host and entrant.state in ABSENT:
            return ""
        return STATE_WORDS[entrant.state]

    def seat_words(self, entrant: Entrant) -> str:
        table = self._tables_now.get(entrant.id)
        if table is None or self.overview.phase != "playing":
            return ""
        return f"table {table.number}" if table.number else "bye"

    def headline(self) -> str:
        overview = self.overview
        if not self.has_host and overview.phase != "over":
            return "The host has stopped. To go on, run: unoflip tournament --resume"
        if overview.paused == "waiting":
            return "Paused until the missing players are back. The menu can go on without them."
        return "Paused. The menu lets play go on." if overview.paused else overview.headline

    def summary(self) -> list[str]:
        """What needs the organiser's eye: a line for the people, and in play one for the tables."""
        overview = self.overview
        if not self.has_host:
            return []
        people = head_counts([entrant.state for entrant in overview.entrants])
        if overview.expected and overview.entry_open:
            people.append(f"{len(overview.expected)} expected")
        lines = [" · ".join(people)]
        if playing := [table for table in overview.tables if not table.done]:
            waiting = [table for table in playing if self.wait_words(table)]
            tables = [f"{counted(len(playing), 'table')} playing"]
            if longest := max(waiting, key=lambda table: table.seconds_waited, default=None):
                tables.append(f"table {longest.number} {self.wait_words(longest)}")
            lines.append(" · ".join(tables))
        return lines

    def table_name(self, table: TableFacts) -> str:
        return f"Table {table.number}" if table.number else "Bye"

    def full_table_name(self, table: TableFacts) -> str:
        return f"Stage {table.stage}, {self.table_name(table).lower()}"

    def progress_words(self, table: TableFacts) -> str:
        facts = []
        if not table.done:
            facts.append(f"round {table.round}")
        elif table.number:
            facts.append(f"done after {counted(table.round, 'round')}")
        if table.time_ran_out:
            facts.append("time ran out")
        if table.corrected:
            facts.append("corrected")
        return ", ".join(facts)

    def wait_words(self, table: TableFacts) -> str:
        names = [self.entrants[member].name for member in table.awaited]
        return wait_words(names, table.seconds_waited) if self.has_host else ""

    def figure_words(self, table: TableFacts, seat: SeatFacts) -> str:
        """A player's score at a table, or that they are absent from it."""
        if seat.absent:
            return "absent"
        words = [str(seat.score)] if self.scoring.keeps_totals and table.number else []
        if not table.done and self.is_absent(self.entrants[seat.member]):
            words.append("(away)")
        return " ".join(words)
