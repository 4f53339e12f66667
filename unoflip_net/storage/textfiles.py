"""Text files as people and their editors save them."""

import math
import os
from codecs import BOM_UTF8
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from unoflip_net.errors import UnoflipError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_FILE_BYTES = 16 * 1024 * 1024

# Likeliest first. Latin-1 takes any bytes, and stands for Windows-1252 with some that it lacks.
ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode_text(data: bytes) -> str:
    """A file's text, in whichever encoding fits it best, with plain newlines."""
    from charset_normalizer import from_bytes  # slow, and many runs read no file

    matches = from_bytes(
        data.removeprefix(BOM_UTF8),
        cp_isolation=ENCODINGS,
        threshold=math.inf,  # this and the next stop the library from ruling any encoding out
        preemptive_behaviour=False,
    )
    readings = [reading for match in matches for reading in (match, *match.submatch)]
    best = min(readings, key=_oddness)
    encoding = "cp1252" if best.encoding == "latin_1" else best.encoding
    return _tidied(best.raw.decode(encoding, errors="replace"))


def _tidied(text: str) -> str:
    """The text with plain newlines, and without a byte-order mark or DOS's end-of-file mark."""
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _oddness(reading: "CharsetMatch") -> tuple[bool, int, int]:
    """A sort key that puts the likeliest reading first.

    The library's own ranking is made for prose, and takes `name = "éééé"` for UTF-16.
    """
    text = str(reading)
    has_nul = "\0" in text
    ascii_characters = len(text.encode("ascii", "ignore"))
    return has_nul, -ascii_characters, ENCODINGS.index(reading.encoding)


def is_there(path: Path) -> bool:
    """Whether a path exists. Unlike Path.exists, this never raises, however odd the path."""
    return os.path.exists(path)  # noqa: PTH110


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise UnoflipError(f"Can't read {path}: {error.strerror}.") from error
    if len(data) > most_bytes:
        raise UnoflipError(
            f"Can't read {path}: it is too large to be the right file"
            f" (the limit is {most_bytes // 1024:,} KiB)."
        )
    return data


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES, encoding: str | None = None) -> str:
    return text_of(path, read_bytes(path, most_bytes), encoding)


def text_of(path: Path, data: bytes, encoding: str | None) -> str:
    """The text in a file's bytes. Raises UnoflipError."""
    try:
        return decode_text(data) if encoding is None else _tidied(data.decode(encoding))
    except UnicodeError:
        raise UnoflipError(
            f"{path} is not in {encoding}: name another encoding, or none."
        ) from None


def write_text(path: Path, text: str, *, encoding: str = "utf-8", private: bool = False) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    try:
        if is_there(path) and not path.is_file():  # a pipe or a device must stay what it is
            path.write_text(text, encoding=encoding, newline="")
            return
        real = Path(os.path.realpath(path))  # a link must stay a link, so replace its target
        draft = real.with_name(f".{real.name}.{os.getpid()}.tmp")
        try:
            draft.touch(mode=0o600 if private else 0o666)
            draft.write_text(text, encoding=encoding, newline="")
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        advice = ""
        # Windows gives a PermissionError for a file that another program holds open.
        may_be_open = is_there(path) and os.access(path.parent, os.W_OK)
        if isinstance(error, PermissionError) and may_be_open:
            advice = "If it is open in Excel or another program, close it and try again."
        raise UnoflipError(f"Can't write {path}: {error.strerror}.", advice=advice) from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnoflipError(
            f"Can't make the folder {path} ({error.strerror}): name another."
        ) from error


def private_folder(home: Path, name: str = "") -> Path:
    """The data folder, or one in it, made if need be so that only this user can open it."""
    try:
        for path in (home, home / name):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UnoflipError(
            f"Can't use {path} ({error.strerror}): set UNOFLIP_HOME to a folder that you can write."
        ) from error
    return path


def redirect(stream: TextIO, path: str | os.PathLike[str]) -> None:
    """Send all that is written to a standard stream to a file instead."""
    opened = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(opened, stream.fileno())
    os.close(opened)
