"""A sheet's lines, as one separator splits them."""

import csv
import io
import re
from typing import NamedTuple

from unoflip_net.storage.spreadsheets import as_written
from unoflip_net.text import MAX_NAME, name_key
from unoflip_protocol.limits import MAX_ENTRANTS

WHOLE_LINES = "\0"  # a separator that no text has, so that it splits nothing
SEPARATORS = (WHOLE_LINES, "\t", ";", ",", "|")
MOST_LINES = 2 * MAX_ENTRANTS  # that are read

# A seed, as in 3, #3, 3.0 or 3rd, and the ways to write that there is none.
SEED_VALUE = re.compile(r"['#]? ?\+?(\d{1,6})(?:[.,]0{0,2})?(?:st|nd|rd|th)?")
_NO_SEED = ("", "-", "–", "—", "?", "0", "n/a", "#n/a", "na", "none", "null", "unseeded")
# The first cells of lines to skip: Excel's separator hint, Markdown's fences and rules, and totals.
_NO_PERSON = re.compile(r"sep=|```\w*|[-:|= ]{3,}|(grand )?totals?(\W*|[:,;\t].*)", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    cells: list[str]  # with none empty at the end

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def text(self, columns: list[int]) -> str:
        """These cells as one text, cut off if it is far too long for a name."""
        joined = " ".join(as_written(self.cell(column)) for column in columns)
        return joined[: 20 * MAX_NAME].strip()


Reading = list[Line]


class Unclear(Exception):
    """What is wrong with a sheet. It is shown after the file's name and a colon."""


def split(text: str, separator: str) -> Reading:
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
        if len(lines) > MOST_LINES:
            break
    return lines


def headings_of(line: Line) -> list[str]:
    """A line's cells in the form that the patterns for headings expect."""
    return [" ".join(re.findall(r"[^\W_]+", name_key(cell[:200]))) for cell in line.cells]


def is_seed(cell: str) -> bool:
    """Whether a cell could be in a column of seeds: it is a number, or says that there is none."""
    return cell.lower() in _NO_SEED or SEED_VALUE.fullmatch(cell.lower()) is not None
