"""Where everything goes at the table, which grows with the window."""

from dataclasses import dataclass
from typing import NamedTuple

from unoflip_client.screens.drawing.cards import HUGE, LARGE, SMALL
from unoflip_client.screens.toolkit.canvas import Box, Canvas
from unoflip_protocol.messages.updates import TableUpdate

SIDE_LOG_FROM = 140  # columns
SHORTEST_LOG = 2
WIDEST_RING = 180
WIDER_THAN_FELT = 16  # columns, at most, for a player who sits opposite
NARROW_PLATE = 6  # rows that a narrow seat needs for a fan
BESIDE_PLATE = 9  # rows, for a fan of whole cards and its label
WIDEST_SEAT = 72
CAPTION_WIDTH = 10  # of what stands under the draw pile and beside the discards
# By the number of other players: how many sit at each side. The rest sit opposite.
_AT_EACH_SIDE = (0, 0, 1, 1, 1, 1, 2, 2, 3, 3)


class Scale(NamedTuple):
    least: tuple[int, int]  # the columns and rows that it is for
    plate: int  # rows of a seat
    gap: int  # rows between seats
    margin: int  # rows of felt above and below the piles, if there are that many
    draw_pile: tuple[int, int]
    discard: tuple[int, int]
    spread: int  # columns of the discards under the top one


_SCALES = (
    Scale((140, 34), 8, 1, 4, HUGE, (19, 13), 8),
    Scale((116, 28), 8, 1, 3, (13, 9), HUGE, 8),
    Scale((116, 28), 7, 1, 3, (13, 9), HUGE, 8),
    Scale((110, 20), 5, 1, 2, LARGE, (13, 9), 8),
    Scale((96, 0), NARROW_PLATE, 1, 1, SMALL, LARGE, 4),
    Scale((0, 0), NARROW_PLATE, 0, 1, SMALL, LARGE, 2),
    Scale((0, 0), 3, 0, 1, SMALL, LARGE, 2),
)


@dataclass
class Places:
    """Where things are, for the caller's own drawing, clicks and animations."""

    felt: Canvas
    draw_pile: Canvas
    under_discard: Canvas  # the whole pile, of which `discard` is the top card
    discard: Canvas
    notes: Canvas
    plates: dict[int, Canvas]
    log: Canvas
    band: Canvas  # above the prompt, for whatever needs more than a line
    prompt: Canvas
    hand: Canvas
    hint: Canvas


