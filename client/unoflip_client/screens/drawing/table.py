"""The table as a picture: a function of one update. Games and replays both draw it."""

from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.model.recent import Recent
from unoflip_client.screens.drawing.felt import draw_felt
from unoflip_client.screens.drawing.layout import compact, large
from unoflip_client.screens.drawing.layout.places import Places, Reserved
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.seats import draw_plate
from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit, wrap
from unoflip_protocol.messages.updates import TableUpdate

HURRY_SECONDS = 5
CLOCK_WIDTH = len(" 0:00 ")
NOTHING_RESERVED = Reserved()


def draw_table(
    canvas: Canvas,
    update: TableUpdate,
    log: Log,
    recent: Recent,
    *,
    pile_selected: bool = False,
    with_scores: bool = True,
    reserved: Reserved = NOTHING_RESERVED,
    is_compact: bool = False,
) -> Places:
    """Draw the seats, the piles and the log. A small window is compact without being asked."""
    lay_out = compact.lay_out if is_compact or canvas.frame.is_compact else large.lay_out
    places = lay_out(canvas, update, reserved)
    draw_felt(places, update.view, recent.discards[:-1], pile_selected)
    scoreboard = Scoreboard(update)
    for seat, plate in places.plates.items():
        figure = scoreboard.running_figure(seat, brief=True) if with_scores else ""
        draw_plate(plate, update, seat, recent.moves.get(seat), figure)
    log.draw(places.log)
    return places


def draw_prompt(bar: Canvas, text: str, style: str, deadline: float | None = None) -> None:
    """Draw what is awaited, and the time left. Of a bar's rows, it takes the last that it needs."""
    clock_width = 0 if deadline is None else CLOCK_WIDTH
    rows = 1 if columns(text) + clock_width < bar.width else bar.height
    bar = bar.area(0, bar.height - rows, bar.width, rows, style)
    end = bar.width
    if deadline is not None:
        hurry = deadline - bar.frame.now <= HURRY_SECONDS
        countdown = f" {bar.countdown(deadline)} "
        end = bar.right(bar.height - 1, countdown, bar.theme.alert if hurry else "bold")
    for y, line in enumerate(wrap(text, bar.width - 2)[: bar.height - 1]):
        bar.put(1, y, line)
        text = text.removeprefix(line).lstrip()
    bar.put(1, bar.height - 1, fit(text, end - 1))
