"""Where a sheet has its people: by its header, by the organiser's word, or by its shape."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from unoflip_host.storage.signups.doubt import ColumnInDoubt
from unoflip_host.storage.signups.header import TITLE_ROWS, from_header, name_columns, seed_column
from unoflip_host.storage.signups.lines import Line, Reading, Unclear, headings_of, is_seed
from unoflip_net.text import clean

# A cell that can't be the second half of a name such as "Lee, Ann".
_NO_HALF = re.compile(r"[\d\W]*|yes|no|true|false|\S+@\S+\.\S+", re.IGNORECASE)
_TITLE = re.compile(r".*:|(who|what) .*\?", re.IGNORECASE | re.DOTALL)


class Layout(NamedTuple):
    """Where a sheet has its people."""

    lines: list[Line]
    name: list[int]  # the columns that make up the name
    seed: int | None  # the column of the seeds


def layout_of(readings: list[Reading], chosen: Sequence[str]) -> Layout:
    """`chosen` has the headings or numbers that the organiser gave, if any. Raises Unclear."""
    if chosen:
        return _as_chosen(readings, chosen)
    if headed := _headed(readings):
        header, lines = _without_repeats(headed)
        _check_no_unheaded_text(header, lines)
        return Layout(lines, name_columns(header, lines), seed_column(header, lines))
    return _without_header(readings)


def _headed(readings: list[Reading]) -> Reading | None:
    """The header and the lines below it. One heading may stand above rows of several cells."""
    found = from_header(readings)
    if found is None or len(found[0].cells) > 1:
        return found
    for reading in readings[1:]:
        below = [line for line in reading if line.number > found[0].number]
        if found[0] in reading and any(map(_has_cell_that_is_no_name, below)):
            return [found[0], *below]
    return found


def _has_cell_that_is_no_name(line: Line) -> bool:
    _, *later_cells = dropwhile(lambda cell: not cell, line.cells)
    return any(map(_NO_HALF.fullmatch, later_cells))


def _check_no_unheaded_text(header: Line, lines: list[Line]) -> None:
    """Under a lone heading, other text may be a surname, or may be a remark."""
    others = [cell for line in lines for cell in line.cells[1:]]
    if len(header.cells) == 1 and not all(map(_NO_HALF.fullmatch, others)):
        raise ColumnInDoubt("it has several columns under one heading.", header, lines)


def _without_repeats(headed: Reading) -> tuple[Line, list[Line]]:
    """A sheet that was laid out for printing repeats its header on each page."""
    header, *below = headed
    return header, [line for line in below if headings_of(line) != headings_of(header)]


def _as_chosen(readings: list[Reading], chosen: Sequence[str]) -> Layout:
    wanted = headings_of(Line(0, [each for each in chosen if not each.isdecimal()]))
    headed = _with_headings(readings, wanted) or _headed(readings)
    header, lines = (
        _without_repeats(headed) if headed else (None, _in_columns(_without_title(readings)))
    )
    if not lines:
        return Layout([], [], None)
    headings = headings_of(header) if header else []
    width = max(len(line.cells) for line in lines)
    columns = []
    for choice in chosen:
        if choice.isdecimal():
            fitting = [int(choice) - 1] if len(choice) < 9 and 1 <= int(choice) <= width else []
        else:
            (heading,) = headings_of(Line(0, [choice]))
            fitting = [column for column, each in enumerate(headings) if each == heading]
        if len(fitting) != 1:
            how_many = "several columns" if fitting else "no column"
            raise ColumnInDoubt(f'it has {how_many} "{clean(choice[:60])}".', header, lines)
        columns += fitting
    if not any(line.text(columns) for line in lines):
        raise ColumnInDoubt("that column is empty.", header, lines)
    return Layout(lines, columns, seed_column(header, lines) if header else None)


def _with_headings(readings: list[Reading], wanted: list[str]) -> Reading | None:
    """The widest line near the top that has all these headings, and the lines below it."""
    fitting = [
        reading[index:]
        for reading in readings
        for index, line in enumerate(reading[:TITLE_ROWS])
        if wanted and set(wanted) <= set(headings_of(line))
    ]
    return max(fitting, key=lambda headed: len(headed[0].cells), default=None)


def _in_columns(readings: list[Reading]) -> Reading:
    """The first reading that splits most lines, or else the whole lines."""
    whole_lines, *split_readings = readings
    in_columns = (
        each for each in split_readings if 2 * _split_lines(each, whole_lines) > len(whole_lines)
    )
    return next(in_columns, whole_lines)


def _split_lines(reading: Reading, whole_lines: Reading) -> int:
    pairs = zip(reading, whole_lines, strict=False)
    return len([line for line, whole in pairs if line.cells != whole.cells])


def _without_title(readings: list[Reading]) -> list[Reading]:
    has_title = bool(readings[0]) and _TITLE.fullmatch(readings[0][0].cells[0])
    return [lines[1:] for lines in readings] if has_title else readings


def _without_header(readings: list[Reading]) -> Layout:
    """The layout of a sheet with one name a line, perhaps with a seed beside it. Raises Unclear."""
    whole_lines, *split_readings = _without_title(readings)
    if _first_line_stands_apart(whole_lines):
        raise Unclear(
            f"line {whole_lines[0].number} may be a title or a name:"
            " remove it if it is a title, or else the empty line after it."
        )
    for lines in split_readings:
        split_lines = _split_lines(lines, whole_lines)
        if split_lines and (layout := _as_names_and_seeds(lines)):
            return layout
        if split_lines > len(whole_lines) / 2:
            problem = "it has several columns, and no heading says which has the names."
            raise ColumnInDoubt(problem, None, lines)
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
    texts = [column for column in filled if not all(is_seed(line.cell(column)) for line in lines)]
    if len(texts) != 1 or len(filled) > 2:
        return None
    # Numbers before the names only count the lines.
    seed = filled[-1] if filled[-1] > texts[0] else None
    return Layout(lines, texts, seed)