def table_width(canvas: Canvas) -> int:
    """The columns that a log at the side leaves."""
    width = canvas.width
    return width - min(width // 4, 60) if width >= SIDE_LOG_FROM else width


def lay_out(canvas: Canvas, update: TableUpdate, band: int, kept_free: int = 0) -> Places:
    """The band takes its rows from the log, and covers the table if those are too few.

    The table shrinks to leave `kept_free` rows, for a band that must never cover it.
    """
    width, height = canvas.width, canvas.height
    card = SMALL if height < 29 else LARGE if height < 47 else HUGE
    hand_height = 0 if update.view.seat is None else card[1] + 1
    margin = int(hand_height > 0 and height >= 36)
    prompt_y = height - 2 - hand_height - 2 * margin
    main = canvas.area(0, 1, table_width(canvas), prompt_y - 1)
    side_log = main.width < width
    room = main.area(0, 0, main.width, main.height - max(SHORTEST_LOG * (not side_log), kept_free))
    ring, felt, scale = _ring(room, len(update.players), centred=side_log)
    if side_log:
        panel = canvas.area(main.width, 1, width, main.height)
        panel.area(0, 0, 1, panel.height).fill("│", canvas.theme.dim)
        log = panel.area(2, 0, panel.width - 3, panel.height)
    else:
        top = ring.y + ring.height - main.y
        top += main.height - top > 4
        log = main.area(1, top, main.width - 2, main.height - top - band)
    boxes = _seat_boxes(update, ring.box, felt.box, scale)
    return Places(
        felt,
        *_piles(felt, scale),
        {seat: canvas.area(*box) for seat, box in boxes.items()},
        log,
        main.area(0, main.height - band, main.width, band),
        canvas.area(0, prompt_y, width, 1),
        canvas.area(0, prompt_y + 1 + margin, width, hand_height),
        canvas.area(0, height - 1, width, 1),
    )


def _sitting(players: int) -> tuple[int, int]:
    """How many sit at each side, and how many opposite."""
    per_side = _AT_EACH_SIDE[players - 1]
    return per_side, players - 1 - 2 * per_side


def _ring(room: Canvas, players: int, *, centred: bool) -> tuple[Canvas, Canvas, Scale]:
    """The felt, and the felt with its seats, at the largest scale that fits."""
    per_side, opposite = _sitting(players)
    for scale in _SCALES:
        far = (scale.plate + scale.gap) * bool(opposite)
        least = max(scale.discard[1] + 2, per_side * (scale.plate + scale.gap) - scale.gap)
        columns, rows = scale.least
        if columns <= room.width and max(rows, far + least) <= room.height:
            break
    # Where rows are too few for a fan above the felt, a single opponent sits to its left.
    beside = players == 2 and scale is _SCALES[-1]
    far *= not beside
    wanted = max(least, scale.discard[1] + 2 + 2 * scale.margin)
    felt_height = min(wanted, room.height - far)
    spare = room.height - far - felt_height
    width = min(room.width - 2 * (room.width > 84), WIDEST_RING)
    top = spare // 3 if centred else int(spare > 2)
    ring = room.area((room.width - width) // 2, top, width, far + felt_height)
    felt_width = max(_piles_width(scale) + 2, width // 10 * (4 if per_side or beside else 6))
    felt = ring.area((width - felt_width) // (1 if beside else 2), far, felt_width, felt_height)
    felt.paper = room.theme.felt
    return ring, felt, scale


def _piles_width(scale: Scale) -> int:
    """With a column of felt on each side of the piles."""
    return scale.draw_pile[0] + scale.spread + scale.discard[0] + CAPTION_WIDTH + 4


def _piles(felt: Canvas, scale: Scale) -> tuple[Canvas, Canvas, Canvas, Canvas]:
    width, height = scale.discard
    gap = 1 + (felt.width - 2 - _piles_width(scale)) // 4
    y = (felt.height - height) // 2
    draw_pile = felt.area(1 + gap, y, *scale.draw_pile)
    x = 1 + gap + draw_pile.width + gap
    tilt = int(y > 1)
    return (
        draw_pile,
        felt.area(x, y - tilt, scale.spread + width, height + 2 * tilt),
        felt.area(x + scale.spread, y, width, height),
        felt.area(x + scale.spread + width + gap, (felt.height - 7) // 2, CAPTION_WIDTH, 7),
    )


def _seat_boxes(update: TableUpdate, ring: Box, felt: Box, scale: Scale) -> dict[int, Box]:
    """A place for every seat. The viewer's is on the near rim, and clockwise is to their left."""
    count, near = len(update.players), update.view.seat or 0
    per_side, opposite = _sitting(count)
    own = Box(felt.x + 1, felt.y + felt.height - 1, felt.width - 2, 1)
    if count == 2 and felt.y == ring.y:
        return {near: own, 1 - near: Box(ring.x, ring.y, felt.x - ring.x - 1, BESIDE_PLATE)}
    left, right, far = [], [], []
    for place in range(per_side):
        room = (felt.height + scale.gap) // per_side
        height = NARROW_PLATE if scale is _SCALES[-1] and room > NARROW_PLATE else scale.plate
        y = felt.y + place * room + (room - scale.gap - height) // 2
        width = felt.x - ring.x - 1
        left.append(Box(ring.x, y, width, height))
        right.append(Box(felt.x + felt.width + 1, y, width, height))
    for place in range(opposite):
        room = min((ring.width + 2) // opposite, felt.width + WIDER_THAN_FELT, WIDEST_SEAT)
        x = ring.x + (ring.width + 2 - room * opposite) // 2 + place * room
        far.append(Box(x, ring.y, room - 2, scale.plate))
    places = [own, *reversed(left), *far, *right]
    return {(near + step) % count: box for step, box in enumerate(places)}
