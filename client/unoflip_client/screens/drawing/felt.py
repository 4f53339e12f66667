"""The middle of the table: the rim, the two piles, and the colour and direction of play."""

from collections.abc import Sequence

from unoflip_client.screens.drawing.cards import draw_card, draw_covered, labels
from unoflip_client.screens.drawing.layout import Places
from unoflip_client.screens.toolkit.canvas import DOUBLE, SINGLE, Canvas
from unoflip_net.engine.cards import COLOR_OF, Face
from unoflip_net.engine.view import View

SHOWN_UNDER = 2  # discards


def draw_felt(places: Places, view: View, under: Sequence[Face], pile_selected: bool) -> None:
    """Draw the middle. `under` is the known discards below the top card, the highest last."""
    _draw_rim(places.felt, view)
    _draw_pile(places.felt, places.draw_pile, view, pile_selected)
    _draw_under(places.under_discard, places.discard, view.discards - 1, under)
    draw_card(places.discard, view.top)
    _draw_notes(places.notes, view)


def _draw_rim(felt: Canvas, view: View) -> None:
    """Draw the rim in the colour in play, with arrows that run the way of play."""
    theme = felt.theme
    felt.fill(" ")
    lines = "█" * 6 if theme.colorless and view.side == "dark" else DOUBLE
    felt.outline(lines, theme.ink[view.color])
    far, left, right = ("►", "▲", "▼") if view.clockwise else ("◄", "▼", "▲")
    arrow = theme.card[view.color]
    for x in range(felt.width % 8 // 2 + 2, felt.width - 4, 8):
        felt.put(x, 0, f" {far} ", arrow)
    for y in range(2, felt.height - 2, 4):
        felt.put(0, y, left, arrow)
        felt.put(felt.width - 1, y, right, arrow)


def _draw_pile(felt: Canvas, pile: Canvas, view: View, selected: bool) -> None:
    theme, middle = pile.theme, pile.height // 2
    if not view.draw_pile:
        pile.centre(middle, "► empty" if selected else "empty", theme.dim)
        return
    card = pile.area(0, 0, pile.width, pile.height, theme.accent if selected else theme.panel)
    pattern = "" if selected else theme.dim
    card.fill("░", pattern)
    card.outline(DOUBLE if selected else SINGLE, pattern)
    card.centre(middle - 1, ("► DRAW" if selected else "DRAW").center(card.width - 2), "bold")
    card.centre(middle, f"{view.draw_pile} left".center(card.width - 2))
    if back := view.draw_back:
        below = felt.area(pile.x - felt.x, pile.y - felt.y + pile.height, pile.width + 1, 2)
        below.centre(0, "other side", theme.dim)
        name = next(label for label in labels(back) if len(label) <= below.width)
        below.centre(1, name, theme.ink[COLOR_OF[back]])


def _draw_under(pile: Canvas, top: Canvas, count: int, known: Sequence[Face]) -> None:
    """Draw the edges of the discards that lie under the top card."""
    step = (pile.width - top.width) // SHOWN_UNDER
    tilt = top.y - pile.y
    for depth in range(min(count, SHOWN_UNDER), 0, -1):
        x = (SHOWN_UNDER - depth) * step
        if tilt:
            y = 2 * tilt if depth % 2 else 0  # one sticks out above, and the next below
            card = pile.area(x, y, top.width, top.height)
        else:
            card = pile.area(x, depth, top.width, top.height - depth)
        if depth <= len(known):
            draw_covered(card, known[-depth], step)
        else:
            card.area(0, 0, card.width, card.height, pile.theme.muted[None]).outline()


def _draw_notes(notes: Canvas, view: View) -> None:
    """Draw the penalty that is waiting, the colour and the direction, in words."""
    theme = notes.theme
    if view.penalty and view.penalty.count:
        notes.centre(0, f"+{view.penalty.count} cards".center(notes.width), theme.alert)
    notes.centre(1, "colour", theme.dim)
    notes.centre(2, (view.color or "?").upper().center(8), theme.card[view.color])
    notes.centre(4, "► ► ►" if view.clockwise else "counter-", theme.dim)
    notes.centre(5, "clockwise", theme.dim)
