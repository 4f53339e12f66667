"""The table in a small window: the seats in a list, in the order of play, then the piles.

The parts come in several sizes, and the window gets the roomiest that fit. In a short, wide window
the piles stand beside the seats.
"""

from typing import NamedTuple

from unoflip_client.screens.drawing.cards import LARGE, SMALL
from unoflip_client.screens.drawing.layout.places import (
    CAPTION_WIDTH,
    CARDS_FROM,
    RIM_FROM,
    Piles,
    PileSizes,
    Places,
    Reserved,
    place_piles,
    prompt_rows,
)
from unoflip_client.screens.toolkit.canvas import Canvas, groups_of
from unoflip_protocol.messages.updates import TableUpdate

BESIDE_FROM = 70  # columns
FELT_WIDTH = 40  # beside the seats


class Plate(NamedTuple):
    rows: int
    narrowest: int  # columns


_FAN, _BAR = Plate(5, 30), Plate(1, 19)
_SHORT_BAR, _SHORTEST_BAR = Plate(1, 12), Plate(1, 9)
# From the roomiest. A plate of two rows has the backs as chips, and one of one row is only a bar.
_PLATES = (_FAN, Plate(2, 38), Plate(1, 38), Plate(2, 19), _BAR, _SHORT_BAR, _SHORTEST_BAR)


class Scale(NamedTuple):
    """The rows of a table's parts."""

    felt: int
    hand: int
    log: int  # at least
    plainest: Plate  # the seats get the roomiest plate that fits, down to this one


_SCALES = (
    Scale(11, 8, 4, _FAN),
    Scale(9, 8, 2, _FAN),
    Scale(9, 6, 2, _BAR),
    Scale(7, 6, 1, _BAR),
    Scale(5, 6, 0, _BAR),
    Scale(3, 6, 0, _SHORT_BAR),
    Scale(3, 2, 0, _SHORT_BAR),
    Scale(2, 2, 0, _SHORTEST_BAR),
)


class _Plan:
    """How the table's rows are divided at one scale, with one size of plate."""

    def __init__(self, width: int, update: TableUpdate, scale: Scale, plate: Plate) -> None:
        self.scale, self.plate = scale, plate
        self.near = update.view.seat or 0
        count, is_seated = len(update.players), update.view.seat is not None
        self.seats = [(self.near + step) % count for step in range(1, count)]
        if scale.felt < RIM_FROM and not is_seated:  # there is no rim for the nearest seat
            self.seats.insert(0, self.near)
        self.is_beside = width >= BESIDE_FROM
        self.seats_width = width - FELT_WIDTH - 1 if self.is_beside else width
        most_across = max((self.seats_width + 1) // (plate.narrowest + 1), 1)
        lines = groups_of(len(self.seats), most_across)
        self.across = groups_of(len(self.seats), lines)
        self.seat_rows = lines * plate.rows
        if self.is_beside:
            self.top_rows = max(self.seat_rows, scale.felt)
        else:
            self.top_rows = self.seat_rows + scale.felt
        self.hand_rows = scale.hand if is_seated else 0

    @property
    def rows(self) -> int:
        return self.top_rows + self.hand_rows


def rows_to_spare(canvas: Canvas, update: TableUpdate, reserved: Reserved) -> int:
    """The most rows that a band can have without covering anything."""
    tightest = _plans(canvas.width, update, reserved)[-1]
    return _free_rows(canvas, reserved) - tightest.rows


def lay_out(canvas: Canvas, update: TableUpdate, reserved: Reserved) -> Places:
    width, band = canvas.width, reserved.band
    free = _free_rows(canvas, reserved)
    plans = _plans(width, update, reserved)
    fitting = (p for p in plans if p.rows + max(p.scale.log, band, reserved.lesson) <= free)
    plan = next(fitting, plans[-1])
    top = max(reserved.banners, 1)
    main = canvas.area(0, top, width, free - plan.hand_rows)
    if plan.is_beside:
        felt = main.area(width - FELT_WIDTH, 0, FELT_WIDTH, plan.scale.felt)
    else:
        felt = main.area(0, plan.seat_rows, width, plan.scale.felt)
    felt.paper = canvas.theme.felt
    prompt = canvas.area(0, top + main.height, width, prompt_rows(canvas.frame))
    return Places(
        felt=felt,
        piles=_place_piles(felt),
        plates=_place_plates(main, felt, plan),
        log=main.area(1, plan.top_rows, width - 2, main.height - plan.top_rows - band),
        band=main.area(0, main.height - band, width, band),
        prompt=prompt,
        hand=canvas.area(0, top + main.height + prompt.height, width, plan.hand_rows),
        hint=canvas.area(0, canvas.height - 1, width, 1),
    )


def _free_rows(canvas: Canvas, reserved: Reserved) -> int:
    """The rows besides the header, the prompt and the hint."""
    return canvas.height - max(reserved.banners, 1) - prompt_rows(canvas.frame) - 1


def _plans(width: int, update: TableUpdate, reserved: Reserved) -> list[_Plan]:
    """Every way to lay the table out, from the roomiest. The lesson always shows the backs."""
    plans = []
    for scale in _SCALES:
        for plate in _PLATES[: _PLATES.index(scale.plainest) + 1]:
            if plate.rows > 1 or not reserved.lesson:
                plans.append(_Plan(width, update, scale, plate))
    return plans


def _place_plates(main: Canvas, felt: Canvas, plan: _Plan) -> dict[int, Canvas]:
    """The area of each seat. Without a rim, the viewer's has no rows: their hand says it all."""
    rim_rows = 1 if felt.height >= RIM_FROM else 0
    plates = {plan.near: felt.area(1, felt.height - 1, felt.width - 2, rim_rows)}
    pitch = (plan.seats_width + 1) // plan.across
    for place, seat in enumerate(plan.seats):
        line, column = divmod(place, plan.across)
        plates[seat] = main.area(column * pitch, line * plan.plate.rows, pitch - 1, plan.plate.rows)
    return plates


def _place_piles(felt: Canvas) -> Piles:
    if felt.height >= CARDS_FROM:
        size = LARGE if felt.height >= LARGE[1] + 2 else SMALL
        return place_piles(felt, PileSizes(SMALL, size, 2))
    draw_pile = felt.area(0, 0, SMALL[0], felt.height)
    notes = felt.area(felt.width - CAPTION_WIDTH, 0, CAPTION_WIDTH, felt.height)
    between = felt.width - draw_pile.width - notes.width - 2
    discard = felt.area(draw_pile.width + 1, 0, between, felt.height)
    return Piles(draw_pile, discard, discard, notes)
