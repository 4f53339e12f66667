"""Reading a sign-up sheet, as spreadsheets, form tools and people save it.

The text is split with each likely separator, which gives several *readings*. The one with the best
header line wins. With no header, the sheet must have one name a line, perhaps with a seed. A sheet
that could mean two things is refused, with its cause, rather than guessed at.
"""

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
TITLE_ROWS = 12  # the header is looked for among this many lines at the top
WHOLE_LINES = "\0"  # a separator that no text has, so that it splits nothing
SEPARATORS = (WHOLE_LINES, "\t", ";", ",", "|")

# Headings, in small letters and with single spaces for all that is no letter or digit.
_NAME = re.compile("names?")
_FIRST = re.compile("(your )?(first|given|fore) ?names?|first|vorname|prénom")
_LAST = re.compile("(your )?(last|family|sur) ?names?|last|nachname|apellidos?")
_PERSON = re.compile(
    "(player|entrant|participant|attendee|member|competitor)s?( s)?( ?names?)?"
    "|(your )?(full |display |nick ?)?names?|spieler|teilnehmer|nom|nombre|nome|naam|navn|namn"
)
_SEED = re.compile(r"(.* )?seed(s|ing|ed)?\b.*")
# A form's question with "name" in it, unless it asks for the name of something else.
_ASKS_A_NAME = re.compile(
    r"(?!.*\b(team|club|event|school|company|user|file|sheet|parent|guardian|contact)s?\b)"
    r".*\bname\b.*"
)

# Cells that hold no name: numbers, ticks, yes or no, and email addresses.
_NO_NAME = re.compile(r"[\d\W]*|yes|no|y|n|x|true|false|\S+@\S+\.\S+", re.IGNORECASE)
# A seed, as in 3, #3, 3.0 or 3rd, and the ways to write that there is none.
_SEED_VALUE = re.compile(r"['#]? ?\+?(\d{1,6})(?:[.,]0{0,2})?(?:st|nd|rd|th)?")
_NO_SEED = ("", "-", "–", "—", "?", "0", "n/a", "#n/a", "na", "none", "null", "unseeded")
# The first cells of lines to skip: Excel's separator hint, Markdown's fences and rules, and totals.
_NO_PERSON = re.compile(r"sep=|```\w*|[-:|= ]{3,}|(grand )?totals?(\W*|[:,;\t].*)", re.IGNORECASE)
_BULLET = re.compile(r"^(\d+[.)]|[-*•]) +")


_TWO_NAME_COLUMNS = (
    'the columns "{one}" and "{other}" could both hold the names: rename or remove one.'
)
_TWO_SEED_COLUMNS = (
    'the columns "{one}" and "{other}" could both hold the seeds: rename or remove one.'
)


class Line(NamedTuple):
    number: int
    cells: list[str]  # with none empty at the end

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def text(self, columns: list[int]) -> str:
        """These cells as one text, cut off if it is far too long for a name."""
        joined = " ".join(as_written(self.cell(column)) for column in columns)
        return joined[: 20 * MAX_NAME].strip()


class Layout(NamedTuple):
    """Where a sheet has its people."""

    lines: list[Line]
    name: list[int]  # the columns that make up the name
    seed: int | None  # the column of the seeds


class Likeness(NamedTuple):
    """The signs that a line is the header, weightiest first. The greatest likeness wins."""

    has_plain_name_heading: bool
    has_seed_heading: bool
    heads_columns: bool
    has_no_gap_below: bool
    headings: int
    height: int  # 0 for the top line, and negative below it


class Unclear(Exception):
    """What is wrong with a sheet. It is shown after the file's name and a colon."""


def read_roster(path: Path, encoding: str | None, warn: Callable[[str], object]) -> list[Signup]:
    """The sign-ups on a sheet. `warn` is told of lines left out. Raises UnoflipError."""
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
        is_only_numbered = all(map(_is_seed, line.cells))  # a form's row that nobody filled in
        if not line.text(layout.name) and not is_only_numbered:
            warn(f"{path}: line {line.number} has no name, and is left out.")
    return signups


