"""A sign-up sheet, as spreadsheets, form tools and people save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from unoflip_host.model.schema import Signup
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.spreadsheets import as_written
from unoflip_net.storage.textfiles import read_text
from unoflip_net.text import MAX_NAME, checked_name, clean, name_key
from unoflip_protocol.limits import MAX_ENTRANTS

MAX_BYTES = 1024 * 1024
TITLE_ROWS = 12  # that may come above the header
WHOLE_LINES = "\0"
SEPARATORS = (WHOLE_LINES, "\t", ";", ",", "|")

# Headings, in small letters and with single spaces for all that is no letter or digit.
_NAME = re.compile("names?")
_FIRST = re.compile("(your )?(first|given|fore) ?names?|first|vorname|prénom")
_LAST = re.compile("(your )?(last|family|sur) ?names?|last|nachname|apellidos?")
_PERSON = re.compile(
    "(player|entrant|participant|attendee|member|competitor)s?( s)?( ?names?)?"
    "|(your )?(full |display |nick ?)?names?|spieler|teilnehmer|nom|nombre|nome|naam|navn|namn"
)
_ASKS_A_NAME = re.compile(
    r"(?!.*\b(team|club|event|school|company|user|file|sheet|parent|guardian|contact)s?\b)"
    r".*\bname\b.*"
)
_NO_NAME = re.compile(r"[\d\W]*|yes|no|y|n|x|true|false|\S+@\S+\.\S+", re.IGNORECASE)
_SEED = re.compile(r"(.* )?seed(s|ing|ed)?\b.*")
_SEED_VALUE = re.compile(r"['#]? ?\+?(\d{1,6})(?:[.,]0{0,2})?(?:st|nd|rd|th)?")
_NO_SEED = ("", "-", "–", "—", "?", "0", "n/a", "#n/a", "na", "none", "null", "unseeded")
_NO_PERSON = re.compile(r"sep=|```\w*|[-:|= ]{3,}|(grand )?totals?(\W*|[:,;\t].*)", re.IGNORECASE)
_BULLET = re.compile(r"^(\d+[.)]|[-*•]) +")
_FIX = 'put the heading "Name" above the names'


class Line(NamedTuple):
    number: int
    cells: list[str]  # with none empty at the end

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def text(self, columns: list[int]) -> str:
        return " ".join(as_written(self.cell(column)) for column in columns)[
            : 20 * MAX_NAME
        ].strip()


class Layout(NamedTuple):
    lines: list[Line]
    name: list[int]  # the columns that make up the name
    seed: int | None


class Unclear(Exception):
    pass


def read_roster(path: Path, encoding: str | None, warn: Callable[[str], object]) -> list[Signup]:
    text = read_text(path, MAX_BYTES, encoding)
    if "\0" in text or text.startswith("PK\x03\x04"):
        raise UnoflipError(f"{path} is not text: save the sheet as CSV, and give that file.")
    try:
        readings = [_split(text, separator) for separator in SEPARATORS]
        layout = _with_header(readings) or _without_header(readings)
        signups = _signups(layout)
    except (Unclear, csv.Error) as error:
        raise UnoflipError(f"{path}: {error}") from None
    for line in layout.lines:
        if not (line.text(layout.name) or all(map(_is_seed, line.cells))):
            warn(f"{path}: line {line.number} has no name, and is left out.")
    return signups


def _split(text: str, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines = []
    for row in reader:
        cells = [cell.strip().strip("".join(SEPARATORS)).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _NO_PERSON.fullmatch(next(filter(None, cells))):
            lines.append(Line(reader.line_num, cells))
        if len(lines) > 2 * MAX_ENTRANTS:
            break
    return lines


def _headings(line: Line) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", name_key(cell[:200]))) for cell in line.cells]


def _columns(headings: list[str], *kinds: re.Pattern[str]) -> list[int]:
    return [n for n, text in enumerate(headings) if any(kind.fullmatch(text) for kind in kinds)]


def _as_header(lines: list[Line], place: int) -> tuple[int, ...] | None:
    """How much a line looks like the header, if at all. A title may speak of players too."""
    line, below, headings = lines[place], lines[place + 1 :], _headings(lines[place])
    plain = bool(_columns(headings, _NAME, _FIRST, _LAST))
    on_top = not place or lines[place - 1].number < line.number - 1
    if not (plain or (_columns(headings, _PERSON, _ASKS_A_NAME) and (on_top or headings[1:]))):
        return None
    heads_columns = len(headings) > 1 and any(other.cells[1:] for other in below)
    no_gap = bool(below) and below[0].number == line.number + 1
    return plain, bool(_columns(headings, _SEED)), heads_columns, no_gap, len(headings), -place


def _with_header(readings: list[list[Line]]) -> Layout | None:
    found = [
        (likeness, lines[place:])
        for lines in readings
        for place in range(min(len(lines), TITLE_ROWS))
        if (likeness := _as_header(lines, place))
    ]
    if not found:
        return None
    header, *lines = max(found, key=lambda candidate: candidate[0])[1]
    lines = [
        line for line in lines if _headings(line) != _headings(header)
    ]  # as on each printed page

    return Layout(lines, _name_columns(header, lines), _seed_column(header, lines))


def _name_columns(header: Line, lines: list[Line]) -> list[int]:
    def used(*kinds: re.Pattern[str]) -> list[int]:
        columns = _columns(_headings(header), *kinds)
        return [n for n in columns if not all(_NO_NAME.fullmatch(line.cell(n)) for line in lines)]

    first, last, plain = used(_FIRST), used(_LAST), used(_NAME)
    if bool(first) != bool(last):  # "Name" and "Surname", or "First name" and "Name"
        first, last = first or plain, last or plain
    for columns in (first, last):
        _require_one(header, columns)
    rivals = [first + last] * bool(first or last)
    rivals += [[n] for n in used(_PERSON, _ASKS_A_NAME) if n not in first + last]
    # Columns that say the same are no rivals.
    distinct = {tuple(name_key(line.text(r)) for line in lines): r for r in rivals}.values()
    _require_one(header, [columns[0] for columns in distinct])
    return next(iter(distinct), _columns(_headings(header), _NAME))


def _seed_column(header: Line, lines: list[Line]) -> int | None:
    used = [n for n in _columns(_headings(header), _SEED) if any(line.cell(n) for line in lines)]
    _require_one(header, used, "seeds")
    return used[0] if used else None


def _require_one(header: Line, columns: list[int], what: str = "names") -> None:
    if len(columns) > 1:
        both = " and ".join(f'"{clean(header.cells[n][:60])}"' for n in columns[:2])
        raise Unclear(f"the columns {both} could both hold the {what}: rename or remove one.")


def _without_header(readings: list[list[Line]]) -> Layout:
    """One name a line, perhaps with a number beside it."""
    if readings[0] and readings[0][0].cells[0].endswith(":"):  # a title
        readings = [lines[1:] for lines in readings]
    whole = readings[0]
    numbers = [line.number for line in whole]
    if (
        len(whole) > 2
        and numbers[1] - numbers[0] > 1
        and numbers[-1] - numbers[1] == len(whole) - 2
    ):
        raise Unclear(f"line {numbers[0]} may be a title or a name: {_FIX}.")
    for lines in readings[1:]:
        columns = range(max((len(line.cells) for line in lines), default=0))
        filled = [n for n in columns if any(line.cell(n) for line in lines)]
        texts = [n for n in filled if not all(_is_seed(line.cell(n)) for line in lines)]
        split = sum(line.cells != other.cells for line, other in zip(lines, whole, strict=False))
        if split and len(texts) == 1 and len(filled) <= 2:
            return Layout(lines, texts, next((n for n in filled if n > texts[0]), None))
        if split > len(whole) / 2:
            raise Unclear(f"it has several columns, and no heading says which is which: {_FIX}.")
    return Layout(whole, [0], None)


def _is_seed(cell: str) -> bool:
    return cell.lower() in _NO_SEED or _SEED_VALUE.fullmatch(cell.lower()) is not None


def _signups(layout: Layout) -> list[Signup]:
    signups, first_on = list[Signup](), dict[str, int]()
    for line, name in _names(layout):
        if (earlier := first_on.setdefault(name_key(name), line.number)) != line.number:
            raise Unclear(
                f'"{name}" is on lines {earlier} and {line.number}: remove one, or tell them apart.'
            )
        if not _is_seed(cell := line.cell(layout.seed)):
            problem = f'the seed "{clean(cell[:40])}" is no whole number'
            raise Unclear(f"line {line.number}: {problem}; correct it, or leave it empty.")
        seed = _SEED_VALUE.fullmatch(cell.lower())
        signups.append(Signup(id=line.number, name=name, seed=int(seed[1] if seed else 0) or None))
    if not signups:
        raise Unclear(f"it has no names: list one a line, or {_FIX}.")
    if len(signups) > MAX_ENTRANTS:
        raise Unclear(f"it has more names than a tournament's {MAX_ENTRANTS:,} entrants.")
    return signups


def _names(layout: Layout) -> Iterator[tuple[Line, str]]:
    named = [(line, text) for line in layout.lines if clean(text := line.text(layout.name))]
    is_list = all(_BULLET.match(text) for _, text in named)
    for line, text in named:
        if "\n" in text.strip():
            raise Unclear(f"a name runs over several lines, up to {line.number}: check its quotes.")
        if "\ufffd" in text:
            raise Unclear(f"line {line.number} can't be read: name the encoding with --encoding.")
        try:
            yield line, checked_name(_BULLET.sub("", text) if is_list else text)
        except ValueError as error:
            raise Unclear(f'line {line.number}, "{clean(text)[:40]}": {error}') from None
