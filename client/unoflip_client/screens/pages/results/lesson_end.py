"""The lesson's last step: the real scores, with the coach where the next round would be offered."""

from unoflip_client.screens.drawing.bands import coach_band
from unoflip_client.screens.pages.compact import SheetPage
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.results.scores import Scores
from unoflip_client.screens.toolkit.canvas import Canvas
from unoflip_client.screens.toolkit.keys import Key
from unoflip_net.engine.cards import Side

PROMPT = "Press Enter to finish the lesson."


class LessonEnd(SheetPage):
    def __init__(self, game: GameContext, scores: Scores) -> None:
        super().__init__(game)
        self._scores = scores

    def side(self) -> Side:
        return self._scores.side()

    def keys(self) -> list[Key]:
        finish = self.game.settled(lambda: self.game.menu.quit(close_host=False))
        return [
            Key("enter space", "finish", finish),
            *self._scores.scroll_keys(),
            *self.game.replay_key(),
            *self.game.common_keys(),
        ]

    def in_brief(self) -> str:
        return PROMPT

    def draw(self, canvas: Canvas) -> None:
        lesson = self.game.client.lesson
        coaching = lesson.coaching if lesson else None
        assert coaching is not None
        self._scores.draw_title(canvas)
        body = self.draw_whole_prompt(canvas, PROMPT, canvas.theme.accent)
        band = coach_band(coaching.heading, coaching.text, canvas)
        top = body.height - band.rows
        band.draw(body.area(0, top, body.width, band.rows))
        self._scores.draw_sheet(body.area(0, 0, body.width, top))
