"""CSV that opens correctly in a spreadsheet."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from unoflip_net.storage.textfiles import write_text


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_inert(cell) for cell in row] for row in rows)
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    write_text(path, buffer.getvalue(), encoding="utf-8-sig")


def _inert(cell: object) -> object:
    """Keep text from becoming a formula, also where a spreadsheet splits at semicolons."""
    if not isinstance(cell, str):
        return cell
    return ";".join("'" + part if _is_formula(part) else part for part in cell.split(";"))


def as_written(cell: str) -> str:
    """A cell without the apostrophes that `write_csv` adds."""
    return ";".join(_without_apostrophe(part) for part in cell.split(";"))


def _without_apostrophe(part: str) -> str:
    rest = part.removeprefix("'")
    return rest if _is_formula(rest) else part


def _is_formula(text: str) -> bool:
    return unicodedata.normalize("NFKC", text).lstrip(' \t\r\n"').startswith(("=", "+", "-", "@"))
