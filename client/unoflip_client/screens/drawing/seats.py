"""A player's place at the table: how many cards, who, their last move, and their fan."""

from dataclasses import replace

from unoflip_client.model.play.partners import letter_of_seat
from unoflip_client.model.recent import LastMove
from unoflip_client.screens.drawing.cards import SHAPES, labels, numerals
from unoflip_client.screens.drawing.fans import LABEL, draw_fan
from unoflip_client.screens.toolkit.canvas import Canvas, Span, columns, fit, width_of
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLOR_OF, Color
from unoflip_net.engine.view import SeatView
from unoflip_net.text import counted
from unoflip_protocol.messages.updates import TableUpdate

SHORTEST_NAME = 8
WIDE_FROM, HIGH_FROM = 28, 5  # columns and rows of a plate
FEW_CARDS = 2
PRESENCES = {"away": "away", "stand_in": "stand-in"}


def draw_plate(
    canvas: Canvas, update: TableUpdate, seat: int, move: LastMove | None, figure: str
) -> None:
    """Draw a bar with the name, then the last move, then the cards. `figure` is the score.

    A plate of one row has only the bar, and one of two rows also has the cards.
    """
    theme, held = canvas.theme, update.view.seats[seat]
    marks = _marks(theme, update, seat)
    remarks = _remarks(theme, update, seat, figure)
    is_next = update.state == "playing" and seat == update.view.next_seat
    turn = [(" next", theme.key)] if is_next else []
    body = canvas.area(1, 1, canvas.width - 1, canvas.height - 1)
    is_wide = canvas.width >= WIDE_FROM
    is_high = canvas.height >= HIGH_FROM
    is_low = body.height <= 1
    has_large_count = is_wide and is_high and not canvas.frame.ascii
    in_bar = [*marks, *turn, *remarks] if is_wide or is_low else turn
    rest_of_bar = _draw_bar(canvas, update, seat, in_bar, with_count=not has_large_count)
    if is_low:
        _draw_low(rest_of_bar, body, held, move)
        return
    if has_large_count:
        x = _draw_count(body, held.count, theme.player[seat])
        body = body.area(x, 0, body.width, body.height)
    fan = body.area(0, 1, body.width, body.height)
    if not is_wide:
        fan = _draw_foot(fan, held, marks, remarks)
    # Where seats touch, only the counts are blocks of colour.
    body.spans(0, 0, _move_spans(move, theme, body.width, solid=is_wide or is_high))
    draw_fan(fan, held)


