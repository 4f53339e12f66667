"""Waiting for a visit to show something."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from unoflip_client.model.news import News
from unoflip_client.visit import Visit

FOLLOW_SECONDS = 3  # for an update that should follow at once


async def until(
    visit: Visit, holds: Callable[[], object], seconds: float | None = FOLLOW_SECONDS
) -> None:
    """Return when the condition holds, or the time is up."""
    heard = asyncio.Event()

    def wake(_: News) -> None:
        heard.set()

    visit.listeners.append(wake)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    heard.clear()
                    await heard.wait()
    finally:
        visit.listeners.remove(wake)
