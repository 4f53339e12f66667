"""Another player's cards, as a fan that closes up as it grows."""

from collections.abc import Sequence

from unoflip_client.screens.drawing.cards import (
    SHAPES,
    SLIM_WIDTH,
    SMALL,
    chips_width,
    draw_card,
    draw_chips,
    draw_covered,
)
from unoflip_client.screens.toolkit.canvas import Canvas, remembered
from unoflip_net.engine.cards import COLOR_OF, Face
from unoflip_net.engine.view import SeatView

LABEL = "backs "
READABLE_PITCH = 4  # columns of a card that tell its kind and colour in full
WORDY_FROM = 26  # columns; in less, words would drown the count and the last move


@remembered
def draw_fan(canvas: Canvas, held: SeatView) -> None:
    """Draw a hand's faces if they are open, else its backs if they may be seen, else blanks."""
    cards: Sequence[Face | None] = held.faces or held.backs or [None] * held.count
    if not cards:
        return
    pitch = (canvas.width - 1) // len(cards)  # the columns from one card to the next
    if held.faces and (canvas.height < 3 or pitch < READABLE_PITCH):
        draw_chips(canvas, held.faces, muted=False)
    elif canvas.height >= 3 and pitch > 1:
        end = _draw_cards(canvas, cards, pitch, backs=not held.faces)
        label = LABEL if held.backs and not held.faces else ""
        if canvas.width >= max(WORDY_FROM, end + len(LABEL)):
            canvas.put(end + 1, min(canvas.height, SMALL[1]) - 1, label, canvas.theme.dim)
        else:  # under the drooping ends, if there is such a row
            canvas.put(0, SMALL[1] + 1, label, canvas.theme.dim)
    elif held.backs and canvas.width >= chips_width(held.backs):
        has_label = canvas.width >= max(WORDY_FROM, len(LABEL) + chips_width(held.backs))
        x = canvas.put(0, 0, LABEL if has_label else "", canvas.theme.dim)
        draw_chips(canvas.area(x, 0, canvas.width, canvas.height), held.backs, muted=True)
    else:
        _draw_edges(canvas, cards)


def _draw_cards(canvas: Canvas, cards: Sequence[Face | None], pitch: int, backs: bool) -> int:
    """Draw overlapping cards, and return the column after them.

    Backs are muted, so that they outshine neither the count nor the play.
    """
    width, height = SMALL if canvas.height >= SMALL[1] else (SLIM_WIDTH, canvas.height)
    pitch = min(pitch, width - 1, READABLE_PITCH + 1)
    for place, face in enumerate(cards):
        from_end = min(place, len(cards) - 1 - place)
        droops = canvas.height > height and from_end < (len(cards) + 1) // 4
        card = canvas.area(place * pitch, 1 if droops else 0, width, height)
        on_top = place == len(cards) - 1
        if face is None:
            blank = card.area(0, 0, width, height, canvas.theme.muted[None])
            blank.fill("░")
            blank.outline()
        elif on_top and (card.width, height) == SMALL:
            draw_card(card, face, muted=backs, back=backs)
        else:
            draw_covered(card, face, card.width - 1 if on_top else pitch, muted=backs)
    return (len(cards) - 1) * pitch + width


def _draw_edges(canvas: Canvas, cards: Sequence[Face | None]) -> None:
    """Draw only each card's shape, or W for a wild, or a stroke for a card that is hidden."""
    theme = canvas.theme
    for place, face in enumerate(cards):
        y, x = divmod(place, canvas.width or 1)
        color = COLOR_OF[face] if face else None
        mark = SHAPES[color] or "W"
        canvas.put(x, y, mark if face else "▌", theme.ink[color])
    if len(cards) > canvas.width * canvas.height:
        canvas.right(canvas.height - 1, "…", theme.dim)
