"""Text files as people and their editors save them."""

import codecs
import os
from pathlib import Path
from typing import TextIO

from unoflip_net.errors import UnoflipError

MAX_FILE_BYTES = 16 * 1024 * 1024

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def decode_text(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    encoding = next((name for marks, name in _MARKS if data.startswith(marks)), "utf-8")
    if encoding == "utf-8" and b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def is_there(path: Path) -> bool:
    """Unlike Path.exists, this never raises, however odd the path."""
    return os.path.exists(path)  # noqa: PTH110


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnoflipError(f"Can't read {path}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise UnoflipError(f"Can't read {path}: it is far too large to be the right file.")
    return decode_text(data)


def write_text(path: Path, text: str, *, encoding: str = "utf-8", private: bool = False) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    try:
        if is_there(path) and not path.is_file():  # a pipe or a device must stay what it is
            path.write_text(text, encoding=encoding, newline="")
            return
        real = Path(os.path.realpath(path))  # and so must a link
        draft = real.with_name(f".{real.name}.{os.getpid()}.tmp")
        try:
            draft.touch(mode=0o600 if private else 0o666)
            draft.write_text(text, encoding=encoding, newline="")
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UnoflipError(f"Can't write {path}: {error.strerror}.") from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnoflipError(
            f"Can't make the folder {path} ({error.strerror}): name another."
        ) from error


def redirect(stream: TextIO, path: str | os.PathLike[str]) -> None:
    """Send all that is written to a standard stream to a file instead."""
    opened = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(opened, stream.fileno())
    os.close(opened)
