"""The table as a picture: a function of one update. Games and replays both draw it."""

from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.model.recent import Recent
from unoflip_client.screens.drawing.felt import draw_felt
from unoflip_client.screens.drawing.layout import Places, lay_out
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.seats import draw_plate
from unoflip_client.screens.toolkit.canvas import Canvas, Frame, fit, wrap
from unoflip_protocol.messages.updates import TableUpdate

HURRY_SECONDS = 5


def draw_table(
    canvas: Canvas,
    update: TableUpdate,
    log: Log,
    recent: Recent,
    *,
    pile_selected: bool = False,
    with_scores: bool = True,
    band: int = 0,
    kept_free: int = 0,
) -> Places:
    """Draw the seats, the piles and the log. `lay_out` explains `band` and `kept_free`."""
    places = lay_out(canvas, update, band, kept_free)
    draw_felt(places, update.view, recent.discards[:-1], pile_selected)
    scoreboard = Scoreboard(update)
    for seat, plate in places.plates.items():
        figure = scoreboard.running_figure(seat, brief=True) if with_scores else ""
        draw_plate(plate, update, seat, recent.moves.get(seat), figure)
    log.draw(places.log)
    return places


def prompt_rows(frame: Frame) -> int:
    return 2 if frame.is_narrow else 1


def draw_prompt(bar: Canvas, text: str, style: str, deadline: float | None = None) -> None:
    """Fill a bar of one row or more with what is awaited, and the time left."""
    bar = bar.area(0, 0, bar.width, bar.height, style)
    end = bar.width
    if deadline is not None:
        hurry = deadline - bar.frame.now <= HURRY_SECONDS
        countdown = f" {bar.countdown(deadline)} "
        end = bar.right(bar.height - 1, countdown, bar.theme.alert if hurry else "bold")
    for y, line in enumerate(wrap(text, bar.width - 2)[: bar.height - 1]):
        bar.put(1, y, line)
        text = text.removeprefix(line).lstrip()
    bar.put(1, bar.height - 1, fit(text, end - 1))
