"""The lesson's last step: the real scores, with the coach where the next round would be offered."""

from unoflip_client.screens.drawing.bands import coach_band
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.toolkit.canvas import Canvas
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page
from unoflip_net.engine.cards import Side

COVERED_ROWS = 4  # of the scores: their log, prompt and hint


class LessonEnd(GamePage):
    def __init__(self, game: GameContext, scores: Page) -> None:
        super().__init__(game)
        self._scores = scores

    def side(self) -> Side:
        return self._scores.side()

    def keys(self) -> list[Key]:
        finish = self.game.settled(lambda: self.game.menu.quit(close_host=False))
        return [
            Key("enter space", "finish", finish),
            *self.game.replay_key(),
            *self.game.common_keys(),
        ]

    def draw(self, canvas: Canvas) -> None:
        lesson, width = self.game.client.lesson, canvas.width
        coaching = lesson.coaching if lesson else None
        assert coaching is not None
        band = coach_band(coaching.heading, coaching.text, canvas)
        top = canvas.height - band.rows - 2
        self._scores.draw(canvas.area(0, 0, width, top + COVERED_ROWS))
        band.draw(canvas.area(0, top, width, band.rows))
        prompt = canvas.area(0, top + band.rows, width, 1)
        self.draw_prompt(prompt, "Press Enter to finish the lesson.", canvas.theme.accent)
