"""Each player's machine keeps the rounds that they finished."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from unoflip_client.connection.session import News, Session
from unoflip_net.errors import UnoflipError
from unoflip_protocol.updates import RoundRecord, Said, TableUpdate

# One thread keeps the saves in order and off the event loop, and Python waits for it at exit.
_writer = ThreadPoolExecutor(1, thread_name_prefix="history")


def keep_rounds(session: Session) -> None:
    """Save the session's rounds as they end. A failure is one notice to its listeners."""
    session.listeners.append(_Keeper(session).on_news)


class _Keeper:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._warned = False

    def on_news(self, news: News) -> None:
        if isinstance(news, RoundRecord):
            self._save_soon(news, self._session.table)
        elif isinstance(news, TableUpdate) and news.standings and news.view.seat is not None:
            self._save_soon(None, news)  # a match that is ended early has no last record

    def _save_soon(self, finished: RoundRecord | None, table: TableUpdate | None) -> None:
        session = self._session
        game, member = session.target.game, session.member
        title = session.room.title if session.room else ""
        assert game is not None and member is not None

        def save() -> None:
            from unoflip_client.history.database import open_history

            with open_history() as history:
                if finished:
                    history.add_round(game, title, member, finished)
                if table:
                    history.note_scores(game, table)

        asyncio.wrap_future(_writer.submit(save)).add_done_callback(self._warn_of_failure)

    def _warn_of_failure(self, save: asyncio.Future[None]) -> None:
        try:
            save.result()
        except UnoflipError as error:
            if not self._warned:
                self._warned = True
                for listener in self._session.listeners:
                    listener(Said(None, f"This game is not being kept in your history. {error}"))
