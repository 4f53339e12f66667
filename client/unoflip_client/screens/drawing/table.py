"""The table as a picture: a function of one update. Games and replays both draw it."""

from unoflip_client.model.recent import Recent
from unoflip_client.screens.drawing.felt import draw_felt
from unoflip_client.screens.drawing.layout import Places, lay_out
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.seats import draw_plate
from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_net.engine.rules import Rules
from unoflip_protocol.messages.updates import TableUpdate


def draw_table(
    canvas: Canvas,
    update: TableUpdate,
    log: Log,
    drawing: bool = False,
    recent: Recent | None = None,
    band: int = 0,
    kept_free: int = 0,
) -> Places:
    """Draw the seats, the piles and the log. `drawing` selects the draw pile.

    `band` is the rows above the prompt that the caller will fill, and that the log keeps out of.
    The table keeps out of `kept_free` rows there.
    """
    places, recent = lay_out(canvas, update, band, kept_free), recent or Recent()
    draw_felt(places, update.view, recent.discards[:-1], drawing)
    for seat, plate in places.plates.items():
        draw_plate(plate, update, seat, recent.moves.get(seat))
    log.draw(places.log)
    return places


def match_length(rules: Rules, round_number: int) -> str:
    if rules.scoring == "single":
        return "One round"
    if rules.rounds:
        return f"Round {round_number} of {rules.rounds}"
    return f"Round {round_number}, to {rules.target}"


def draw_prompt(bar: Canvas, text: str, style: str, deadline: float | None = None) -> None:
    """The bar that says what is awaited, with the time left."""
    bar = bar.area(0, 0, bar.width, 1, style)
    end = bar.width
    if deadline is not None:
        hurry = deadline - bar.frame.now <= 5
        end = bar.right(0, f" {bar.countdown(deadline)} ", bar.theme.alert if hurry else "bold")
    bar.put(1, 0, fit(text, end - 1))
