"""The table as a picture: a function of one update. Games and replays both draw it."""

from dataclasses import dataclass

from unoflip_client.screens.drawing.cards import LARGE, SMALL, draw_back, draw_card
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.seats import PLATE_HEIGHT, draw_plate, seat_boxes, sit_opposite
from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, fit
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.view import View
from unoflip_protocol.updates import TableUpdate

SIDE_LOG_FROM = 124  # columns
MAX_RING = (136, 21)
ROOMY_FROM = 17  # rows of the ring
PILES_WIDTH = 34


@dataclass
class Places:
    """Where things are, for the caller's own drawing, clicks and animations."""

    ring: Canvas
    felt: Canvas
    draw_pile: Canvas
    discard: Canvas
    plates: dict[int, Canvas]
    log: Canvas
    above_prompt: Canvas  # for a question that needs more than a line
    prompt: Canvas
    hand: Canvas
    hint: Canvas


def draw_table(canvas: Canvas, update: TableUpdate, log: Log, drawing: bool = False) -> Places:
    """Draw the seats, the piles and the log. `drawing` selects the draw pile."""
    places = _lay_out(canvas, update)
    _draw_felt(places.felt, update.view)
    _draw_piles(places, update.view, drawing)
    for seat, plate in places.plates.items():
        draw_plate(plate, update, seat, roomy=places.ring.height >= ROOMY_FROM)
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


def _lay_out(canvas: Canvas, update: TableUpdate) -> Places:
    width, height = canvas.width, canvas.height
    hand_height = 0 if update.view.seat is None else 6 if height < 29 else 8
    margin = int(hand_height > 0 and height >= 33)
    prompt_y = height - 2 - hand_height - 2 * margin
    log_width = min(width // 4 + 6, 60) if width >= SIDE_LOG_FROM else 0
    main = canvas.area(0, 1, width - log_width, prompt_y - 1)
    # A short window gives the log the rows of a far side where nobody sits.
    spare = 0 if sit_opposite(len(update.players)) or main.height > 16 else PLATE_HEIGHT
    log_height = 0 if log_width else max(2, (main.height - 12) // 2) + spare
    body = main.area(0, 0, main.width, main.height - log_height)
    padding = 2 * (body.height >= 16)
    ring = body.middle(
        min(body.width - 2 * (body.width > 84), MAX_RING[0]),
        min(body.height - padding, MAX_RING[1]),
    )
    far_height = PLATE_HEIGHT - spare + (ring.height >= 14) + (ring.height >= ROOMY_FROM)
    felt_width = PILES_WIDTH + 2 + max(ring.width - 80, 0) // 8 * 2
    felt_height = (ring.height - far_height - 1) | 1  # odd, so that the piles are in its middle
    felt = ring.area((ring.width - felt_width) // 2, far_height, felt_width, felt_height)
    felt.paper = canvas.theme.felt
    spread = min((felt.width - PILES_WIDTH) // 4, 3)
    piles = felt.middle(PILES_WIDTH + 2 * spread, LARGE[1])
    if log_width:
        panel = canvas.area(main.width, 1, log_width, main.height)
        panel.area(0, 0, 1, panel.height).fill("│", canvas.theme.dim)
        log = panel.area(2, 0, log_width - 3, panel.height)
    else:
        log = main.area(1, body.height, main.width - 2, log_height)
    boxes = seat_boxes(update, ring.box, felt.box)
    return Places(
        ring,
        felt,
        piles.area(1, 1, *SMALL),
        piles.area(SMALL[0] + 2 + spread, 0, *LARGE),
        {seat: canvas.area(*box) for seat, box in boxes.items()},
        log,
        main,
        canvas.area(0, prompt_y, width, 1),
        canvas.area(0, prompt_y + 1 + margin, width, hand_height),
        canvas.area(0, height - 1, width, 1),
    )


def _draw_felt(felt: Canvas, view: View) -> None:
    """The rim has the colour in play, and arrows that run the way of play."""
    theme = felt.theme
    felt.fill(" ")
    rim = f"{theme.line[view.color]} bold"
    felt.outline("█" * 6 if theme.colorless and view.side == "dark" else DOUBLE, rim)
    far, left, right = ("►", "▲", "▼") if view.clockwise else ("◄", "▼", "▲")
    for x in range(3, felt.width - 2, 6):
        felt.put(x, 0, far, rim)
    for y in range(2, felt.height - 1, 4):
        felt.put(0, y, left, rim)
        felt.put(felt.width - 1, y, right, rim)


def _draw_piles(places: Places, view: View, selected: bool) -> None:
    felt, pile, discard = places.felt, places.draw_pile, places.discard
    theme = felt.theme
    column = felt.area(pile.x - felt.x, pile.y - felt.y - 1, pile.width, LARGE[1])
    column.centre(0, "► draw" if selected else f"{view.draw_pile} left", theme.accent * selected)
    if view.draw_pile:
        draw_back(pile, view.draw_back, selected)
        column.centre(LARGE[1] - 1, "its back" if view.draw_back else "", theme.dim)
    else:
        column.centre(3, "empty", theme.dim)
    draw_card(discard, view.top)

    gap = discard.x - pile.x - pile.width
    notes = felt.area(discard.x - felt.x + discard.width + gap, discard.y - felt.y, 10, LARGE[1])
    notes.centre(1, "colour", theme.dim)
    notes.centre(2, (view.color or "?").upper().center(10), theme.card[view.color])
    if view.penalty and view.penalty.count:
        notes.centre(0, f"+{view.penalty.count} cards".center(10), theme.alert)
    notes.centre(4, "► ► ►" if view.clockwise else "counter-", theme.dim)
    notes.centre(5, "clockwise", theme.dim)
