"""The bars across the top of a game's screens: questions, trouble, news and announcements."""

from typing import NamedTuple

from unoflip_client.model.room.invitations import missing_text
from unoflip_client.model.room.offers import Offer, absence_text
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.toolkit.canvas import Canvas, fit, wrap

ANNOUNCEMENT_SECONDS = 15
NEWS_SECONDS = 10
NEWS_ROWS = 4


class _Message(NamedTuple):
    text: str = ""
    until: float = 0.0


class Banners:
    def __init__(self, game: GameContext) -> None:
        self._game = game
        self._announcement = _Message()
        self._news = _Message()

    def announce(self, text: str) -> None:
        """Show the organiser's words for a while."""
        self._announcement = _Message(text, self._game.shell.clock.time() + ANNOUNCEMENT_SECONDS)

    def add_news(self, text: str) -> None:
        """Keep something in view for a while, after any news that is still showing."""
        now = self._game.shell.clock.time()
        if now < self._news.until:
            text = f"{self._news.text} {text}"
        self._news = _Message(text, now + NEWS_SECONDS)

    def clear_news(self) -> None:
        self._news = _Message()

    def draw_missing_guests(self, canvas: Canvas) -> int:
        """Say who is missing: at the top in a pause, or else in the last rows.

        Returns the first row that is still free at the top.
        """
        text = missing_text(self._game.situation)
        if not text:
            return 0
        rows = wrap(text, canvas.width - 2)
        if self._game.room.paused:
            return canvas.banner(0, rows, canvas.theme.accent)
        canvas.banner(canvas.height - len(rows), rows, canvas.theme.paper, canvas.theme.warning)
        return 0

    def draw_offer(self, canvas: Canvas, y: int, offer: Offer, *, y_is_yellow: bool) -> None:
        how_to_answer = offer.how_to_answer.screen
        if y_is_yellow:
            how_to_answer = f"Name your colour first. {how_to_answer}"
        for paragraph in offer.paragraphs(how_to_answer):
            y = canvas.banner(y, wrap(paragraph, canvas.width - 2), canvas.theme.alert)

    def draw_message(self, canvas: Canvas, y: int, *, over_table: bool) -> None:
        """Draw the most pressing of a lost host, the news and an announcement."""
        theme, now, width = canvas.theme, canvas.frame.now, canvas.width - 2
        if trouble := absence_text(self._game.situation):
            canvas.banner(y, wrap(trouble, width), theme.alert)
        elif now < self._news.until:
            canvas.frame.expire_in(self._news.until - now)
            rows = wrap(self._news.text, width)
            if len(rows) > NEWS_ROWS:
                rows = (*rows[: NEWS_ROWS - 1], "… Press l for the rest.")
            canvas.banner(y, rows, theme.panel, "bold")
        elif now < self._announcement.until:
            canvas.frame.expire_in(self._announcement.until - now)
            text = self._announcement.text
            if over_table:  # more than a row would hide a seat
                text = fit(text, width)
            canvas.banner(y, wrap(text, width), theme.accent)
