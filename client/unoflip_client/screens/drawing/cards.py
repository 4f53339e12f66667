"""A card at any size. Each colour has a shape, so nobody has to tell colours apart."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import (
    DOUBLE,
    SINGLE,
    Canvas,
    Span,
    columns,
    first_fitting,
    remembered,
)
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, Color, Face, Side, spoken

HUGE, LARGE, SMALL = (17, 11), (11, 7), (9, 5)  # columns and rows
SLIM_WIDTH = 5  # the least that has edges beside a large numeral
BARE_WIDTH = 3  # of a card that has only its short name and its shape
OUTLINED_FROM = 7  # the least width of a card that has an outline
_OTHER_SIDE: dict[Side, Side] = {"light": "dark", "dark": "light"}


class Kind(NamedTuple):
    """The words for a kind of card."""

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
# Each colour's shape. They are in the usual fonts, and none is an arrow or a pointer elsewhere.
SHAPES: dict[Color | None, str] = {
    "red": "♥",
    "yellow": "●",
    "green": "♣",
    "blue": "■",
    "pink": "♪",
    "teal": "♠",
    "orange": "☼",
    "purple": "♦",
    None: "",
}
# In this and the next two tables, a | separates the rows.
_NUMERALS = {
    "0": "█▀█|█ █|▀▀▀",
    "1": "▄█ | █ |▀▀▀",
    "2": "▀▀█|█▀▀|▀▀▀",
    "3": "▀▀█|▀▀█|▀▀▀",
    "4": "█ █|▀▀█|  ▀",
    "5": "█▀▀|▀▀█|▀▀▀",
    "6": "█▀▀|█▀█|▀▀▀",
    "7": "▀▀█|  █|  ▀",
    "8": "█▀█|█▀█|▀▀▀",
    "9": "█▀█|▀▀█|▀▀▀",
    "+": " ▄ |▀█▀|   ",
}
# For the kinds that have no numeral, the widest first.
_PICTURES = {
    "skip": ("▀▄▀|▀ ▀",),
    "skip_everyone": ("▀▄▀ ▀▄▀|▀ ▀ ▀ ▀", "▀▄▀|▀ ▀|ALL"),
    "reverse": ("◄══════════||══════════►", "◄════|════►", "◄══|══►"),
    "flip": ("██▌░░|██▌░░", "█▌░|█▌░"),
    "wild_draw_color": (" ▄  █▀▀|▀█▀ █  |    ▀▀▀", _NUMERALS["+"]),
}
# A cell of a picture, as two rows of two.
_DOUBLED = {"▀": "██|  ", "▄": "  |██", "█": "██|██", "▌": "█░|█░", "░": "░░|░░", " ": "  |  "}


def numerals(text: str) -> list[str]:
    """The three rows of some digits and plus signs in large type."""
    glyphs = [_NUMERALS[char].split("|") for char in text]
    return [" ".join(row) for row in zip(*glyphs, strict=True)]


def _paper(face: Face, theme: Theme, muted: bool) -> str:
    return (theme.muted if muted else theme.card)[COLOR_OF[face]]


def chip(face: Face, theme: Theme, muted: bool = False) -> Span:
    """A card as a short label in its colours, such as ♥5 or ♪+5."""
    return labels(face)[-1], _paper(face, theme, muted)


def color_label(color: Color) -> str:
    return f"{SHAPES[color]} {color.upper()}"


@cache
def labels(face: Face) -> list[str]:
    """The ways to name a card, from the longest to the shortest."""
    color, kind = COLOR_OF[face], KINDS[KIND_OF[face]]
    if color is None:
        return [spoken(face), f"wild {kind.short[1:]}".strip(), kind.short]
    shape = SHAPES[color]
    return [
        f"{shape} {spoken(face)}",
        f"{shape} {color} {kind.name.lower()}",
        f"{shape} {color} {kind.short}",
        shape + kind.short,
    ]


def label_within(face: Face, width: int) -> str:
    """The longest name for a card that fits so many columns, or else the shortest."""
    return first_fitting(labels(face), width)


def chips_width(faces: Sequence[Face]) -> int:
    return sum(len(labels(face)[-1]) + 1 for face in faces) - 1


def draw_chips(canvas: Canvas, faces: Sequence[Face], muted: bool) -> None:
    """Draw as many cards as fit as chips, and then a count of the rest."""
    x = y = 0
    for place, face in enumerate(faces):
        text, style = chip(face, canvas.theme, muted)
        if x + len(text) > canvas.width and y + 1 < canvas.height:
            x, y = 0, y + 1
        more = f" …{len(faces) - place - 1}" if place + 1 < len(faces) else ""
        needed = min(columns(text + more), chips_width(faces[place:]))
        if y + 1 >= canvas.height and x + needed > canvas.width:
            canvas.put(x, y, f"…{len(faces) - place}", canvas.theme.dim)
            return
        x = canvas.put(x, y, text, style) + 1


def draw_mini(canvas: Canvas, face: Face, muted: bool) -> None:
    """Draw a card in three columns and two rows or more, for a large hand."""
    color, style = COLOR_OF[face], _paper(face, canvas.theme, muted)
    canvas.put(0, 0, KINDS[KIND_OF[face]].short.center(3), style)
    canvas.put(0, canvas.height - 1, _color_mark(color).center(3), style)


@remembered
def draw_covered(canvas: Canvas, face: Face, shown: int, muted: bool = False) -> None:
    """Draw a card that another will cover, all but its first `shown` columns."""
    color, space = COLOR_OF[face], shown - 1
    card = canvas.area(0, 0, canvas.width, canvas.height, _paper(face, canvas.theme, muted))
    card.outline()
    short = KINDS[KIND_OF[face]].short
    if len(short) > space:
        short = short.replace("W+", "+")
    card.put(1, 1, short[:space])
    card.put(1, max(card.height - 2, 2), _color_mark(color)[:space])


def _color_mark(color: Color | None) -> str:
    """What stands for a card's colour in three columns."""
    return SHAPES[color] or "ANY"