def _split(text: str, separator: str) -> list[Line]:
    """One reading of a sheet: its lines that may hold a person, split at this separator."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines = []
    for row in reader:
        cells = [cell.strip().strip("".join(SEPARATORS)).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        filled = [cell for cell in cells if cell]
        if filled and not _NO_PERSON.fullmatch(filled[0]):
            lines.append(Line(reader.line_num, cells))
        if len(lines) > 2 * MAX_ENTRANTS:
            break
    return lines


def _headings(line: Line) -> list[str]:
    """A line's cells in the form that the patterns for headings expect."""
    return [" ".join(re.findall(r"[^\W_]+", name_key(cell[:200]))) for cell in line.cells]


def _columns(headings: list[str], *kinds: re.Pattern[str]) -> list[int]:
    """The columns whose headings are of any of these kinds."""
    return [
        column
        for column, heading in enumerate(headings)
        if any(kind.fullmatch(heading) for kind in kinds)
    ]


def _likeness(lines: list[Line], index: int) -> Likeness | None:
    """How much one of these lines looks like the header, or None if it can't be."""
    line = lines[index]
    below = lines[index + 1 :]
    headings = _headings(line)
    has_plain_name_heading = bool(_columns(headings, _NAME, _FIRST, _LAST))
    if not has_plain_name_heading:
        if not _columns(headings, _PERSON, _ASKS_A_NAME):
            return None
        # A lone word such as "Player" may be somebody's name, unless it begins a block of lines.
        begins_a_block = index == 0 or lines[index - 1].number < line.number - 1
        if len(headings) == 1 and not begins_a_block:
            return None
    return Likeness(
        has_plain_name_heading=has_plain_name_heading,
        has_seed_heading=bool(_columns(headings, _SEED)),
        heads_columns=len(headings) > 1 and any(len(other.cells) > 1 for other in below),
        has_no_gap_below=bool(below) and below[0].number == line.number + 1,
        headings=len(headings),
        height=-index,
    )


def _with_header(readings: list[list[Line]]) -> Layout | None:
    """The layout under the likeliest header of any reading, or None if there is no header."""
    best: Likeness | None = None
    from_header: list[Line] = []
    for reading in readings:
        for index in range(min(len(reading), TITLE_ROWS)):
            likeness = _likeness(reading, index)
            if likeness and (best is None or likeness > best):
                best = likeness
                from_header = reading[index:]
    if best is None:
        return None
    header, *below = from_header
    # A sheet that was laid out for printing repeats its header on each page.
    lines = [line for line in below if _headings(line) != _headings(header)]
    return Layout(lines, _name_columns(header, lines), _seed_column(header, lines))


def _name_columns(header: Line, lines: list[Line]) -> list[int]:
    """The column of the names, or those of the first and last names. Raises Unclear."""
    headings = _headings(header)

    def with_names(*kinds: re.Pattern[str]) -> list[int]:
        return [
            column
            for column in _columns(headings, *kinds)
            if not all(_NO_NAME.fullmatch(line.cell(column)) for line in lines)
        ]

    first = with_names(_FIRST)
    last = with_names(_LAST)
    if last and not first:  # "Name" and "Surname"
        first = with_names(_NAME)
    elif first and not last:  # "First name" and "Name"
        last = with_names(_NAME)
    _require_one(header, first, _TWO_NAME_COLUMNS)
    _require_one(header, last, _TWO_NAME_COLUMNS)

    first_and_last = first + last
    candidates = [first_and_last] if first_and_last else []
    for column in with_names(_PERSON, _ASKS_A_NAME):
        if column not in first_and_last:
            candidates.append([column])
    if not candidates:
        return _columns(headings, _NAME)
    # Candidates that give the same names count as one.
    by_names = {
        tuple(name_key(line.text(columns)) for line in lines): columns for columns in candidates
    }
    distinct = list(by_names.values())
    _require_one(header, [columns[0] for columns in distinct], _TWO_NAME_COLUMNS)
    return distinct[0]


