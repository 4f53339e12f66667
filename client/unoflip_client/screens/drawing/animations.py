"""Short animations. They are drawn over the true table, so input never waits for one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from unoflip_client.model.play.narration import called
from unoflip_client.screens.drawing.cards import chip
from unoflip_client.screens.drawing.layout.places import Places
from unoflip_client.screens.toolkit.canvas import Canvas, Span, splice
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine import events as ev
from unoflip_net.engine.cards import COLORS
from unoflip_protocol.messages.updates import TableUpdate

FRAME_SECONDS = 1 / 30
FLIGHT_SECONDS = 0.25
WIPE_SECONDS = 0.45
BANNER_SECONDS = 1.6
CARD_SECONDS = 0.12  # between the cards of a penalty
LONGEST_DRAW_SECONDS = 2.5
CONFETTI_SECONDS = 2.2


@dataclass
class Animation:
    """What the latest update with events did to the table."""

    update: TableUpdate
    before: TableUpdate | None
    began: float

    def draw(self, canvas: Canvas, places: Places) -> None:
        age = canvas.frame.now - self.began
        banner = ""
        banner_seconds = BANNER_SECONDS
        draws = [event for event in self.update.events if isinstance(event, ev.Drew)]
        for event in self.update.events:
            if isinstance(event, ev.Played):
                card = chip(event.face, canvas.theme)
                _fly(canvas, card, places.plates[event.seat], places.piles.discard, age)
            elif isinstance(event, ev.Drew) and event.count and event is draws[0]:
                # A failed challenge draws twice, and that is one penalty.
                whole = ev.Drew(event.seat, sum(draw.count for draw in draws), event.cause)
                drawn = _draw_cards(canvas, places, whole, age)
                if event.cause != "turn":
                    mark = "…" if drawn < whole.count else "!"
                    banner = f"{self._name(event.seat)} +{drawn}{mark}"
                    banner_seconds += whole.count * _interval(whole)
            elif isinstance(event, ev.Skipped) and banner:
                continue  # the penalty that caused it says more
            else:
                banner = self._banner(event) or banner
        if banner and age < banner_seconds:
            canvas.frame.expire_in(banner_seconds - age)
            places.felt.centre(0, f"  {banner}  ", canvas.theme.alert)

    def _name(self, seat: int) -> str:
        return "YOU" if seat == self.update.view.seat else called(self.update, seat)

    def _banner(self, event: ev.Event) -> str:
        match event:
            case ev.Flipped(side):
                return f"FLIP! THE {side.upper()} SIDE"
            case ev.Skipped(seat):
                return f"{self._name(seat)}: SKIPPED"
            case ev.WentAgain(seat):
                return f"{self._name(seat)} AGAIN"
            case ev.Reversed():
                return "REVERSE!"
            case ev.Swapped():
                return "HANDS SWAPPED!"
            case ev.CalledUno(seat):
                return f"{self._name(seat)}: UNO!"
        return ""

    def wipe(
        self,
        canvas: Canvas,
        theme_of: Callable[[TableUpdate], Theme],
        draw: Callable[[Canvas, TableUpdate], object],
    ) -> None:
        """After a Flip, draw the old side over the edges, so the new one opens from the middle."""
        frame, before = canvas.frame, self.before
        progress = (frame.now - self.began) / WIPE_SECONDS
        if progress >= 1 or before is None or before.view.side == self.update.view.side:
            return
        frame.expire_in(FRAME_SECONDS)
        old = replace(frame, rows=[row[:] for row in frame.rows], clicks=[])
        theme = theme_of(before)
        draw(Canvas(old, theme).area(*canvas.box, theme.paper), before)
        edge = round(canvas.width / 2 * (1 - progress))
        for row, old_row in zip(frame.rows[: canvas.height], old.rows, strict=False):
            if edge:
                splice(row, 0, old_row[:edge])
                splice(row, canvas.width - edge, old_row[-edge:])


def _interval(event: ev.Drew) -> float:
    """The seconds between two cards of a draw. A Wild Draw Color is slower, for the suspense."""
    seconds = 2 * CARD_SECONDS if event.cause == "draw_color" else CARD_SECONDS
    return min(seconds, LONGEST_DRAW_SECONDS / event.count)


def _draw_cards(canvas: Canvas, places: Places, event: ev.Drew, age: float) -> int:
    """Send cards from the pile to a seat, and return how many have left so far."""
    drawn = min(int(age / _interval(event)) + 1, event.count)
    back = ("░░░", canvas.theme.accent)
    for card in range(drawn):
        card_age = age - card * _interval(event)
        _fly(canvas, back, places.piles.draw_pile, places.plates[event.seat], card_age)
    return drawn


def _fly(canvas: Canvas, card: Span, start: Canvas, end: Canvas, age: float) -> None:
    """Draw a card on its way from one place to another."""
    if age >= FLIGHT_SECONDS:
        return
    canvas.frame.expire_in(FRAME_SECONDS)
    (from_x, from_y), (to_x, to_y) = start.box.centre, end.box.centre
    x = round(from_x + (to_x - from_x) * age / FLIGHT_SECONDS)
    y = round(from_y + (to_y - from_y) * age / FLIGHT_SECONDS)
    text, style = card
    for row, line in enumerate(("", text, ""), y - 1):
        canvas.put(x - 2, row, line.center(5), style)


def draw_confetti(canvas: Canvas, began: float) -> None:
    """Draw falling confetti, only on empty cells so that the scores can be read meanwhile."""
    age, theme = canvas.frame.now - began, canvas.theme
    if age >= CONFETTI_SECONDS:
        return
    canvas.frame.expire_in(2 * FRAME_SECONDS)
    scatter = Random(0)  # the same pieces in every frame
    for _ in range(canvas.width):
        x = scatter.randrange(canvas.width)
        delay = scatter.random()
        color = scatter.randrange(4)
        y = int((age - delay) / (CONFETTI_SECONDS - 1) * canvas.height)
        if 0 < y < canvas.height:
            column = canvas.x + x
            around = canvas.frame.rows[canvas.y + y][max(0, column - 1) : column + 2]
            if all(cell.char == " " and cell.style.strip() == canvas.paper for cell in around):
                canvas.put(x, y, "•▀▄"[x % 3], theme.face[COLORS[theme.side][color]])