def _draw_low(rest_of_bar: Canvas, row: Canvas, held: SeatView, move: LastMove | None) -> None:
    """Draw the last move in the bar if it fits there, and otherwise beside the cards."""
    last_move = _move_spans(move, row.theme, rest_of_bar.width, solid=True)
    end = row.width
    if width_of(last_move) <= rest_of_bar.width:
        rest_of_bar.spans(0, 0, last_move)
    elif not row.frame.is_compact:  # a compact table has such a row for the sake of the backs
        space = max(row.width // 2, row.width - held.count - 1)
        last_move = _move_spans(move, row.theme, space, solid=True)
        end -= width_of(last_move) + 1
        row.spans(end + 1, 0, last_move)
    draw_fan(row.area(0, 0, end, 1), held)


def _draw_foot(canvas: Canvas, held: SeatView, marks: list[Span], remarks: list[Span]) -> Canvas:
    """Draw what a narrow bar has no room for in the last row. Returns the area left for the fan."""
    while remarks and width_of(marks + remarks) >= canvas.width:
        remarks = remarks[:-1]
    notes = marks + remarks
    x, y = canvas.width - width_of(notes), canvas.height - 1
    canvas.spans(x, y, notes)
    if y == 0:  # the fan shares this row
        return canvas.area(0, 0, x, 1)
    if held.backs and not held.faces and x > len(LABEL):
        canvas.put(0, y, LABEL, canvas.theme.dim)
    return canvas.area(0, 0, canvas.width, y)


def _draw_bar(
    canvas: Canvas, update: TableUpdate, seat: int, notes: list[Span], *, with_count: bool
) -> Canvas:
    """Draw the count, the name and some notes, and return the part of the bar that is still free.

    If the name would get too little room, the last notes are left out.
    """
    theme, view = canvas.theme, update.view
    name = update.players[seat].name
    if letter := letter_of_seat(view, seat):
        name = f"{letter}·{name}"
    pointer, paper = " ", theme.panel or "underline"
    on_turn = update.state == "playing" and seat == view.turn
    if on_turn:
        pointer, paper = "►", theme.accent
        # On this paper, only an alert keeps its own style.
        notes = [(text, style if style == theme.alert else "") for text, style in notes]
    name = pointer + name
    bar = canvas.area(0, 0, canvas.width, 1, paper)
    count = view.seats[seat].count
    badge = ""
    if with_count:
        badge = f" {counted(count, 'card')} "
        if canvas.frame.is_compact or len(badge) + columns(name) + width_of(notes) >= bar.width:
            badge = f" {count} "
    space_for_notes = bar.width - len(badge) - min(columns(name), SHORTEST_NAME)
    while notes and width_of(notes) >= space_for_notes:
        notes = notes[:-1]
    end = bar.width - width_of(notes)
    bar.spans(end, 0, notes)
    x = bar.put(0, 0, badge, theme.alert if count <= FEW_CARDS else theme.badge[seat])
    tinted = theme.has_tints and not on_turn  # on other bars, some colours are too faint
    x = bar.put(x, 0, fit(name, end - x), theme.player[seat] if tinted else "bold")
    return bar.area(x + 2, 0, end - x - 2, 1)


def _draw_count(canvas: Canvas, count: int, style: str) -> int:
    """Draw a count of cards in large numerals, and return the column after it."""
    lines = numerals(str(count))
    word = "card" if count == 1 else "cards"
    column = canvas.area(0, (canvas.height - 3) // 2, max(len(lines[0]), len("cards")), 4)
    for y, line in enumerate([*lines, word]):
        column.centre(y, line, canvas.theme.warning if count <= FEW_CARDS else style)
    return column.width + 1


def _marks(theme: Theme, update: TableUpdate, seat: int) -> list[Span]:
    """The notes on a seat's UNO call, and on its player being away."""
    held = update.view.seats[seat]
    marks = []
    if held.uno and held.count:
        marks += [(" ", ""), ("UNO!", theme.alert)]
    elif update.view.exposed == seat:
        marks += [(" ", ""), ("no UNO", theme.alert)]
    if presence := PRESENCES.get(update.players[seat].presence):
        marks.append((f" {presence}", theme.warning))
    return marks


def _remarks(theme: Theme, update: TableUpdate, seat: int, figure: str) -> list[Span]:
    """The notes that a seat can do without, with the one that matters least last."""
    remarks = []
    if update.players[seat].hints:
        remarks.append((" hints", theme.dim))
    if seat == update.view.partner:
        remarks.append((" partner", theme.key))
    if figure:
        remarks.append((f" {figure} ", theme.dim))
    return remarks


def _move_spans(move: LastMove | None, theme: Theme, space: int, *, solid: bool) -> list[Span]:
    """A last move, as wordy as there is room for. `solid` shows its card as a block of colour."""
    if move is None:
        return []
    if move.face is None:
        if len(move.text) > space and (move.deed or move.drew):
            move = replace(move, skipped=False)
        if len(move.text) > space and move.drew:
            move = replace(move, deed="")
        return [(move.text, "")]

    def style(color: Color | None) -> str:
        return theme.card[color] if solid else f"{theme.ink[color]} bold"

    pad = " " if solid else ""
    named = (
        [(f" → {SHAPES[move.named]} {move.named}{pad}", style(move.named))] if move.named else []
    )
    card_style = style(COLOR_OF[move.face])
    cards = [[(f"{pad}{label}{pad}", card_style), *named] for label in labels(move.face)]
    if move.named:
        cards.append([cards[-1][0], (f"{SHAPES[move.named]}{pad}", style(move.named))])
    with_deed = [[(f"{move.deed} ", ""), *card] for card in cards[:2]]
    return next((spans for spans in with_deed + cards if width_of(spans) <= space), cards[-1])