def _seed_column(header: Line, lines: list[Line]) -> int | None:
    headed = _columns(_headings(header), _SEED)
    used = [column for column in headed if any(line.cell(column) for line in lines)]
    _require_one(header, used, _TWO_SEED_COLUMNS)
    return used[0] if used else None


def _require_one(header: Line, columns: list[int], complaint: str) -> None:
    if len(columns) > 1:
        one, other = (clean(header.cells[column][:60]) for column in columns[:2])
        raise Unclear(complaint.format(one=one, other=other))


def _without_header(readings: list[list[Line]]) -> Layout:
    """The layout of a sheet with one name a line, perhaps with a seed beside it. Raises Unclear."""
    has_title = bool(readings[0]) and readings[0][0].cells[0].endswith(":")
    if has_title:
        readings = [lines[1:] for lines in readings]
    whole_lines, *split_readings = readings
    if _first_line_stands_apart(whole_lines):
        raise Unclear(
            f"line {whole_lines[0].number} may be a title or a name:"
            ' put the heading "Name" above the names.'
        )
    for lines in split_readings:
        split_lines = [
            line
            for line, whole in zip(lines, whole_lines, strict=False)
            if line.cells != whole.cells
        ]
        if split_lines and (layout := _as_names_and_seeds(lines)):
            return layout
        if len(split_lines) > len(whole_lines) / 2:
            raise Unclear(
                "it has several columns, and no heading says which is which:"
                ' put the heading "Name" above the names.'
            )
    return Layout(whole_lines, name=[0], seed=None)


def _first_line_stands_apart(lines: list[Line]) -> bool:
    """Whether the sheet's only gap is the one after its first line."""
    if len(lines) <= 2:
        return False
    first, *rest = (line.number for line in lines)
    rest_has_no_gap = rest[-1] - rest[0] == len(rest) - 1
    return rest[0] - first > 1 and rest_has_no_gap


def _as_names_and_seeds(lines: list[Line]) -> Layout | None:
    """The layout, if these lines have one column of text and at most one of numbers."""
    width = max(len(line.cells) for line in lines)
    filled = [column for column in range(width) if any(line.cell(column) for line in lines)]
    texts = [column for column in filled if not all(_is_seed(line.cell(column)) for line in lines)]
    if len(texts) != 1 or len(filled) > 2:
        return None
    # Numbers before the names only count the lines.
    seed = filled[-1] if filled[-1] > texts[0] else None
    return Layout(lines, texts, seed)


def _is_seed(cell: str) -> bool:
    """Whether a cell could be in a column of seeds: it is a number, or says that there is none."""
    return cell.lower() in _NO_SEED or _SEED_VALUE.fullmatch(cell.lower()) is not None


def _signups(layout: Layout) -> list[Signup]:
    signups = []
    line_of: dict[str, int] = {}  # by name
    for line, name in _names(layout):
        key = name_key(name)
        if key in line_of:
            raise Unclear(
                f'"{name}" is on lines {line_of[key]} and {line.number}:'
                " remove one, or tell them apart."
            )
        line_of[key] = line.number
        signups.append(Signup(id=line.number, name=name, seed=_seed(line, layout.seed)))
    if not signups:
        raise Unclear(
            'it has no names: list one a line, or put the heading "Name" above the names.'
        )
    if len(signups) > MAX_ENTRANTS:
        raise Unclear(f"it has more names than a tournament's {MAX_ENTRANTS:,} entrants.")
    return signups


def _seed(line: Line, column: int | None) -> int | None:
    cell = line.cell(column)
    if not _is_seed(cell):
        raise Unclear(
            f'line {line.number}: the seed "{clean(cell[:40])}" is no whole number;'
            " correct it, or leave it empty."
        )
    number = _SEED_VALUE.fullmatch(cell.lower())
    if number is None or int(number[1]) == 0:
        return None
    return int(number[1])


def _names(layout: Layout) -> Iterator[tuple[Line, str]]:
    """Each line that has a name, with that name. If every name has a bullet, those are removed."""
    texts = [(line, line.text(layout.name)) for line in layout.lines]
    named = [(line, text) for line, text in texts if clean(text)]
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
