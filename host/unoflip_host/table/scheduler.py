"""A room's running tables: whose step is next, and keeping one's failure from the rest."""

import heapq
import logging
from collections.abc import Callable, Iterator
from itertools import count

from unoflip_host.model.clock import GameClock
from unoflip_host.model.refusal import Refusal
from unoflip_host.table.table import Table

MAX_FAILURES = 3  # a table that fails this often is ended

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, clock: GameClock) -> None:
        self._clock = clock
        self._running: dict[int, Table] = {}
        # A heap of (time, order of arrival, table id). A table's entry may be early, which is
        # harmless, but never late.
        self._queue: list[tuple[float, int, int]] = []
        self._due: dict[int, float] = {}  # by table id: the time of its one entry that counts
        self._order = count()
        self._failures: dict[int, int] = {}

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._running.values()))

    def __len__(self) -> int:
        return len(self._running)

    def get(self, table_id: int) -> Table | None:
        return self._running.get(table_id)

    def first(self) -> Table | None:
        """The first table that is running, which at a single table is the only one."""
        return next(iter(self._running.values()), None)

    def add(self, table: Table) -> None:
        self._running[table.saved.id] = table
        self._enqueue(table)

    def remove(self, table: Table) -> None:
        for index in (self._running, self._due, self._failures):
            index.pop(table.saved.id, None)
        if not self._running:
            self._queue.clear()

    @property
    def deadline(self) -> float | None:
        """When the next step of any table is due, on the game's clock."""
        return self._queue[0][0] if self._queue else None

    def run(self, table: Table, work: Callable[[], None]) -> None:
        """Do something at a table, and queue its next step. A fault there becomes a Refusal."""
        try:
            work()
            self._enqueue(table)
        except Refusal:
            raise
        except Exception:
            log.exception("Table %d failed", table.saved.number)
            self._recover(table)
            raise Refusal("failed", "The table had a fault: try again.") from None

    def try_run(self, table: Table, work: Callable[[], None]) -> None:
        """Like `run`, but for work that nobody asked for, so that a fault is only logged."""
        try:
            self.run(table, work)
        except Refusal:
            return

    def refresh_all(self) -> None:
        """Make every table send its update afresh."""
        for table in self:
            self.try_run(table, table.refresh)

    def step(self) -> None:
        """Take the earliest step, which must be due. Taking only one lets no table starve."""
        when, _, table_id = heapq.heappop(self._queue)
        if self._due.get(table_id) != when:
            return  # an earlier entry has replaced this one, or the table has gone
        del self._due[table_id]
        self._clock.now = max(self._clock.now, when)  # timers can be a hair early
        table = self._running[table_id]

        def work() -> None:
            step = table.next_step()
            if step and step.at <= self._clock.now:
                step.take()

        self.try_run(table, work)

    def _enqueue(self, table: Table) -> None:
        step = table.next_step()
        if step is None:
            return
        table_id = table.saved.id
        when = max(step.at, self._clock.now)
        if table_id not in self._due or when < self._due[table_id]:
            self._due[table_id] = when
            heapq.heappush(self._queue, (when, next(self._order), table_id))

    def _recover(self, table: Table) -> None:
        """Rebuild a failed table from its moves. If it keeps failing, end its match instead."""
        if self.get(table.saved.id) is None:
            return
        failures = self._failures.get(table.saved.id, 0) + 1
        self._failures[table.saved.id] = failures
        if failures < MAX_FAILURES:
            self.try_run(table, table.turns.rebuild)
        else:
            table.audience.say("This table keeps failing, so it ends on the scores so far.")
            table.abandon()
