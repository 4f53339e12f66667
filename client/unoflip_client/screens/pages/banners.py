"""The bars across the top of a game's screens: questions, trouble, news and announcements."""

from typing import NamedTuple

from unoflip_client.model.room import readiness
from unoflip_client.model.room.invitations import missing_text
from unoflip_client.model.room.offers import Offer, absence_text
from unoflip_client.model.sentences import Wording
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.toolkit.canvas import Canvas, fit, wrap

ANNOUNCEMENT_SECONDS = 15
NEWS_SECONDS = 10
NEWS_ROWS = 4


class _Message(NamedTuple):
    text: str = ""
    until: float = 0.0


class Row(NamedTuple):
    text: str
    paper: str


class Banners:
    def __init__(self, game: GameContext) -> None:
        self._game = game
        self._announcement = _Message()
        self._news = _Message()
        self._news_id = object()

    def announce(self, text: str) -> None:
        """Show the organiser's words for a while."""
        self._announcement = _Message(text, self._game.shell.clock.time() + ANNOUNCEMENT_SECONDS)

    def add_news(self, text: str) -> object:
        """Keep something in view for a while, after any news that is still showing.

        Returns what `news_on_show` gives for as long as it is there.
        """
        now = self._game.shell.clock.time()
        if now < self._news.until:
            text = f"{self._news.text} {text}"
        else:
            self._news_id = object()
        self._news = _Message(text, now + NEWS_SECONDS)
        return self._news_id

    @property
    def news_on_show(self) -> object:
        game = self._game
        is_covered = game.client.moving.offer or absence_text(game.situation)
        if is_covered or game.shell.clock.time() >= self._news.until:
            return None
        return self._news_id

    def clear_news(self) -> None:
        self._news = _Message()

    def missing_guests(self, canvas: Canvas, *, at_top: bool) -> list[Row]:
        """Who is missing. In a pause that stands at the top, and otherwise in the last rows."""
        theme, text = canvas.theme, missing_text(self._game.situation)
        if not text or at_top != (self._game.room.paused is not None or canvas.frame.is_compact):
            return []
        style = theme.accent if self._game.room.paused else f"{theme.paper} {theme.warning}"
        return _rows(canvas, text, style)

    def holdup(self, canvas: Canvas, *, at_top: bool) -> list[Row]:
        """How to end a long wait. It takes the hint's row, unless the window is narrow."""
        holdup, theme = readiness.holdup(self._game.situation), canvas.theme
        if holdup is None or at_top != canvas.frame.is_narrow:
            return []
        return _rows(canvas, self._for_controls(holdup), f"{theme.paper} {theme.warning}")

    def offer(self, canvas: Canvas, offer: Offer, *, y_is_yellow: bool) -> list[Row]:
        how_to_answer = self._for_controls(offer.how_to_answer)
        if y_is_yellow and canvas.frame.controls != "touch":
            how_to_answer = f"Name your colour first. {how_to_answer}"
        return _rows(canvas, "\n".join(offer.paragraphs(how_to_answer)), canvas.theme.alert)

    def message(self, canvas: Canvas, *, over_table: bool) -> list[Row]:
        """The most pressing of trouble, news and an announcement."""
        theme, now = canvas.theme, canvas.frame.now
        if trouble := absence_text(self._game.situation):
            return _rows(canvas, trouble, theme.alert)
        if now < self._news.until:
            canvas.frame.expire_in(self._news.until - now)
            rows = _rows(canvas, self._news.text, f"{theme.panel} bold")
            if len(rows) > NEWS_ROWS:
                rest = self._game.shell.keys_or_touch(
                    "… Press l for the rest.", "… The log has the rest."
                )
                rows[NEWS_ROWS - 1 :] = [Row(rest, rows[0].paper)]
            return rows
        if now < self._announcement.until:
            canvas.frame.expire_in(self._announcement.until - now)
            text = self._announcement.text
            if over_table and not canvas.frame.is_compact:  # more than a row would hide a seat
                text = fit(text, canvas.width - 2)
            return _rows(canvas, text, theme.accent)
        return []

    def _for_controls(self, wording: Wording) -> str:
        return self._game.shell.keys_or_touch(wording.screen, wording.touch or wording.screen)


def _rows(canvas: Canvas, text: str, paper: str) -> list[Row]:
    return [Row(line, paper) for line in wrap(text, canvas.width - 2)]


def draw_rows(canvas: Canvas, y: int, rows: list[Row]) -> None:
    for row in rows:
        y = canvas.banner(y, [row.text], row.paper)
