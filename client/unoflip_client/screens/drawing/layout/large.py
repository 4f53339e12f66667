"""The table in a window of 80x24 or more: a ring of seats, which grows with the window."""

from typing import NamedTuple

from unoflip_client.screens.drawing.cards import HUGE, LARGE, SMALL
from unoflip_client.screens.drawing.layout.places import PileSizes, Places, Reserved, place_piles
from unoflip_client.screens.toolkit.canvas import Box, Canvas
from unoflip_protocol.messages.updates import TableUpdate

SIDE_LOG_FROM = 140  # columns
SHORTEST_LOG = 2
WIDEST_RING = 180
WIDER_THAN_FELT = 16  # columns, at most, for a player who sits opposite
NARROW_PLATE = 6  # rows that a narrow seat needs for a fan
SHORT_PLATE = 2
BESIDE_PLATE = 9  # rows, for a fan of whole cards and its label
WIDEST_SEAT = 72
# By the number of other players: how many sit at each side. The rest sit opposite.
_AT_EACH_SIDE = (0, 0, 1, 1, 1, 1, 2, 2, 3, 3)


class Scale(NamedTuple):
    """The sizes of a table's parts, for windows from some size up."""

    least: tuple[int, int]  # the columns and rows that it needs
    plate: int  # rows of a seat
    gap: int  # rows between seats
    margin: int  # rows of felt above and below the piles, if there are that many
    piles: PileSizes


_SCALES = (
    Scale((140, 34), 8, 1, 4, PileSizes(HUGE, (19, 13), 8)),
    Scale((116, 28), 8, 1, 3, PileSizes((13, 9), HUGE, 8)),
    Scale((116, 28), 7, 1, 3, PileSizes((13, 9), HUGE, 8)),
    Scale((110, 20), 5, 1, 2, PileSizes(LARGE, (13, 9), 8)),
    Scale((96, 0), NARROW_PLATE, 1, 1, PileSizes(SMALL, LARGE, 4)),
    Scale((0, 0), NARROW_PLATE, 0, 1, PileSizes(SMALL, LARGE, 2)),
    Scale((0, 0), 3, 0, 1, PileSizes(SMALL, LARGE, 2)),
)


