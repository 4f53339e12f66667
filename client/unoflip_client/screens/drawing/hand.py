"""The hand: cards side by side, then fanned, then in rows, as it grows."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from unoflip_client.screens.drawing.cards import INDEX_WIDTH, LARGE, SMALL, draw_card, draw_mini
from unoflip_client.screens.toolkit.canvas import Canvas
from unoflip_net.engine.view import HeldCard


def draw_hand(
    canvas: Canvas,
    hand: Sequence[HeldCard],
    playable: Collection[int] | None,
    selected: int | None,
    click: Callable[[int], object],
) -> int:
    """Draw it, and return the cards in a row. With `playable`, the others are held back."""
    for width, height in (LARGE, SMALL):
        # The selected card and the last one are shown whole.
        room = (canvas.width - 2 * width) // max(len(hand) - 2, 1)
        if height < canvas.height and room >= INDEX_WIDTH:
            _draw_fan(canvas, hand, playable, selected, click, (width, height), room)
            return len(hand)
    return _draw_rows(canvas, hand, playable, selected, click)


def _draw_fan(
    canvas: Canvas,
    hand: Sequence[HeldCard],
    playable: Collection[int] | None,
    selected: int | None,
    click: Callable[[int], object],
    size: tuple[int, int],
    room: int,
) -> None:
    width, height = size
    spaced = len(hand) * (width + 1) - 1 <= canvas.width
    step = width + 1 if spaced else min(room, width)
    steps = [max(step, width) if card.id == selected else step for card in hand]
    x = (canvas.width - sum(steps[:-1]) - width) // 2
    for card, advance in zip(hand, steps, strict=True):
        raised = playable is not None and card.id in playable
        shown = width if card is hand[-1] else min(advance + 1, width)
        place = canvas.area(x, 0 if raised else 1, shown, height)
        draw_card(place, card.face, playable is not None and not raised, card.id == selected)
        place.on_click(partial(click, card.id))
        if card.id == selected:
            pointer_y, pointer = (height, "▲") if raised else (0, "▼")
            canvas.put(x + width // 2 - 1, pointer_y, pointer * 3, canvas.theme.key)
        x += advance


def _draw_rows(
    canvas: Canvas,
    hand: Sequence[HeldCard],
    playable: Collection[int] | None,
    selected: int | None,
    click: Callable[[int], object],
) -> int:
    most = canvas.width // INDEX_WIDTH
    rows = -(-len(hand) // most)
    across = -(-len(hand) // rows)
    pitch = 3 if rows * 3 - 1 <= canvas.height else 2
    shown = min(rows, (canvas.height + pitch - 2) // pitch)
    ids = [card.id for card in hand]
    selected_row = ids.index(selected) // across if selected in ids else 0
    first = max(min(selected_row - shown // 2, rows - shown), 0)
    left = (canvas.width - across * INDEX_WIDTH) // 2
    top = (canvas.height - shown * pitch + pitch - 2) // 2
    for place, card in enumerate(hand[first * across : (first + shown) * across]):
        row, column = divmod(place, across)
        cell = canvas.area(left + column * INDEX_WIDTH, top + row * pitch, INDEX_WIDTH, 2)
        draw_mini(
            cell.area(1, 0, 3, 2), card.face, playable is not None and card.id not in playable
        )
        cell.on_click(partial(click, card.id))
        if card.id == selected:
            cell.area(0, 0, 1, 2).fill("►", canvas.theme.accent)
            beside = canvas.area(cell.x - canvas.x + INDEX_WIDTH, cell.y - canvas.y, 1, 2)
            beside.fill("◄", canvas.theme.accent)
    if first:
        canvas.put(0, 0, "▲", canvas.theme.accent)
    if first + shown < rows:
        canvas.put(0, canvas.height - 1, "▼", canvas.theme.accent)
    return across
