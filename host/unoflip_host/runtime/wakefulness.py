"""Keeping the hosting machine from going to sleep by itself."""

import asyncio
import logging
import threading
from collections.abc import Callable

POLL_SECONDS = 2

log = logging.getLogger(__name__)


async def stay_awake_while(is_needed: Callable[[], bool]) -> None:
    """Keep the machine awake whenever that is needed, until cancelled or found impossible."""
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if not is_needed():
            continue
        release = threading.Event()
        holding = asyncio.ensure_future(asyncio.to_thread(_hold, release))
        try:
            while is_needed() and not holding.done():
                await asyncio.wait([holding], timeout=POLL_SECONDS)
        finally:
            release.set()
        if not await holding:
            log.info("Can't keep this machine awake: see that it doesn't go to sleep by itself")
            return


def _hold(release: threading.Event) -> bool:
    """Keep the machine awake until `release` is set. Returns False at once if it can't.

    This has a thread to itself, because wakepy must begin and end in one, and may be slow.
    """
    from wakepy import keep

    with keep.running(on_fail="pass") as mode:
        if not mode.active:
            return False
        release.wait()
    return True
