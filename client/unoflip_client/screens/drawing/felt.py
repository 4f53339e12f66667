"""The middle of the table: the rim, the two piles, and the colour and direction of play."""

from collections.abc import Sequence

from unoflip_client.screens.drawing.cards import color_label, draw_card, draw_covered, label_within
from unoflip_client.screens.drawing.layout.places import CARDS_FROM, RIM_FROM, Piles, Places
from unoflip_client.screens.toolkit.canvas import DOUBLE, SINGLE, Canvas
from unoflip_net.engine.cards import COLOR_OF, Face
from unoflip_net.engine.view import View

SHOWN_UNDER = 2  # discards


def draw_felt(places: Places, view: View, under: Sequence[Face], pile_selected: bool) -> None:
    """Draw the middle. `under` is the known discards below the top card, the highest last."""
    felt, piles = places.felt, places.piles
    felt.fill(" ")
    if felt.height < CARDS_FROM:
        _draw_in_words(piles, view, pile_selected)
        return
    if felt.height >= RIM_FROM:
        _draw_rim(felt, view)
    _draw_pile(felt, piles.draw_pile, view, pile_selected)
    _draw_under(piles.under_discard, piles.discard, view.discards - 1, under)
    draw_card(piles.discard, view.top)
    _draw_notes(piles.notes, view)


def _draw_in_words(piles: Piles, view: View, pile_selected: bool) -> None:
    """Draw the piles as labels, on a felt that is too low for a card."""
    theme, (pile, _, top, notes) = piles.notes.theme, piles
    y = (top.height - 1) // 2
    pile = pile.area(0, 0, pile.width, pile.height, theme.accent if pile_selected else theme.panel)
    pile.fill("░", "" if pile_selected else theme.dim)
    pile.centre(y, "► DRAW " if pile_selected else " DRAW ", "bold")
    pile.centre(y + 1, f"{view.draw_pile} left")
    top = top.area(0, 0, top.width, top.height, theme.card[COLOR_OF[view.top]])
    top.centre(y, label_within(view.top, top.width).upper())
    if view.penalty and view.penalty.count:
        top.centre(y + 1, f" +{view.penalty.count} cards ", theme.alert)
    _draw_color(notes, y, view)
    notes.centre(y - 1, "colour", theme.dim)
    notes.centre(y + 1, "order ► ►" if view.clockwise else "order ◄ ◄", theme.dim)


def _draw_color(notes: Canvas, y: int, view: View) -> None:
    label = color_label(view.color) if view.color else "?"
    notes.centre(y, label.center(notes.width), notes.theme.card[view.color])


def _draw_rim(felt: Canvas, view: View) -> None:
    """Draw the rim in the colour in play, with arrows that run the way of play."""
    theme = felt.theme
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
    has_rows_below = pile.y + pile.height + 2 < felt.y + felt.height
    if has_rows_below and (back := view.draw_back):
        below = felt.area(pile.x - felt.x, pile.y - felt.y + pile.height, pile.width + 1, 2)
        below.centre(0, "other side", theme.dim)
        name = label_within(back, below.width)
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
    _draw_color(notes, 2, view)
    y = min(4, notes.height - 2)
    notes.centre(y, "► ► ►" if view.clockwise else "counter-", theme.dim)
    notes.centre(y + 1, "clockwise", theme.dim)
