"""The cells of an .xlsx or .ods file, as text with tabs.

The library keeps every cell up to the furthest one in memory, and ends its process if there is not
enough. A small file can ask for that, so it is read in a process of its own.
"""

import csv
import io
import json
import subprocess
import sys
from importlib.util import find_spec
from typing import NamedTuple

ZIP_MARK = b"PK\x03\x04"
MOST_SECONDS = 10
MOST_MEMORY = 1024**3  # bytes; only Linux can hold a process to this
MOST_CELLS = 1_000_000  # from the top left to the furthest one that is filled


class FirstSheet(NamedTuple):
    """The first visible sheet that has anything on it."""

    name: str
    text: str
    has_others: bool


def has_library() -> bool:
    """Whether the library is installed. One platform goes without: see pyproject.toml."""
    return find_spec("python_calamine") is not None


def first_sheet(workbook: bytes) -> FirstSheet | None:
    """None if the file is no workbook, is damaged, or is too large."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=workbook, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    return FirstSheet(*json.loads(done.stdout)) if done.returncode == 0 else None


def _read(workbook: bytes) -> FirstSheet:
    from python_calamine import SheetVisibleEnum, load_workbook

    book = load_workbook(io.BytesIO(workbook))
    visible = [each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(each.name) for each in visible]
    filled = [sheet for sheet in sheets if sheet.end]
    if not filled:
        return FirstSheet("", "", has_others=False)
    last_row, last_column = filled[0].end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MOST_CELLS:
        raise ValueError("too many cells")
    text = io.StringIO()
    rows = filled[0].to_python(skip_empty_area=False)  # so that lines keep their numbers
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        map(_words, row) for row in rows
    )
    return FirstSheet(filled[0].name, text.getvalue(), has_others=len(filled) > 1)


def _words(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(str(cell).split())


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, hard))
    print(json.dumps(_read(sys.stdin.buffer.read())))
