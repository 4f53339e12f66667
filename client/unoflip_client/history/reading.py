"""Getting the history's overview for a front end, with the progress of any long count."""

import asyncio
import threading
from collections.abc import Callable
from pathlib import Path

from unoflip_client.history.database import open_history
from unoflip_client.history.overview import Overview

LONG_COUNT = 200  # sittings; fewer are counted in a moment, with nothing said
PERCENT_STEP = 10  # between two reports

Report = Callable[[str], object]  # is given a sentence about the progress


class _Stopped(Exception):
    """Nobody waits for the overview any more."""


def read_overview(home: Path, report: Report, stop: threading.Event | None = None) -> Overview:
    """The overview of the history in this folder. Raises UnoflipError."""
    reported = None

    def on_progress(done: int, total: int) -> None:
        nonlocal reported
        if stop and stop.is_set():
            raise _Stopped
        percent = 100 * done // total // PERCENT_STEP * PERCENT_STEP
        if total > LONG_COUNT and percent != reported:
            reported = percent
            report(f"Bringing your history up to date: {percent}% done.")

    with open_history(home, only_look=True) as history:
        if overview := history.totals.kept_overview():
            return overview
        if not history.totals.are_worth_keeping:
            return history.totals.new_overview(on_progress)
    with open_history(home, only_look=True, keep_totals=True) as history:
        return history.totals.new_overview(on_progress)


async def read_overview_in_background(home: Path, report: Report) -> Overview:
    """Like `read_overview`, but the event loop goes on, and cancelling this stops the count."""
    loop = asyncio.get_running_loop()
    stop = threading.Event()

    def report_unless_stopped(sentence: str) -> None:
        if not stop.is_set():
            report(sentence)

    def report_from_thread(sentence: str) -> None:
        loop.call_soon_threadsafe(report_unless_stopped, sentence)

    try:
        return await asyncio.to_thread(read_overview, home, report_from_thread, stop)
    finally:
        stop.set()
