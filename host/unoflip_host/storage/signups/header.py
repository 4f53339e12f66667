"""Finding a sheet's header line, and the columns that its headings name."""

import re
from typing import NamedTuple

from unoflip_host.storage.signups.doubt import ColumnInDoubt
from unoflip_host.storage.signups.lines import Line, Reading, Unclear, headings_of
from unoflip_net.text import clean, name_key

TITLE_ROWS = 12  # the header is looked for among this many lines at the top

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

# These count only where no other heading gives any names.
_LAST_RESORT = re.compile("(user|screen|login|account) ?names?|handles?|gamer ?tags?")
_NUMBERED = re.compile(r"names? ?\d")  # a form's own question, beside a "Name" that it left empty
# Two headings that are rivals, unless they differ only in these words.
_FIRST_WORDS = re.compile(r"\b((first|given|fore) ?name|prénom)\b")
_LAST_WORDS = re.compile(r"\b((last|family|sur) ?name|nom)\b")

# Cells that hold no name: numbers, ticks, yes or no, and email addresses.
_NO_NAME = re.compile(r"[\d\W]*|yes|no|y|n|x|true|false|\S+@\S+\.\S+", re.IGNORECASE)


class Likeness(NamedTuple):
    """The signs that a line is the header, weightiest first. The greatest likeness wins."""

    has_plain_name_heading: bool
    has_seed_heading: bool
    heads_columns: bool
    has_no_gap_below: bool
    headings: int
    height: int  # 0 for the top line, and negative below it


def _columns(headings: list[str], *kinds: re.Pattern[str]) -> list[int]:
    """The columns whose headings are of any of these kinds."""
    return [
        column
        for column, heading in enumerate(headings)
        if any(kind.fullmatch(heading) for kind in kinds)
    ]


def _likeness(lines: Reading, index: int) -> Likeness | None:
    """How much one of these lines looks like the header, or None if it can't be."""
    line = lines[index]
    below = lines[index + 1 :]
    headings = headings_of(line)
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


def from_header(readings: list[Reading]) -> Reading | None:
    """The likeliest header of any reading with the lines below it, or None if there is none."""
    best: Likeness | None = None
    found = None
    for reading in readings:
        for index in range(min(len(reading), TITLE_ROWS)):
            likeness = _likeness(reading, index)
            if likeness and (best is None or likeness > best):
                best = likeness
                found = reading[index:]
    if found:
        return found
    headed = [
        reading[index:]
        for reading in readings
        for index, line in enumerate(reading[:TITLE_ROWS])
        if _columns(headings_of(line), _LAST_RESORT)
    ]
    return max(headed, key=lambda reading: len(reading[0].cells), default=None)


def name_columns(header: Line, lines: list[Line]) -> list[int]:
    """The column of the names, or those of the first and last names. Raises ColumnInDoubt."""
    headings = headings_of(header)

    def with_names(*kinds: re.Pattern[str]) -> list[int]:
        return [
            column
            for column in _columns(headings, *kinds)
            if not all(_NO_NAME.fullmatch(line.cell(column)) for line in lines)
        ]

    def require_one(columns: list[int]) -> None:
        if len(columns) > 1:
            problem = f"the columns {_both(header, columns)} could both hold the names."
            raise ColumnInDoubt(problem, header, lines)

    first = with_names(_FIRST)
    last = with_names(_LAST)
    if last and not first:  # "Name" and "Surname"
        first = with_names(_NAME)
    elif first and not last:  # "First name" and "Name"
        last = with_names(_NAME)
    require_one(first)
    require_one(last)

    first_and_last = first + last
    candidates = [first_and_last] if first_and_last else []
    for column in with_names(_PERSON, _ASKS_A_NAME):
        if column not in first_and_last:
            candidates.append([column])
    if not candidates:
        filled = [c for c in _columns(headings, _NAME) if any(line.cell(c) for line in lines)]
        if filled:
            return filled
        candidates = [[column] for column in with_names(_LAST_RESORT, _NUMBERED)]
    if not candidates:
        if any(not _NO_NAME.fullmatch(cell) for line in lines for cell in line.cells):
            raise ColumnInDoubt("no heading for names has any names under it.", header, lines)
        return []
    # Candidates that give the same names count as one.
    by_names = {
        tuple(name_key(line.text(columns)) for line in lines): columns for columns in candidates
    }
    distinct = list(by_names.values())
    if halves := _as_first_and_last(headings, [column for each in distinct for column in each]):
        return halves
    require_one([columns[0] for columns in distinct])
    nameless = [line for line in lines if not line.text(distinct[0])]
    fuller = [c for c in with_names(_NUMBERED) if any(line.cell(c) for line in nameless)]
    require_one([distinct[0][0], *fuller])
    return distinct[0]


def _as_first_and_last(headings: list[str], columns: list[int]) -> list[int] | None:
    """Two columns in a name's order, if they are like "Ticket first name" and its other half."""
    if len(columns) != 2:
        return None
    for first, last in (columns, columns[::-1]):
        as_first, as_last = (
            _FIRST_WORDS.sub("*", headings[first]),
            _LAST_WORDS.sub("*", headings[last]),
        )
        if "*" in as_first and as_first == as_last:
            return [first, last]
    return None


def seed_column(header: Line, lines: list[Line]) -> int | None:
    headed = _columns(headings_of(header), _SEED)
    used = [column for column in headed if any(line.cell(column) for line in lines)]
    if len(used) > 1:
        both = _both(header, used)
        raise Unclear(f"the columns {both} could both hold the seeds: rename or remove one.")
    return used[0] if used else None


def _both(header: Line, columns: list[int]) -> str:
    one, other = (clean(header.cells[column][:60]) for column in columns[:2])
    return f'"{one}" and "{other}"'
