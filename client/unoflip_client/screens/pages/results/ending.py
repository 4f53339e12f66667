"""The end of a match: the winner, the score sheet, and what stood out."""

from collections.abc import Callable
from functools import partial

from unoflip_client.model.play import ending
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import draw_confetti
from unoflip_client.screens.drawing.bands import Band, stacked
from unoflip_client.screens.drawing.results.score_sheet import ScoreSheet
from unoflip_client.screens.pages.compact import (
    Scroller,
    blank_band,
    bullets,
    centred_band,
    headline_band,
    indented,
    lines_band,
)
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.results.scores import Scores
from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, columns
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_net.engine.cards import Side
from unoflip_protocol.messages.requests import Ready

WIDEST = 140
LOWEST_CHART, HIGHEST_CHART = 3, 10  # rows
BORDER_ROWS = 2  # of the outline round the headline


class Ending(GamePage):
    def __init__(self, game: GameContext, scores: Scores, dismiss: Callable[[], object]) -> None:
        super().__init__(game)
        self._scores = scores
        self._dismiss = dismiss
        self._hands_of: int | None = None  # the match whose last hands are on show instead
        self._rounds_back = 0  # how many rounds the sheet is scrolled back
        self._hidden = 0  # how many rounds don't fit
        self._scroller = Scroller()
        self._match: int | None = None  # the one that is scrolled

    def side(self) -> Side:
        return self.game.table.view.side

    @property
    def _shows_hands(self) -> bool:
        return self._hands_of == self.game.table.table

    def _switch(self) -> None:
        self._hands_of = None if self._shows_hands else self.game.table.table

    def _scroll(self, step: int) -> None:
        self._rounds_back = min(max(self._rounds_back - step, 0), self._hidden)

    def _rematch(self) -> None:
        self.game.send(Ready())
        self._dismiss()

    def keys(self) -> list[Key]:
        game = self.game
        back = "standings" if game.room.kind == "tournament" else "lobby"
        keys = [Key("enter escape", back, game.settled(self._dismiss))]
        if readiness.occasion(game.situation):
            is_asked = bool(readiness.rematch_askers(game.situation))
            keys.append(Key("r", "rematch", game.settled(self._rematch), urgent=is_asked))
        keys.append(Key("s", "result" if self._shows_hands else "last hands", self._switch))
        if self._shows_hands:
            return keys + self._scores.keys()
        if self._hidden:
            keys += arrows("left right", "rounds", self._scroll, has_buttons=True)
        return keys + self._scroller.keys() + game.replay_key() + game.common_keys()

    def in_brief(self) -> str:
        wish = readiness.rematch_text(readiness.rematch_askers(self.game.situation))
        return f"{ending.headline(self.game.table)} {wish}".rstrip()

    def draw(self, canvas: Canvas) -> None:
        if self._shows_hands:
            self._scores.draw(canvas)
            return
        game, table = self.game, self.game.table
        self.draw_header(canvas, right="RESULT")
        body = self._scores.draw_surroundings(canvas)
        if self._match != table.table:
            self._match = table.table
            self._rounds_back = 0
            self._scroller.reset()
        self._scroller.draw(body, partial(self._result, body), centred=True)
        if game.animated and table.view.winner is not None:
            draw_confetti(body, game.prompted.time)

    def _result(self, body: Canvas, width: int) -> Band:
        """The headline, the chart, the sheet and the highlights.

        When rows are short, the border and the gaps go first. Then a large page drops highlights,
        and a compact one drops the chart and scrolls.
        """
        table, is_compact = self.game.table, body.frame.is_compact
        sheet = ScoreSheet(table, min(width - 2, WIDEST))
        words = ending.headline(table)
        headline = headline_band(words, width)
        notes = [_highlight(note, body, width) for note in ending.highlights(table)]
        chart = LOWEST_CHART if sheet.has_chart else 0
        spare = body.height - headline.rows - sheet.height - chart - 1
        if not is_compact:
            notes = notes[: max(spare, 0)]
        spare -= sum(note.rows for note in notes)
        if is_compact and spare < 0:
            spare += chart
            chart = 0
        gap_above = 1 if spare >= 0 or not is_compact else 0
        gap_below = 1 if notes and spare > 0 else 0
        if spare >= 2 * BORDER_ROWS and headline.rows == 1:
            headline = Band(1 + BORDER_ROWS, partial(_draw_framed, words))
            spare -= BORDER_ROWS
        if chart:
            margins = 2 if is_compact and spare > 2 else 0  # rows, above and below it all
            chart = min(chart + spare - gap_below - margins, HIGHEST_CHART)

        def draw_sheet(canvas: Canvas) -> None:
            self._hidden = sheet.hidden
            self._scroll(0)
            sheet.draw(canvas.middle(sheet.width, canvas.height), self._rounds_back)

        figures = Band(max(chart, 0) + sheet.height, draw_sheet)
        return stacked([headline, blank_band(gap_above), figures, blank_band(gap_below), *notes])


def _highlight(sentence: str, body: Canvas, width: int) -> Band:
    """A highlight. Where most take several rows, a bullet tells one from the next."""
    if body.frame.is_narrow:
        return indented(lines_band(bullets([sentence], width - 2, body.theme, body.theme.key)))
    return centred_band(sentence, width, body.theme.key)


def _draw_framed(headline: str, canvas: Canvas) -> None:
    banner = canvas.middle(columns(headline) + 8, canvas.height, canvas.theme.accent)
    banner.outline(DOUBLE)
    banner.centre(1, headline)