def table_width(canvas: Canvas) -> int:
    """The columns for the table: all of them, unless a log stands at the side."""
    width = canvas.width
    return width - min(width // 4, 60) if width >= SIDE_LOG_FROM else width


def lay_out(canvas: Canvas, update: TableUpdate, reserved: Reserved) -> Places:
    """Divide a canvas between the parts of the table.

    A band takes its rows from the log, and covers the table if the log has too few. In the lesson,
    the table shrinks instead.
    """
    band = reserved.band
    kept_free = max(reserved.lesson, band) if reserved.lesson else 0
    width, height = canvas.width, canvas.height
    has_hand = update.view.seat is not None
    hand_height = _card_rows(height) + 1 if has_hand else 0
    margin = 1 if has_hand and height >= 36 else 0  # above and below the hand
    prompt_y = height - 2 - hand_height - 2 * margin
    main = canvas.area(0, 1, table_width(canvas), prompt_y - 1)
    has_side_log = main.width < width
    rows_below = kept_free if has_side_log else max(SHORTEST_LOG, kept_free)
    space = main.area(0, 0, main.width, main.height - rows_below)
    ring, felt, scale = _ring(space, len(update.players), centred=has_side_log)
    if has_side_log:
        panel = canvas.area(main.width, 1, width, main.height)
        panel.area(0, 0, 1, panel.height).fill("│", canvas.theme.dim)
        log = panel.area(2, 0, panel.width - 3, panel.height)
    else:
        top = ring.y + ring.height - main.y
        if main.height - top > 4:
            top += 1  # a gap, since the log can spare it
        log = main.area(1, top, main.width - 2, main.height - top - band)
    boxes = _seat_boxes(update, ring.box, felt.box, scale)
    return Places(
        felt=felt,
        piles=place_piles(felt, scale.piles),
        plates={seat: canvas.area(*box) for seat, box in boxes.items()},
        log=log,
        band=main.area(0, main.height - band, main.width, band),
        prompt=canvas.area(0, prompt_y, width, 1),
        hand=canvas.area(0, prompt_y + 1 + margin, width, hand_height),
        hint=canvas.area(0, height - 1, width, 1),
    )


def leaves_room(canvas: Canvas, update: TableUpdate, reserved: Reserved) -> bool:
    """Whether the table is still whole when it has shrunk for the lesson's band."""
    return lay_out(canvas, update, reserved).felt.height >= LARGE[1] + 2


def _card_rows(window_rows: int) -> int:
    """The height of a card in the hand."""
    if window_rows < 29:
        return SMALL[1]
    if window_rows < 47:
        return LARGE[1]
    return HUGE[1]


def _sitting(players: int) -> tuple[int, int]:
    """How many players sit at each side of the felt, and how many opposite the viewer."""
    per_side = _AT_EACH_SIDE[players - 1]
    return per_side, players - 1 - 2 * per_side


def _ring(space: Canvas, players: int, *, centred: bool) -> tuple[Canvas, Canvas, Scale]:
    """The ring, the felt within it, and their scale, which is the largest that fits."""
    per_side, opposite = _sitting(players)
    for scale in _SCALES:
        rows_above = scale.plate + scale.gap if opposite else 0
        side_rows = per_side * (scale.plate + scale.gap) - scale.gap
        lowest_felt = max(scale.piles.discard[1] + 2, side_rows)
        columns, rows = scale.least
        if columns <= space.width and max(rows, rows_above + lowest_felt) <= space.height:
            break
    # Where rows are too few for a fan above the felt, a single opponent sits to its left.
    opponent_beside = players == 2 and scale is _SCALES[-1]
    if opponent_beside:
        rows_above = 0

    wanted_felt = max(lowest_felt, scale.piles.discard[1] + 2 + 2 * scale.margin)
    felt_height = min(wanted_felt, space.height - rows_above)
    spare_rows = space.height - rows_above - felt_height
    top = 1 if spare_rows > 2 else 0
    if centred:
        top = spare_rows // 3
    side_margins = 2 if space.width > 84 else 0
    width = min(space.width - side_margins, WIDEST_RING)
    ring = space.area((space.width - width) // 2, top, width, rows_above + felt_height)

    tenths = 4 if per_side or opponent_beside else 6
    felt_width = max(scale.piles.width + 2, width // 10 * tenths)
    x = width - felt_width if opponent_beside else (width - felt_width) // 2
    felt = ring.area(x, rows_above, felt_width, felt_height)
    felt.paper = space.theme.felt
    return ring, felt, scale


def _seat_boxes(update: TableUpdate, ring: Box, felt: Box, scale: Scale) -> dict[int, Box]:
    """The box of each seat. The viewer's is on the near rim, and the next seat is to its left."""
    count = len(update.players)
    near = update.view.seat or 0
    per_side, opposite = _sitting(count)
    own = Box(felt.x + 1, felt.y + felt.height - 1, felt.width - 2, 1)
    if count == 2 and felt.y == ring.y:  # the opponent sits beside the felt
        return {near: own, 1 - near: Box(ring.x, ring.y, felt.x - ring.x - 1, BESIDE_PLATE)}
    # Where seats would touch, each gives up a row, so that its cards stay with its own name.
    plate = SHORT_PLATE if scale is _SCALES[-1] and per_side > 1 else scale.plate
    left, right, far = [], [], []
    for place in range(per_side):
        space = (felt.height + scale.gap) // per_side
        height = NARROW_PLATE if scale is _SCALES[-1] and space > NARROW_PLATE else plate
        y = felt.y + place * space + (space - scale.gap - height) // 2
        width = felt.x - ring.x - 1
        left.append(Box(ring.x, y, width, height))
        right.append(Box(felt.x + felt.width + 1, y, width, height))
    for place in range(opposite):
        space = min((ring.width + 2) // opposite, felt.width + WIDER_THAN_FELT, WIDEST_SEAT)
        x = ring.x + (ring.width + 2 - space * opposite) // 2 + place * space
        far.append(Box(x, ring.y, space - 2, plate))
    clockwise = [own, *reversed(left), *far, *right]
    return {(near + step) % count: box for step, box in enumerate(clockwise)}
