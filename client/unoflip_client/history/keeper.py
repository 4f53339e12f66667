"""Saves a game's rounds as they end."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from unoflip_client.model.news import CopiesCompared, News, NotSaved
from unoflip_client.model.situation import Situation
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.updates import RoundRecord, TableUpdate

if TYPE_CHECKING:
    from unoflip_client.history.database import History

# One thread keeps the saves in order and off the event loop, and Python waits for it at exit.
_writer = ThreadPoolExecutor(1, thread_name_prefix="history")


class RoundKeeper:
    """Listens to a game's news, and writes each finished round to the history."""

    def __init__(
        self,
        situation: Situation,
        open_history: Callable[[], AbstractContextManager["History"]],
        warn: Callable[[NotSaved], None],
    ) -> None:
        self._situation = situation
        self._open_history = open_history
        self._warn = warn
        self._warned = False
        self._course: Course | None = None
        self._last_save: asyncio.Future[None] | None = None

    def on_news(self, news: News) -> None:
        if isinstance(news, CopiesCompared) and news.course:
            self._course = news.course
        elif isinstance(news, RoundRecord):
            self._save_soon(news, self._situation.table)
        elif isinstance(news, TableUpdate) and news.standings and news.view.seat is not None:
            self._save_soon(None, news)  # a match that is ended early has no last record

    async def finish(self) -> None:
        """Wait for the last round's save, so that its failure is told too."""
        if self._last_save:
            await asyncio.wait([self._last_save])

    def _save_soon(self, finished: RoundRecord | None, table: TableUpdate | None) -> None:
        situation = self._situation
        game = situation.game
        member = situation.member
        title = situation.room.title if situation.room else ""
        course = finished.course if finished else self._course
        assert game is not None and member is not None

        def save() -> None:
            with self._open_history() as history:
                if finished:
                    history.add_round(game, title, member, finished)
                if table:
                    history.note_scores(game, table, course)

        self._last_save = asyncio.wrap_future(_writer.submit(save))
        self._last_save.add_done_callback(self._warn_of_failure)

    def _warn_of_failure(self, save: asyncio.Future[None]) -> None:
        try:
            save.result()
        except UnoflipError as error:
            if not self._warned:
                self._warned = True
                self._warn(NotSaved(f"This game is not being kept in your history. {error}"))
