"""Tables for commands that print and exit."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

UNWRAPPED = 1000  # columns, so that a pipe gets each row on one line


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*(Column(text, overflow="fold") for text in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))  # Text is never read as markup
    console = Console()
    if not console.is_terminal:
        console.width = UNWRAPPED
    console.print(table)
