"""What both layouts give, and the middle of the table, which they arrange alike."""

from dataclasses import dataclass
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import Canvas, Frame

CAPTION_WIDTH = 10  # of what stands under the draw pile and beside the discards
NOTES_ROWS = 7
RIM_FROM, CARDS_FROM = 7, 5  # rows of a felt that has a rim, and of one that has whole cards


class Reserved(NamedTuple):
    """The rows that the table must leave to others."""

    band: int = 0
    lesson: int = 0  # kept for the coach even while it is silent, so that the table stays put
    banners: int = 0  # at the top, over the header


class PileSizes(NamedTuple):
    draw_pile: tuple[int, int]
    discard: tuple[int, int]
    spread: int  # columns of the discards under the top one

    @property
    def width(self) -> int:
        """The least width of the piles and their captions, with a column of felt on each side."""
        return self.draw_pile[0] + self.spread + self.discard[0] + CAPTION_WIDTH + 4


class Piles(NamedTuple):
    draw_pile: Canvas
    under_discard: Canvas  # the whole pile, of which `discard` is the top card
    discard: Canvas
    notes: Canvas


@dataclass
class Places:
    """Where things are, for the caller's own drawing, clicks and animations."""

    felt: Canvas
    piles: Piles
    plates: dict[int, Canvas]
    log: Canvas
    band: Canvas  # above the prompt, for whatever needs more than a line
    prompt: Canvas
    hand: Canvas
    hint: Canvas


def prompt_rows(frame: Frame) -> int:
    return 2 if frame.is_narrow else 1


def place_piles(felt: Canvas, sizes: PileSizes) -> Piles:
    width, height = sizes.discard
    gap = 1 + (felt.width - 2 - sizes.width) // 4
    y = (felt.height - height) // 2
    draw_pile = felt.area(1 + gap, y, *sizes.draw_pile)
    x = 1 + gap + draw_pile.width + gap
    tilt = 1 if y > 1 else 0  # the rows by which the lower discards stick out
    rows = min(NOTES_ROWS, height)
    return Piles(
        draw_pile,
        felt.area(x, y - tilt, sizes.spread + width, height + 2 * tilt),
        felt.area(x + sizes.spread, y, width, height),
        felt.area(x + sizes.spread + width + gap, (felt.height - rows) // 2, CAPTION_WIDTH, rows),
    )
