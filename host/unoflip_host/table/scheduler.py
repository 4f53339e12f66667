"""A room's running tables: whose step is next, and keeping one's failure from the rest."""

import heapq
import logging
from collections.abc import Callable, Iterator
from itertools import count

from unoflip_host.model.clock import GameClock
from unoflip_host.model.refusal import Refusal
from unoflip_host.table.table import Table

MAX_FAILURES = 3

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, clock: GameClock) -> None:
        self._clock = clock
        self._running: dict[int, Table] = {}
        # A table's entry may be early, which is harmless, but never late.
        self._queue: list[tuple[float, int, int]] = []
        self._due: dict[int, float] = {}
        self._order = count()
        self._failures: dict[int, int] = {}

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._running.values()))

    def __len__(self) -> int:
        return len(self._running)

    def get(self, table_id: int) -> Table | None:
        return self._running.get(table_id)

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
        """On the game's clock."""
        return self._queue[0][0] if self._queue else None

    def run(self, table: Table, work: Callable[[], None]) -> None:
        """Do something at a table, and queue its next step."""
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
        """As `run`, for work that nobody asked for and so has nobody to refuse."""
        try:
            self.run(table, work)
        except Refusal:
            return

    def step(self) -> None:
        """Take the earliest step, which is due. One at a time, so that no table starves."""
        when, _, table_id = heapq.heappop(self._queue)
        if self._due.get(table_id) != when:
            return
        del self._due[table_id]
        self._clock.now = max(self._clock.now, when)  # timers can be a hair early
        table = self._running[table_id]

        def work() -> None:
            step = table.next_step()
            if step and step[0] <= self._clock.now:
                step[1]()

        self.try_run(table, work)

    def _enqueue(self, table: Table) -> None:
        if step := table.next_step():
            when, table_id = max(step[0], self._clock.now), table.saved.id
            if when < self._due.get(table_id, when + 1):
                self._due[table_id] = when
                heapq.heappush(self._queue, (when, next(self._order), table_id))

    def _recover(self, table: Table) -> None:
        """Rebuild it from its saved moves; if it keeps failing, end it on the scores so far."""
        if self.get(table.saved.id) is None:
            return
        failures = self._failures[table.saved.id] = self._failures.get(table.saved.id, 0) + 1
        if failures < MAX_FAILURES:
            self.try_run(table, table.turns.rebuild)
        else:
            table.audience.say("This table keeps failing, so it ends on the scores so far.")
            table.abandon()
