"""The hand: cards side by side, which get slimmer as it grows, and then small ones in rows."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from unoflip_client.screens.drawing.cards import (
    BARE_WIDTH,
    HUGE,
    LARGE,
    SLIM_WIDTH,
    SMALL,
    draw_card,
    draw_mini,
)
from unoflip_client.screens.toolkit.canvas import Canvas, groups_of
from unoflip_client.screens.toolkit.scrolling import BAR_WIDTH, draw_scroll_bar
from unoflip_net.engine.view import HeldCard

MINI_PITCH = 4  # the columns from one small card to the next


class HandRows:
    """Which rows of a large hand are in view. They follow the cursor, and scroll by a click."""

    def __init__(self) -> None:
        self.across = 1  # cards in a row, as the hand was last drawn
        self._first = 0
        self._followed: int | None = None  # the card that the cursor was last on

    def first(self, rows: int, shown: int, cursor: tuple[int, int] | None) -> int:
        """The first row in view. `cursor` is the selected card and its row."""
        if cursor and cursor[0] != self._followed:
            self._first = cursor[1] - shown // 2
        self._followed = cursor[0] if cursor else None
        self._first = max(min(self._first, rows - shown), 0)
        return self._first

    def scroll(self, rows: int) -> None:
        self._first += rows


def draw_hand(
    canvas: Canvas,
    hand: Sequence[HeldCard],
    playable: Collection[int] | None,
    selected: int | None,
    click: Callable[[int], object],
    in_view: HandRows,
    drawn: Collection[int] = (),
) -> None:
    """Draw a hand.

    If `playable` is given, those cards are raised and the others are muted. On a touch screen only
    the selected card is raised, since the next tap plays it. `drawn` are marked as new.
    """
    space = (canvas.width + 1) // len(hand)  # the last card needs no gap
    if space <= BARE_WIDTH or canvas.height <= SMALL[1]:
        _draw_rows(canvas, hand, playable, selected, click, in_view, drawn)
        return
    in_view.across = len(hand)
    space = max(canvas.width // len(hand), BARE_WIDTH + 1)
    width, height = _card_size(space, canvas.height - 1)
    pitch = min(width + 1, space)
    left = (canvas.width - pitch * (len(hand) - 1) - width) // 2
    top = (canvas.height - height - 1) // 2
    for place, card in enumerate(hand):
        column = canvas.area(left + place * pitch, top, width, height + 1)
        fits = playable is not None and card.id in playable
        muted = playable is not None and not fits
        is_selected = card.id == selected
        raised = is_selected if canvas.frame.controls == "touch" else fits
        draw_card(column.area(0, 0 if raised else 1, width, height), card.face, muted, is_selected)
        column.on_click(("card", card.id), partial(click, card.id))
        # The mark is in the row that the card leaves free.
        pointer = ""
        if is_selected:
            pointer = "▲" if raised else "▼"
        mark = pointer * 3
        if card.id in drawn and width >= SLIM_WIDTH:
            mark = f"{pointer}new{pointer}"
        elif card.id in drawn and not is_selected:
            mark = "new"
        column.centre(height if raised else 0, mark, canvas.theme.key)


def _card_size(space: int, rows: int) -> tuple[int, int]:
    """The largest card that leaves a gap, and isn't much higher than it is wide."""
    if space < SLIM_WIDTH:
        return BARE_WIDTH, SMALL[1]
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
    in_view: HandRows,
    drawn: Collection[int],
) -> None:
    """Draw small cards in rows, with a scroll bar if they don't all fit."""
    width = canvas.width
    if groups_of(len(hand), width // MINI_PITCH) * 2 > canvas.height:
        width -= BAR_WIDTH + 1
    rows = groups_of(len(hand), width // MINI_PITCH)
    across = in_view.across = groups_of(len(hand), rows)
    pitch = 3 if rows * 3 - 1 <= canvas.height else 2  # with a gap between the rows, if it fits
    shown = min(rows, (canvas.height + pitch - 2) // pitch)
    ids = [card.id for card in hand]
    cursor = None
    if selected is not None and selected in ids:
        cursor = selected, ids.index(selected) // across
    first = in_view.first(rows, shown, cursor)
    left = (width - across * MINI_PITCH) // 2
    top = (canvas.height - shown * pitch + pitch - 2) // 2
    for place, card in enumerate(hand[first * across : (first + shown) * across]):
        row, column = divmod(place, across)
        cell = canvas.area(left + column * MINI_PITCH, top + row * pitch, MINI_PITCH, 2)
        muted = playable is not None and card.id not in playable
        draw_mini(cell.area(1, 0, 3, 2), card.face, muted)
        cell.on_click(("card", card.id), partial(click, card.id))
        if card.id in drawn:
            cell.put(0, 0, "•", canvas.theme.key)
        if card.id == selected:
            cell.area(0, 0, 1, 2).fill("►", canvas.theme.accent)
            beside = canvas.area(cell.x - canvas.x + MINI_PITCH, cell.y - canvas.y, 1, 2)
            beside.fill("◄", canvas.theme.accent)
    draw_scroll_bar(
        canvas,
        lambda step: in_view.scroll(step * shown),
        more_above=first > 0,
        more_below=first + shown < rows,
    )
