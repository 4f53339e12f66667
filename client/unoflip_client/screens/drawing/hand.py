"""The hand: cards side by side, which get slimmer as it grows, and then small ones in rows."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from unoflip_client.screens.drawing.cards import (
    HUGE,
    LARGE,
    SLIM_WIDTH,
    SMALL,
    draw_card,
    draw_mini,
)
from unoflip_client.screens.toolkit.canvas import Canvas, groups_of
from unoflip_net.engine.view import HeldCard

MINI_PITCH = 4  # the columns from one small card to the next


def draw_hand(
    canvas: Canvas,
    hand: Sequence[HeldCard],
    playable: Collection[int] | None,
    selected: int | None,
    click: Callable[[int], object],
    drawn: Collection[int] = (),
) -> int:
    """Draw a hand, and return how many cards are in a row.

    If `playable` is given, those cards are raised and the others are muted. `drawn` are marked as
    new.
    """
    space = canvas.width // len(hand)
    if space < SLIM_WIDTH:
        return _draw_rows(canvas, hand, playable, selected, click, drawn)
    width, height = _card_size(space, canvas.height - 1)
    pitch = min(width + 1, space)
    left = (canvas.width - pitch * (len(hand) - 1) - width) // 2
    top = (canvas.height - height - 1) // 2
    for place, card in enumerate(hand):
        column = canvas.area(left + place * pitch, top, width, height + 1)
        raised = playable is not None and card.id in playable
        muted = playable is not None and not raised
        is_selected = card.id == selected
        draw_card(column.area(0, 0 if raised else 1, width, height), card.face, muted, is_selected)
        column.on_click(partial(click, card.id))
        # The mark is in the row that the card leaves free.
        pointer = ""
        if is_selected:
            pointer = "▲" if raised else "▼"
        mark = f"{pointer}new{pointer}" if card.id in drawn else pointer * 3
        column.centre(height if raised else 0, mark, canvas.theme.key)
    return len(hand)


def _card_size(space: int, rows: int) -> tuple[int, int]:
    """The largest card that leaves a gap, and isn't much higher than it is wide."""
    widest = max(space - 1, SLIM_WIDTH)
    if widest % 2 == 0:
        widest -= 1  # a numeral is centred in an odd width
    sizes = [size for size in (HUGE, LARGE) if size[1] <= min(rows, widest + 2)]
    width, height = sizes[0] if sizes else SMALL
    return min(width, widest), height


def _draw_rows(
    canvas: Canvas,
    hand: Sequence[HeldCard],
    playable: Collection[int] | None,
    selected: int | None,
    click: Callable[[int], object],
    drawn: Collection[int],
) -> int:
    """Draw small cards in rows that scroll with the cursor, and return how many are in a row."""
    rows = groups_of(len(hand), canvas.width // MINI_PITCH)
    across = groups_of(len(hand), rows)
    pitch = 3 if rows * 3 - 1 <= canvas.height else 2  # with a gap between the rows, if it fits
    shown = min(rows, (canvas.height + pitch - 2) // pitch)
    ids = [card.id for card in hand]
    selected_row = ids.index(selected) // across if selected in ids else 0
    first = max(min(selected_row - shown // 2, rows - shown), 0)
    left = (canvas.width - across * MINI_PITCH) // 2
    top = (canvas.height - shown * pitch + pitch - 2) // 2
    for place, card in enumerate(hand[first * across : (first + shown) * across]):
        row, column = divmod(place, across)
        cell = canvas.area(left + column * MINI_PITCH, top + row * pitch, MINI_PITCH, 2)
        muted = playable is not None and card.id not in playable
        draw_mini(cell.area(1, 0, 3, 2), card.face, muted)
        cell.on_click(partial(click, card.id))
        if card.id in drawn:
            cell.put(0, 0, "•", canvas.theme.key)
        if card.id == selected:
            cell.area(0, 0, 1, 2).fill("►", canvas.theme.accent)
            beside = canvas.area(cell.x - canvas.x + MINI_PITCH, cell.y - canvas.y, 1, 2)
            beside.fill("◄", canvas.theme.accent)
    if first:
        canvas.put(0, 0, "▲", canvas.theme.accent)
    if first + shown < rows:
        canvas.put(0, canvas.height - 1, "▼", canvas.theme.accent)
    return across
