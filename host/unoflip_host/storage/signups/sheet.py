"""From a sheet's file to its sign-ups, with a warning for whatever was mended or left out."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from unoflip_host.model.schema import Signup
from unoflip_host.storage.signups.doubt import ColumnInDoubt
from unoflip_host.storage.signups.header import TITLE_ROWS
from unoflip_host.storage.signups.layout import Layout, layout_of
from unoflip_host.storage.signups.lines import (
    MOST_LINES,
    SEED_VALUE,
    SEPARATORS,
    WHOLE_LINES,
    Line,
    Reading,
    Unclear,
    is_seed,
    split,
)
from unoflip_host.storage.signups.workbook import ZIP_MARK, first_sheet, has_library
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import read_bytes, text_of
from unoflip_net.text import MAX_NAME, clean, name_key, shown_name, unique_name
from unoflip_protocol.limits import MAX_ENTRANTS

MAX_BYTES = 1024 * 1024
_UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
_MARKS = (ZIP_MARK, *_UTF16_MARKS)
_BULLET = re.compile(r"^(\d+[.)]|[-*•]) +")

Warn = Callable[[str], object]


class NamesInDoubt(UnoflipError):
    """The column of the names must be named. Its text lists the columns."""

    def __init__(self, path: Path, doubt: ColumnInDoubt) -> None:
        self.doubt = doubt
        self.listing = "\n".join([f"{path}: {doubt}", *map(str, doubt.columns)])
        advice = "Give the names' column with --name-column and its number"
        if doubt.has_header:
            advice += " or its heading."
        else:
            advice += ". If its first cell is a heading, give that in place of the number."
        super().__init__(f"{self.listing}\n{advice} Give it twice for a first and a last name.")


class Sheet:
    """A file that has been read, so that its columns can be chosen without reading it again."""

    def __init__(self, path: Path, encoding: str | None, warn: Warn) -> None:
        """Raises UnoflipError."""
        self._path = path
        self._tell = warn
        data = read_bytes(path, MAX_BYTES)
        separators: Sequence[str] = SEPARATORS
        if data.startswith(ZIP_MARK):
            text, separators = self._text_of_workbook(data), (WHOLE_LINES, "\t")
            self._is_guessed = False
        else:
            text = text_of(path, data, encoding)
            self._is_guessed = encoding is None and not _is_unicode(data)
        # A stray NUL makes text pass for UTF-16, but that has one beside every line break.
        if "\0" in text or (not data.startswith(_MARKS) and 0 < data.count(0) < data.count(b"\n")):
            raise UnoflipError(f"{path} is not text: save it as .xlsx or CSV, and give that file.")
        try:
            self._readings: list[Reading] = [split(text, separator) for separator in separators]
        except csv.Error as error:
            raise UnoflipError(f"{path}: {error}") from None

    def signups(self, name_columns: Sequence[str] = ()) -> list[Signup]:
        """Raises NamesInDoubt, or another UnoflipError."""
        try:
            layout = layout_of(self._readings, name_columns)
            signups = self._merged(layout)
        except ColumnInDoubt as doubt:
            raise NamesInDoubt(self._path, doubt) from None
        except Unclear as error:
            raise UnoflipError(f"{self._path}: {error}") from None
        for line in layout.lines:
            is_only_numbered = all(map(is_seed, line.cells))  # a form's row that nobody filled in
            if not line.text(layout.name) and not is_only_numbered:
                self._warn(f"line {line.number} has no name, and is left out.")
        if self._is_guessed and not all(signup.name.isascii() for signup in signups):
            self._warn("if its names look garbled, name the file's encoding with --encoding.")
        return signups

    def _warn(self, sentence: str) -> None:
        self._tell(f"{self._path}: {sentence}")

    def _text_of_workbook(self, data: bytes) -> str:
        advice = "save the sheet as CSV, and give that file."
        if not has_library():
            raise UnoflipError(
                f"{self._path} is a workbook, which this laptop can't read: {advice}"
            )
        sheet = first_sheet(data)
        if sheet is None:
            raise UnoflipError(
                f"{self._path} is no spreadsheet, or is damaged or too large: {advice}"
            )
        if sheet.has_others:
            name = clean(sheet.name[:40])
            self._warn(
                f'only its first sheet, "{name}", is read. For another, move it to the front.'
            )
        return sheet.text

    def _merged(self, layout: Layout) -> list[Signup]:
        """One sign-up for each name. Of a double submission, the later seed counts."""
        names = list(self._names(layout))
        if not names:
            raise Unclear("it has no names: list one a line.")
        is_cut_off = len(names) >= MOST_LINES - TITLE_ROWS
        if is_cut_off or len({name_key(name) for _, name in names}) > MAX_ENTRANTS:
            raise Unclear(f"it has more names than a tournament's {MAX_ENTRANTS:,} entrants.")
        signups: dict[str, Signup] = {}
        taken = [name for _, name in names if len(name) <= MAX_NAME]
        for line, name in names:
            seed = _seed(line, layout.seed)
            if first := signups.get(name_key(name)):
                first.seed = seed or first.seed
                self._warn(
                    f'"{first.name}" is on lines {first.id} and {line.number}, and counts once.'
                )
                continue
            signup = signups[name_key(name)] = Signup(id=line.number, name=name, seed=seed)
            if len(name) > MAX_NAME:
                signup.name = unique_name(shown_name(name), taken)
                taken.append(signup.name)
                self._warn(f'line {line.number}: "{name[:60]}" is shortened to "{signup.name}".')
        return list(signups.values())

    def _names(self, layout: Layout) -> Iterator[tuple[Line, str]]:
        """Each line that has a name, with that name. If every name has a bullet, those go."""
        texts = [(line, line.text(layout.name)) for line in layout.lines]
        named = [(line, text) for line, text in texts if clean(text)]
        is_list = all(_BULLET.match(text) for _, text in named)
        for line, text in named:
            if "\n" in text.strip():
                raise Unclear(
                    f"a name runs over several lines, up to {line.number}: check its quotes."
                )
            if "\ufffd" in text and self._is_guessed:
                raise Unclear(
                    f"line {line.number} can't be read: name the encoding with --encoding."
                )
            if "\ufffd" in text:
                self._warn(f"line {line.number} lost a letter before this file was saved.")
            if name := clean(_BULLET.sub("", text) if is_list else text):
                yield line, name


def _is_unicode(data: bytes) -> bool:
    """Whether the bytes are valid UTF-8 or begin with UTF-16's mark, so that nothing is guessed."""
    return data.startswith(_UTF16_MARKS) or data.decode(errors="ignore").encode() == data


def _seed(line: Line, column: int | None) -> int | None:
    cell = line.cell(column)
    if not is_seed(cell):
        raise Unclear(
            f'line {line.number}: the seed "{clean(cell[:40])}" is no whole number;'
            " correct it, or leave it empty."
        )
    number = SEED_VALUE.fullmatch(cell.lower())
    if number is None or int(number[1]) == 0:
        return None
    return int(number[1])
