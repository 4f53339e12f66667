"""The end of a match: the winner, the score sheet, and what stood out."""

from collections.abc import Callable

from unoflip_client.model.play import ending
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.animations import draw_confetti
from unoflip_client.screens.drawing.results.score_sheet import ScoreSheet
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.results.scores import Scores
from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, columns
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_net.engine.cards import Side
from unoflip_protocol.messages.requests import Ready

WIDEST = 140
LOWEST_CHART, HIGHEST_CHART = 3, 10  # rows


class Ending(GamePage):
    def __init__(self, game: GameContext, scores: Scores, dismiss: Callable[[], object]) -> None:
        super().__init__(game)
        self._scores = scores
        self._dismiss = dismiss
        self._hands_of: int | None = None  # the match whose last hands are on show instead
        self._rounds_back = 0  # how many rounds the sheet is scrolled back
        self._hidden = 0  # how many rounds don't fit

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
            keys.append(Key("r", "rematch", game.settled(self._rematch)))
        keys.append(Key("s", "result" if self._shows_hands else "last hands", self._switch))
        if self._shows_hands:
            return keys + self._scores.keys()
        if self._hidden:
            keys += arrows("left right", "rounds", self._scroll)
        return keys + game.replay_key() + game.common_keys()

    def draw(self, canvas: Canvas) -> None:
        if self._shows_hands:
            self._scores.draw(canvas)
            return
        game, table = self.game, self.game.table
        self.draw_header(canvas, right="RESULT")
        body = canvas.area(0, 1, canvas.width, canvas.height - 5)
        self._draw_result(body)
        game.log.draw(canvas.area(1, canvas.height - 4, canvas.width - 2, 2))
        bar = canvas.area(0, canvas.height - 2, canvas.width, 1)
        self.draw_prompt(bar, *self._scores.prompt(canvas.theme))
        if game.animated and table.view.winner is not None:
            draw_confetti(body, game.prompt_at)

    def _draw_result(self, body: Canvas) -> None:
        """Draw the headline, the chart, the sheet and the highlights.

        When rows are short, the border and the gaps go first, and then the highlights.
        """
        table, theme = self.game.table, body.theme
        sheet = ScoreSheet(table, min(body.width - 2, WIDEST))
        self._hidden = sheet.hidden
        self._scroll(0)
        chart = LOWEST_CHART if sheet.has_chart else 0
        spare = body.height - sheet.height - 2 - chart
        notes = ending.highlights(table)[: max(spare, 0)]
        spare -= len(notes)
        gap = 1 if notes and spare > 0 else 0
        border = 2 if spare >= 4 else 0  # the rows of the outline round the headline
        if sheet.has_chart:
            chart = min(chart + spare - gap - border, HIGHEST_CHART)
        height = 2 + border + chart + sheet.height + gap + len(notes)
        page = body.middle(body.width, height)
        headline = f"   {ending.headline(table)}   "
        banner = page.area(0, 0, page.width, 1 + border).middle(
            columns(headline) + 2, 1 + border, theme.accent
        )
        if border:
            banner.outline(DOUBLE)
        banner.centre(border // 2, headline)
        x = (page.width - sheet.width) // 2
        sheet.draw(page.area(x, 2 + border, sheet.width, chart + sheet.height), self._rounds_back)
        for y, note in enumerate(notes, height - len(notes)):
            page.centre(y, note, theme.key)
