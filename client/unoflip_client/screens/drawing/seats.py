"""A player's place at the table: how many cards, who, their last move, and their fan."""

from unoflip_client.model.play.ending import wins_are_the_score
from unoflip_client.model.recent import LastMove
from unoflip_client.screens.drawing.cards import labels, numerals
from unoflip_client.screens.drawing.fans import LABEL, draw_fan
from unoflip_client.screens.toolkit.canvas import Canvas, Span, columns, fit
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLOR_OF
from unoflip_net.engine.view import SeatView
from unoflip_net.text import counted
from unoflip_protocol.messages.updates import TableUpdate

SHORTEST_NAME = 8
WIDE_FROM, HIGH_FROM = 28, 5  # columns and rows of a plate
FEW_CARDS = 2
PRESENCES = {"away": "away", "stand_in": "stand-in"}


def draw_plate(canvas: Canvas, update: TableUpdate, seat: int, move: LastMove | None) -> None:
    """A bar with the name, then the last move, then the cards. One row holds the first two."""
    theme, held = canvas.theme, update.view.seats[seat]
    marks, score = _marks(theme, update, seat), _score(theme, update, seat)
    is_next = update.state == "playing" and seat == update.view.next_seat
    turn = [(" next", theme.key)] * is_next
    body = canvas.area(1, 1, canvas.width - 1, canvas.height - 1)
    wide, high = canvas.width >= WIDE_FROM, canvas.height >= HIGH_FROM
    large_count = wide and high and not canvas.frame.ascii
    in_bar = [*marks, *turn, *score] if wide or not body.height else turn
    free = _draw_bar(canvas, update, seat, in_bar, with_count=not large_count)
    if not body.height:
        if _length(spans := _move_spans(move, theme, free.width, solid=True)) <= free.width:
            free.spans(0, 0, spans)
        return
    if large_count:
        x = _draw_count(body, held.count, theme.player[seat])
        body = body.area(x, 0, body.width, body.height)
    fan = body.area(0, 1, body.width, body.height)
    if not wide:
        fan = _draw_foot(fan, held, marks, score)
    # Where seats touch, only the counts are blocks of colour.
    body.spans(0, 0, _move_spans(move, theme, body.width, solid=wide or high))
    draw_fan(fan, held)


def _draw_foot(canvas: Canvas, held: SeatView, marks: list[Span], score: list[Span]) -> Canvas:
    """What a narrow bar has no room for ends the last row. Return what is left for the fan."""
    figures = marks + score if _length(marks + score) < canvas.width else marks
    x, y = canvas.width - _length(figures), canvas.height - 1
    canvas.spans(x, y, figures)
    if not y:
        return canvas.area(0, 0, x, 1)
    if held.backs and not held.faces and x > len(LABEL):
        canvas.put(0, y, LABEL, canvas.theme.dim)
    return canvas.area(0, 0, canvas.width, y)


def _draw_bar(
    canvas: Canvas, update: TableUpdate, seat: int, figures: list[Span], *, with_count: bool
) -> Canvas:
    """The last figures give way to the name. Return the part of the bar that is still free."""
    theme, view = canvas.theme, update.view
    on_turn = update.state == "playing" and seat == view.turn
    paper = theme.accent if on_turn else theme.panel or "underline"
    bar = canvas.area(0, 0, canvas.width, 1, paper)
    name = f"{'►' if on_turn else ' '}{update.players[seat].name}"
    figures = [(text, style * (style == theme.alert or not on_turn)) for text, style in figures]
    count = view.seats[seat].count
    badge = f" {counted(count, 'card')} " * with_count
    if badge and len(badge) + columns(name) + _length(figures) >= bar.width:
        badge = f" {count} "
    while (
        figures and len(badge) + min(columns(name), SHORTEST_NAME) + _length(figures) >= bar.width
    ):
        figures.pop()
    end = bar.width - _length(figures)
    bar.spans(end, 0, figures)
    x = bar.put(0, 0, badge, theme.alert if count <= FEW_CARDS else theme.badge[seat])
    tinted = theme.has_tints and not on_turn  # on other bars, some colours are too faint
    x = bar.put(x, 0, fit(name, end - x), theme.player[seat] if tinted else "bold")
    return bar.area(x + 2, 0, end - x - 2, 1)


def _draw_count(canvas: Canvas, count: int, style: str) -> int:
    """In large numerals. Return the column after."""
    lines, word = numerals(str(count)), "card" if count == 1 else "cards"
    column = canvas.area(0, (canvas.height - 3) // 2, max(len(lines[0]), len("cards")), 4)
    for y, line in enumerate([*lines, word]):
        column.centre(y, line, canvas.theme.warning if count <= FEW_CARDS else style)
    return column.width + 1


def _marks(theme: Theme, update: TableUpdate, seat: int) -> list[Span]:
    view = update.view
    held = view.seats[seat]
    call = "UNO!" if held.uno and held.count else "no UNO" if view.exposed == seat else ""
    presence = PRESENCES.get(update.players[seat].presence)
    marks = [(" ", ""), (call, theme.alert)] if call else []
    return [*marks, (f" {presence}", theme.warning)] if presence else marks


def _score(theme: Theme, update: TableUpdate, seat: int) -> list[Span]:
    player = update.players[seat]
    if wins_are_the_score(update):
        return [(f" {counted(player.wins, 'win')} ", theme.dim)]
    return [(f" {player.score} pts ", theme.dim)] * (update.view.rules.scoring != "single")


def _move_spans(move: LastMove | None, theme: Theme, room: int, *, solid: bool) -> list[Span]:
    """As wordy as there is room for."""
    if move is None:
        return []
    if move.face is None:
        return [(move.text if len(move.text) <= room else move.text.removesuffix(", skipped"), "")]
    pad = " " * solid
    style, named_style = (
        theme.card[color] if solid else f"{theme.ink[color]} bold"
        for color in (COLOR_OF[move.face], move.named)
    )
    named = [(f" → {move.named}{pad}", named_style)] * bool(move.named)
    cards = [[(f"{pad}{label}{pad}", style), *named] for label in labels(move.face)]
    choices = [[(f"{move.deed} ", ""), *card] for card in cards[:2]] + cards
    return next((spans for spans in choices if _length(spans) <= room), cards[-1])


def _length(spans: list[Span]) -> int:
    return sum(len(text) for text, _ in spans)
