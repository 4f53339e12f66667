"""A grid of cells to draw on. Text is never markup here, and is measured in columns."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from itertools import groupby
from typing import Concatenate, Literal, NamedTuple, ParamSpec

from prompt_toolkit.layout.screen import Char
from prompt_toolkit.utils import get_cwidth

from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.text import AS_EMOJI, JOINER, MODIFIERS, SKIN_TONES, minutes_and_seconds

# Every glyph that the screens use, and its ASCII substitute. The usual fonts have them all (WGL4).
GLYPHS = "─│┌┐└┘├┬═║╔╗╚╝▀▄█▌▐░►◄▲▼←→↑↓·•…♥●♣■♪♠☼♦"
_TO_ASCII = str.maketrans(GLYPHS, '-|++++++=#####"_#||:><^v<>^v-*~vo&#~^*%')
# The lines of an outline: its top row, its side, and its bottom corners.
SINGLE, DOUBLE = "┌─┐│└┘", "╔═╗║╚╝"
# The least for the large layouts. Windows leaves one of a window's 80 columns unused.
LARGE_WIDTH, LARGE_HEIGHT = 79, 24
REMEMBERED_PICTURES = 512  # of each kind
_MODIFIER_WIDTHS = dict.fromkeys(SKIN_TONES, 2) | {AS_EMOJI: 1}

Span = tuple[str, str]  # text, style
Click = Callable[[], object]
# What a player works the screens with. A browser has real buttons in place of the footer, and is
# worked either by keys and a mouse, or by touch.
Controls = Literal["terminal", "browser", "touch"]
_P = ParamSpec("_P")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2


class Target(NamedTuple):
    """An area that takes clicks."""

    name: Hashable  # what it stands for, by which it is found again in a later frame
    box: Box
    lift: float  # the rows by which it lies above its box; only a finger hits part of a row

    def holds(self, x: float, y: float) -> bool:
        box = self.box
        return 0 <= x - box.x < box.width and 0 <= y + self.lift - box.y < box.height


@dataclass
class Frame:
    """One drawing: its cells, where it can be clicked, and when it goes out of date."""

    rows: list[list[Char]]
    now: float
    ascii: bool
    encoding: str
    controls: Controls = "terminal"
    clicks: list[tuple[Target, Click]] = field(default_factory=list)
    buttons: list[Key | None] = field(default_factory=list)  # a browser's, by their places
    cursor: tuple[int, int] | None = None
    expires: float | None = None
    title: str = ""  # of the window
    notice_end: int | None = None  # the row above which a notice goes, if not at the bottom

    @property
    def is_narrow(self) -> bool:
        return len(self.rows[0]) < LARGE_WIDTH

    @property
    def is_compact(self) -> bool:
        """Whether the window is too narrow or too short for the large layouts."""
        return self.is_narrow or len(self.rows) < LARGE_HEIGHT

    def expire_in(self, seconds: float) -> None:
        """Ask for a new frame within so many seconds."""
        if self.expires is None or self.now + seconds < self.expires:
            self.expires = self.now + seconds

    def click_at(self, x: int, y: int) -> Click | None:
        return next((click for target, click in reversed(self.clicks) if target.holds(x, y)), None)


class Canvas:
    """A rectangle of a frame. Whatever is drawn outside it is cut off."""

    def __init__(self, frame: Frame, theme: Theme) -> None:
        self.frame = frame
        self.theme = theme
        self.paper = theme.paper  # the style under whatever is drawn
        self.x = self.y = 0
        self.width, self.height = len(frame.rows[0]), len(frame.rows)

    def area(self, x: int, y: int, width: int, height: int, paper: str | None = None) -> "Canvas":
        """A part of this canvas. With `paper`, it is wiped to that style."""
        part = object.__new__(Canvas)  # a frame has hundreds, and copy() is slow
        part.frame = self.frame
        part.theme = self.theme
        part.paper = self.paper
        x, y = max(x, 0), max(y, 0)
        part.x, part.y = self.x + x, self.y + y
        part.width = max(min(width, self.width - x), 0)
        part.height = max(min(height, self.height - y), 0)
        if paper is not None:
            part.paper = paper
            part.fill(" ")
        return part

    def middle(self, width: int, height: int, paper: str | None = None) -> "Canvas":
        """A part of this size in the middle of this canvas."""
        return self.area(
            (self.width - width) // 2, (self.height - height) // 2, width, height, paper
        )

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write from a column onwards, and return the column after."""
        frame = self.frame
        cells = _cells(text, f"{self.paper} {style}", frame.ascii, frame.encoding)
        start, end = max(x, 0), min(x + len(cells), self.width)
        if 0 <= y < self.height and start < end:
            splice(frame.rows[self.y + y], self.x + start, cells[start - x : end - x])
        return x + len(cells)

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, style in spans:
            x = self.put(x, y, text, style)
        return x

    def centre(self, y: int, text: str, style: str = "") -> None:
        text = fit(text, self.width)
        self.put((self.width - columns(text)) // 2, y, text, style)

    def right(self, y: int, text: str, style: str = "") -> int:
        """Write up to the right edge, and return the column where the text starts."""
        start = self.width - columns(text)
        self.put(start, y, text, style)
        return start

    def paragraph(self, y: int, text: str, style: str = "") -> int:
        """Write wrapped text, and return the row after."""
        for line in wrap(text, self.width):
            self.put(0, y, line, style)
            y += 1
        return y

    def centred_paragraph(self, y: int, text: str, style: str = "") -> int:
        """Write wrapped text with each line in the middle, and return the row after."""
        for line in wrap(text, self.width):
            self.centre(y, line, style)
            y += 1
        return y

    def banner(self, y: int, lines: Iterable[str], paper: str, style: str = "") -> int:
        """Write lines on bars of the full width, and return the row after."""
        for line in lines:
            self.area(0, y, self.width, 1, paper).put(1, 0, line, style)
            y += 1
        return y

    def fill(self, glyph: str, style: str = "") -> None:
        for y in range(self.height):
            self.put(0, y, glyph * self.width, style)

    def outline(self, lines: str = SINGLE, style: str = "") -> None:
        top_left, across, top_right, down, bottom_left, bottom_right = tuple(lines)
        self.put(0, 0, top_left + across * (self.width - 2) + top_right, style)
        for y in range(1, self.height - 1):
            self.put(0, y, down, style)
            self.put(self.width - 1, y, down, style)
        self.put(0, self.height - 1, bottom_left + across * (self.width - 2) + bottom_right, style)

    def panel(self, title: str, lines: str = SINGLE) -> "Canvas":
        """Draw an outline with a title, and return its inside."""
        self.outline(lines, self.theme.dim)
        self.put(2, 0, f" {fit(title, self.width - 6)} ", "bold")
        return self.area(2, 1, self.width - 4, self.height - 2)

    def on_click(self, name: Hashable, click: Click, lift: float = 0) -> None:
        self.frame.clicks.append((Target(name, self.box, lift), click))

    def countdown(self, deadline: float) -> str:
        """The time left as a clock shows it. The frame expires when that changes."""
        left = max(deadline - self.frame.now, 0)
        if left:
            self.frame.expire_in(left % 1 or 1)
        return minutes_and_seconds(left)


def remembered(
    draw: Callable[Concatenate[Canvas, _P], None],
) -> Callable[Concatenate[Canvas, _P], None]:
    """Decorate a drawing function so that each picture is drawn once, and then copied.

    The picture must depend on nothing but the arguments. It hides whatever was on its canvas, and
    takes no clicks.
    """
    pictures: dict[object, list[list[Char]]] = {}

    @wraps(draw)
    def copy(canvas: Canvas, /, *args: _P.args, **options: _P.kwargs) -> None:
        frame, (x, y, width, height) = canvas.frame, canvas.box
        look = width, height, canvas.theme, canvas.paper, frame.ascii, frame.encoding
        key = look, args, *options.items()
        rows = frame.rows[y : y + height] if width else []
        if key in pictures:
            for row, cells in zip(rows, pictures[key], strict=True):
                splice(row, x, cells)
            return
        if len(pictures) >= REMEMBERED_PICTURES:
            pictures.clear()
        canvas.fill(" ")
        draw(canvas, *args, **options)
        pictures[key] = [row[x : x + width] for row in rows]

    return copy


def splice(row: list[Char], start: int, cells: list[Char]) -> None:
    """Replace cells of a row, and blank any wide character that is cut at either end."""
    end = start + len(cells)
    row[start:end] = cells
    for edge in (start, end):
        # A character that begins before the edge must not reach over it.
        first = max(edge - 1, 0)
        while first and not row[first].char:
            first -= 1
        if edge and first + row[first].width > edge:
            row[first:edge] = [cell(" ", old.style) for old in row[first:edge]]
        # The empty cells after the edge have lost the character that they belonged to.
        after = edge
        while after < len(row) and not row[after].char:
            row[after] = Char(" ", row[after].style)
            after += 1


cell = lru_cache(maxsize=16_384)(Char)  # shared cells make rows quick to compare


@lru_cache(maxsize=8192)
def _cells(text: str, style: str, ascii: bool, encoding: str) -> list[Char]:
    """A text as one cell for each column. A wide character's later cells are empty."""
    if ascii:
        text = text.translate(_TO_ASCII)
    cells: list[Char] = []
    first = 0  # the cell that holds the latest character
    for char in text:
        width = _width(char)
        if not can_encode(char, encoding):
            if width:
                first = len(cells)
            cells += [cell("?", style)] * width
        elif cells and (char in MODIFIERS or not width or cells[first].char.endswith(JOINER)):
            # It joins the character before it, as an accent or a part of an emoji does.
            if char in MODIFIERS or char.isprintable():
                cells += [cell("", style)] * width
                cells[first] = Char(cells[first].char + char, style)
                cells[first].width = len(cells) - first
        elif width:
            first = len(cells)
            cells.append(cell(char, style))
            if width > 1:
                cells.append(cell("", style))
    return cells


def _width(char: str) -> int:
    """The most columns that any terminal gives a character.

    Some terminals draw a skin tone apart, or widen an emoji.
    """
    return _MODIFIER_WIDTHS.get(char) or get_cwidth(char)


def can_encode(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except (UnicodeError, LookupError):
        return text.isascii()
    return True


def columns(text: str) -> int:
    """How many columns a text takes."""
    return len(text) if text.isascii() else sum(map(_width, text))


def _head(text: str, width: int) -> str:
    """The longest start of a text that fits a width."""
    for length, char in enumerate(text):
        width -= _width(char)
        if width < 0:
            return text[:length]
    return text


def fit(text: str, width: int) -> str:
    """A text, cut short with an ellipsis if it is wider than this."""
    if columns(text) <= width:
        return text
    if width <= 0:
        return ""
    return _head(text, width - 1) + "…"


def first_fitting(wordings: Sequence[str], width: int) -> str:
    """The first wording that fits a width, or else the last."""
    return next((text for text in wordings if columns(text) <= width), wordings[-1])


def width_of(spans: Iterable[Span]) -> int:
    return sum(columns(text) for text, _ in spans)


def groups_of(count: int, size: int) -> int:
    """How many rows or pages it takes to hold `count` things, at `size` to each."""
    return math.ceil(count / size)


@lru_cache(maxsize=4096)
def wrap(text: str, width: int) -> tuple[str, ...]:
    """Break a text into lines, like `textwrap`, which can't measure wide characters."""
    if "\n" in text:
        return tuple(line for paragraph in text.split("\n") for line in wrap(paragraph, width))
    lines = []
    while columns(text) > width > 1:
        head = _head(text, width)
        line = head
        if text[len(head)] != " ":  # it ends inside a word
            line = head.rpartition(" ")[0] or head  # a word longer than the line is broken
        lines.append(line)
        text = text[len(line) :].lstrip()
    return (*lines, text)


def wrap_spans(spans: Sequence[Span], width: int) -> list[list[Span]]:
    """Break styled text into lines, where `wrap` would break the same text."""
    text = "".join(part for part, _ in spans)
    styles = [style for part, style in spans for _ in part]  # one for each character
    lines = []
    end = 0
    for line in wrap(text, width):
        start = text.index(line, end)
        end = start + len(line)
        runs = groupby(range(start, end), key=lambda place: styles[place])
        lines.append([("".join(text[place] for place in run), style) for style, run in runs])
    return lines
