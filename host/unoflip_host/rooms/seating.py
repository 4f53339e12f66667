"""Which table each member sits at or watches, and showing there what happens to them."""

from collections.abc import Iterator
from contextlib import contextmanager

from unoflip_host.model.members import Member
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.table import Table


class Seating:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._tables: dict[Member, Table] = {}  # a finished one stays, for its result

    def table_of(self, member: Member) -> Table | None:
        """The table that a member sees, whether they sit there or only watch."""
        return self._tables.get(member)

    def playing_at(self, member: Member) -> Table | None:
        """The table at which a member has a seat, if its match is still going on."""
        table = self._tables.get(member)
        if table and not table.over and member in table.seats:
            return table
        return None

    def look_at(self, member: Member, table: Table | None) -> None:
        """Put a member in this table's audience, or in none, and take them out of any other."""
        if before := self._tables.pop(member, None):
            del before.audience.members[member]
        if table:
            self._tables[member] = table
            table.audience.members[member] = None

    @contextmanager
    def showing(self, member: Member) -> Iterator[None]:
        """Wrap a change to a member in this, so that their table is shown what came of it."""
        before = (member.presence, member.ready)
        was_automatic = member.automatic
        yield
        table = self.playing_at(member)
        if table is None or (member.presence, member.ready) == before:
            return
        if member.automatic and not was_automatic:
            table.audience.say(
                f"The stand-in plays for {member.called}.", {member: "The stand-in plays for you."}
            )
        elif was_automatic and not member.automatic:
            table.turns.restart_clock(member)
        self._scheduler.try_run(table, table.refresh)

    def hand_to_stand_in(self, member: Member) -> None:
        with self.showing(member):
            member.hand_to_stand_in()
