"""A card in four sizes. Each one spells its colour, so none relies on it."""

from collections.abc import Sequence
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import DOUBLE, SINGLE, Canvas, Span, columns
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, Color, Face

LARGE, SMALL = (11, 7), (9, 5)
INDEX_WIDTH = 4  # the strip of an overlapped card that still tells what it is


class Kind(NamedTuple):
    short: str  # at most three columns
    name: str
    effect: str


KINDS = {str(number): Kind(str(number), str(number), "") for number in range(1, 10)} | {
    "draw_one": Kind("+1", "DRAW 1", "the next player draws 1 and loses the turn"),
    "draw_five": Kind("+5", "DRAW 5", "the next player draws 5 and loses the turn"),
    "skip": Kind("Skp", "SKIP", "the next player loses the turn"),
    "skip_everyone": Kind("All", "SKIP ALL", "everybody else is skipped, so you go again"),
    "reverse": Kind("Rev", "REVERSE", "play changes direction"),
    "flip": Kind("Flp", "FLIP", "every card turns over to its other side"),
    "wild": Kind("W", "ANY", "goes on anything, and you name the colour"),
    "wild_draw_two": Kind("W+2", "DRAW 2", "name a colour; the next player draws 2"),
    "wild_draw_color": Kind("W+C", "DRAW COLOR", "the next player draws until your colour comes"),
}
# Each colour in a chip, and in a corner.
COLOR_LABELS: dict[Color | None, tuple[str, str]] = {
    "red": ("R", "RED"),
    "yellow": ("Y", "YEL"),
    "green": ("G", "GRN"),
    "blue": ("B", "BLU"),
    "pink": ("Pk", "PNK"),
    "teal": ("T", "TEA"),
    "orange": ("O", "ORG"),
    "purple": ("Pu", "PUR"),
    None: ("", "ANY"),
}
_PICTURES = {
    "1": "▄█ | █ |▀▀▀",
    "2": "▀▀█|█▀▀|▀▀▀",
    "3": "▀▀█|▀▀█|▀▀▀",
    "4": "█ █|▀▀█|  ▀",
    "5": "█▀▀|▀▀█|▀▀▀",
    "6": "█▀▀|█▀█|▀▀▀",
    "7": "▀▀█|  █|  ▀",
    "8": "█▀█|█▀█|▀▀▀",
    "9": "█▀█|▀▀█|▀▀▀",
    "draw_one": " ▄  ▄█ |▀█▀  █ |    ▀▀▀",
    "draw_five": " ▄  █▀▀|▀█▀ ▀▀█|    ▀▀▀",
    "wild_draw_two": " ▄  ▀▀█|▀█▀ █▀▀|    ▀▀▀",
    "skip": "▀▄▀|▀ ▀|SKIP",
    "skip_everyone": "X X X|SKIP|ALL",
    "reverse": "◄════|════►|REVERSE",
    "flip": "██░░|██░░|FLIP",
}


def chip(face: Face, theme: Theme, muted: bool = False) -> Span:
    """A card in a few columns, such as R5 or Pk+5."""
    color = COLOR_OF[face]
    style = theme.ink[color] if muted else theme.card[color]
    return COLOR_LABELS[color][0] + KINDS[KIND_OF[face]].short, style


def draw_chips(canvas: Canvas, faces: Sequence[Face], x: int = 0, muted: bool = False) -> None:
    """As many chips as fit, from a column of the first row, and a count of the rest."""
    y = 0
    for place, face in enumerate(faces):
        text, style = chip(face, canvas.theme, muted)
        if x + len(text) > canvas.width and y + 1 < canvas.height:
            x, y = 0, y + 1
        more = f" …{len(faces) - place - 1}" if place + 1 < len(faces) else ""
        if y + 1 >= canvas.height and x + columns(text + more) > canvas.width:
            canvas.put(x, y, f"…{len(faces) - place}", canvas.theme.dim)
            return
        x = canvas.put(x, y, text, style) + 1


def draw_mini(canvas: Canvas, face: Face, muted: bool) -> None:
    """Three columns by two rows, for a hand of dozens."""
    color = COLOR_OF[face]
    style = canvas.theme.muted[color] if muted else canvas.theme.card[color]
    canvas.put(0, 0, KINDS[KIND_OF[face]].short.center(3), style)
    canvas.put(0, 1, COLOR_LABELS[color][1], style)


def draw_card(canvas: Canvas, face: Face, muted: bool = False, selected: bool = False) -> None:
    """Fill the canvas with a card, or if that is too narrow, with the strip that a fan shows."""
    theme, color, kind = canvas.theme, COLOR_OF[face], KINDS[KIND_OF[face]]
    paper = theme.muted[color] if muted else theme.card[color]
    card = canvas.area(0, 0, canvas.width, canvas.height, paper)
    card.outline(DOUBLE if selected else SINGLE)
    if card.width < SMALL[0]:
        card.put(1, 1, kind.short)
        card.put(1, card.height - 2, COLOR_LABELS[color][1])
        return
    # A small card has its index and its colour in the border.
    top = (card.height - SMALL[1]) // 2
    inside = card.area(1, top, card.width - 2, SMALL[1])
    inside.put(0, 0, kind.short)
    picture = _PICTURES.get(KIND_OF[face]) if not canvas.frame.ascii else None
    words = [kind.name] if len(kind.name) <= inside.width else kind.name.split()
    lines = picture.split("|") if picture else words
    for y, line in enumerate(lines, 1 if len(lines) > 1 else 2):
        inside.centre(y, line)
    if color:
        inside.centre(4, color.upper().center(min(len(color) + 2, inside.width)))
        return
    rainbow = [theme.ink[c] if muted else theme.card[c] for c in COLORS[theme.side]]
    inside.spans((inside.width - 4) // 2, 4, zip("WILD", rainbow, strict=True))
    if face == "wild" and not (theme.colorless or canvas.frame.ascii):
        inks = [(theme.ink if muted else theme.line)[c] for c in COLORS[theme.side]]
        for y, pair in ((1, inks[:2]), (2, inks[2:])):
            inside.spans((inside.width - 6) // 2, y, [("███", ink) for ink in pair])


def draw_back(canvas: Canvas, back: Face | None, selected: bool) -> None:
    """A card that lies face down, and what its back shows if that may be seen."""
    theme = canvas.theme
    card = canvas.area(0, 0, canvas.width, canvas.height, theme.panel)
    card.fill("░", theme.dim)
    card.outline(DOUBLE if selected else SINGLE, theme.key if selected else theme.dim)
    if back:
        color, kind = COLOR_OF[back], KINDS[KIND_OF[back]]
        name = kind.name if len(kind.name) <= card.width - 2 else kind.short
        for y, line in enumerate((name, (color or "wild").upper()), 2):
            card.centre(y, line.center(card.width - 2), f"{theme.ink[color]} bold")
