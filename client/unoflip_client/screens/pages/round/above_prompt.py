"""What stands above the prompt of a round: a challenge, the coach, a hint, and tiles."""

from dataclasses import dataclass
from typing import NamedTuple

from unoflip_client.model.learning.hints import Hint
from unoflip_client.screens.drawing.bands import (
    Band,
    coach_band,
    sentence_band,
    stacked,
    usual_coach_rows,
)
from unoflip_client.screens.drawing.challenge import Showdown
from unoflip_client.screens.drawing.layout import compact, large
from unoflip_client.screens.drawing.layout.places import Reserved
from unoflip_client.screens.drawing.tiles import Tile, slim_tiles_band, tiles_band
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.toolkit.canvas import Canvas

LESSON_TILE_ROWS = 3


class Arrangement(NamedTuple):
    band: Band
    reserved: Reserved
    is_compact: bool


@dataclass
class AbovePrompt:
    game: GameContext
    showdown: Showdown | None
    hint: Hint | None
    tiles: list[Tile]
    selected_tile: int

    def arrange(self, canvas: Canvas, banner_rows: int) -> Arrangement:
        """Choose the band and the layout. The lesson takes the compact one, to cover nothing."""
        lesson_rows = usual_coach_rows(canvas) if self.game.client.lesson else 0
        reserved = Reserved(0, lesson_rows, banner_rows)
        if not canvas.frame.is_compact:
            band = self._large_band(canvas)
            with_band = reserved._replace(band=band.rows)
            if not lesson_rows or large.leaves_room(canvas, self.game.table, with_band):
                return Arrangement(band, with_band, is_compact=False)
        band = self._slim_band(canvas, compact.rows_to_spare(canvas, self.game.table, reserved))
        return Arrangement(band, reserved._replace(band=band.rows), is_compact=True)

    def _coach(self, canvas: Canvas) -> list[Band]:
        lesson = self.game.client.lesson
        if lesson and (coaching := lesson.coaching):
            return [coach_band(coaching.heading, coaching.text, canvas)]
        return []

    def _large_band(self, canvas: Canvas) -> Band:
        if self.showdown:
            return self.showdown.band(canvas, animated=self.game.animated)
        width, bands = large.table_width(canvas), self._coach(canvas)
        if self.hint:
            bands.append(sentence_band(self.hint.text, width))
        if self.tiles:
            bands.append(tiles_band(self.tiles, self.selected_tile, width))
        return stacked(bands)

    def _slim_band(self, canvas: Canvas, most_rows: int) -> Band:
        if self.showdown:
            return self.showdown.slim_band(canvas, most_rows)
        bands = self._coach(canvas)
        if self.hint:  # it takes the coach's place
            bands = [sentence_band(self.hint.text, canvas.width)]
        if self.tiles:
            rows_left = most_rows - stacked(bands).rows
            if self.game.client.lesson:  # the table is what the coach talks about
                rows_left = min(rows_left, LESSON_TILE_ROWS)
            bands.append(slim_tiles_band(self.tiles, self.selected_tile, canvas.width, rows_left))
        return stacked(bands)
