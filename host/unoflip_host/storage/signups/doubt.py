"""A sheet whose column of names can't be told, and what to show of it to whoever can tell."""

from typing import NamedTuple

from unoflip_host.storage.signups.lines import Line, Unclear
from unoflip_net.text import clean

SAMPLES = 3
MOST_COLUMNS = 40  # that are listed
LONGEST_HEADING, LONGEST_SAMPLE = 60, 20


class Column(NamedTuple):
    number: int  # from 1
    heading: str  # empty if it has none
    samples: list[str]
    first_cell: str  # in full, since it may turn out to be a heading

    def __str__(self) -> str:
        samples = ", ".join(self.samples) or "(empty)"
        if self.heading:
            return f"{self.number:>3}. {self.heading}: {samples}"
        return f"{self.number:>3}. {samples}"


class ColumnInDoubt(Unclear):
    def __init__(self, problem: str, header: Line | None, lines: list[Line]) -> None:
        super().__init__(problem)
        self.has_header = header is not None
        width = max(len(line.cells) for line in ([header] if header else []) + lines)
        columns = [_column(place, header, lines) for place in range(min(width, MOST_COLUMNS))]
        self.columns = [column for column in columns if column.heading or column.samples]


def _column(place: int, header: Line | None, lines: list[Line]) -> Column:
    heading = clean(header.cell(place)[:LONGEST_HEADING]) if header else ""
    filled = [line.cell(place) for line in lines if line.cell(place)]
    samples = [clean(cell[:LONGEST_SAMPLE]) for cell in filled[:SAMPLES]]
    return Column(place + 1, heading, samples, filled[0] if filled else "")