@remembered
def draw_card(
    canvas: Canvas, face: Face, muted: bool = False, selected: bool = False, back: bool = False
) -> None:
    """Fill the canvas, which is at least BARE_WIDTH by five, with a card."""
    theme, color, kind = canvas.theme, COLOR_OF[face], KINDS[KIND_OF[face]]
    if canvas.width < SLIM_WIDTH:
        canvas.fill(" ", _paper(face, theme, muted))
        draw_mini(canvas.area(0, 1, canvas.width, canvas.height - 2), face, muted)
        return
    card = _draw_blank(canvas, face, muted, selected)
    side = _OTHER_SIDE[theme.side] if back else theme.side
    colors = COLORS[side]  # that a wild shows
    border = 1 if card.height > SMALL[1] else 0  # a low card has its words in its border
    inside = card.area(1, border, card.width - 2, card.height - 2 * border)
    inside.put(0, 0, kind.short)
    middle = inside.area(0, 1, inside.width, inside.height - 2)
    if face == "wild" and not (theme.colorless or canvas.frame.ascii):
        inks = theme.ink if muted else theme.face
        _draw_quarters(middle, [inks[each] for each in colors])
    else:
        lines = _picture(KIND_OF[face], middle.width, middle.height, canvas.frame.ascii)
        for y, line in enumerate(lines, (middle.height - len(lines)) // 2):
            middle.centre(y, line)
    name = color_label(color) if color else "WILD"
    last = inside.height - 1
    if len(name) > inside.width:
        _draw_short_foot(inside, color)
    elif color:
        inside.centre(last, f" {name} " if len(name) + 2 <= inside.width else name)
    else:
        rainbow = [theme.ink[each] if muted else theme.card[each] for each in colors]
        inside.spans((inside.width - 4) // 2, last, zip(name, rainbow, strict=True))


def _draw_short_foot(inside: Canvas, color: Color | None) -> None:
    """Draw a card's colour where its shape and its name don't fit on one row."""
    if color and len(color) <= inside.width and inside.width > BARE_WIDTH:
        inside.right(0, SHAPES[color])
        inside.centre(inside.height - 1, color.upper())
    else:
        inside.centre(inside.height - 1, _color_mark(color))


def _draw_blank(canvas: Canvas, face: Face, muted: bool, selected: bool) -> Canvas:
    """Draw a card's paper and edge, and return the card."""
    theme, width, height = canvas.theme, canvas.width, canvas.height
    card = canvas.area(0, 0, width, height, _paper(face, theme, muted))
    if selected or width >= OUTLINED_FROM or (muted and not theme.has_tints):
        card.outline(DOUBLE if selected else SINGLE)
    elif canvas.frame.ascii:
        canvas.area(width - 1, 0, 1, height).fill(" ")
    else:  # half a column off each side keeps it apart from its neighbours
        edge = (theme.tint if muted else theme.face)[COLOR_OF[face]]
        canvas.area(0, 0, 1, height).fill("▐", edge)
        canvas.area(width - 1, 0, 1, height).fill("▌", edge)
    return card


def _draw_quarters(canvas: Canvas, inks: list[str]) -> None:
    """Draw a wild's four colours."""
    height = (canvas.height + 1) // 3
    quarters = canvas.middle(4 * height + 2, 2 * height)
    width = quarters.width // 2
    for place, ink in enumerate(inks):
        row, column = divmod(place, 2)
        x = quarters.width - width if column else 0
        quarters.area(x, row * height, width, height).fill("█", ink)


@cache
def _picture(kind: str, width: int, height: int, ascii: bool) -> list[str]:
    """The rows in the middle of a card: the largest picture that fits, over its name if that fits.

    Without block glyphs there is only the name.
    """
    short, name, _ = KINDS[kind]
    if ascii or kind == "wild":
        wordings = [name], name.split(), [short]
        return next(words for words in wordings if max(map(len, words)) <= width)
    pictures = [picture.split("|") for picture in _PICTURES.get(kind, ())]
    if not pictures:
        digits = short.removeprefix("W")
        pictures = [numerals(digits), numerals(digits[0])]
    if height >= 5:
        pictures = [lines for small in pictures for lines in (_doubled(small), small) if lines]
    lines = next(lines for lines in pictures if len(lines[0]) <= width and len(lines) <= height)
    named = not kind.isdigit() and len(name) <= width and len(lines) < height
    return [*lines, name] if named else lines


def _doubled(lines: list[str]) -> list[str]:
    """A picture at twice the size, or nothing if it isn't made of blocks."""
    if not all(cell in _DOUBLED for line in lines for cell in line):
        return []
    halves = [[_DOUBLED[cell].split("|") for cell in line] for line in lines]
    rows = ["".join(row) for line in halves for row in zip(*line, strict=True)]
    return [row for row in rows if row.strip()]
