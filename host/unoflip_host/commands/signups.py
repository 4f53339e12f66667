"""Reading the sheet of --roster, and asking which column has the names if that is in doubt."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from unoflip_host.model.schema import Signup
from unoflip_host.storage.signups.sheet import NamesInDoubt, Sheet
from unoflip_net.text import clean

QUESTION = "Which column has the names? Type its number, or two for a first and a last name"


def read_signups(path: Path, encoding: str | None, name_columns: Sequence[str]) -> list[Signup]:
    sheet = Sheet(path, encoding, warn=partial(click.echo, err=True))
    while True:
        try:
            return sheet.signups(name_columns)
        except NamesInDoubt as error:
            if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
                raise
            name_columns = _ask(error)


def _ask(error: NamesInDoubt) -> list[str]:
    """Ask until the answer is among the columns. Returns it as --name-column would give it."""
    click.echo(error.listing, err=True)
    columns = {str(column.number): column for column in error.doubt.columns}
    while True:
        numbers: list[str] = click.prompt(QUESTION, err=True).replace(",", " ").split()
        if 1 <= len(numbers) <= 2 and all(number in columns for number in numbers):
            break
    if error.doubt.has_header:
        return numbers
    first_cells = [columns[number].first_cell for number in numbers]
    question = f'Is "{clean(first_cells[0][:60])}" a heading, rather than a name?'
    return first_cells if click.confirm(question, default=None, err=True) else numbers
