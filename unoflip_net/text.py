"""Making people's text safe to show: one line, nothing hidden, nothing that moves the cursor."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

MAX_NAME = 24
MAX_TITLE = 40
MAX_PIN = 32
MAX_MARKS = 3  # combining marks on one letter; more would spill into other lines

# Blank letters, and the selectors and skin tones that terminals disagree about the width of.
_UNSAFE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u20e3\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]"
)


@lru_cache(maxsize=4096)
def clean(text: str) -> str:
    kept: list[str] = []
    marks = MAX_MARKS
    for char in unicodedata.normalize("NFC", _UNSAFE.sub("", " ".join(text.split()))):
        category = unicodedata.category(char)
        if category.startswith("C"):
            continue
        marks = marks + 1 if category in ("Mn", "Me") else 0
        if marks <= MAX_MARKS:
            kept.append(char)
    return " ".join("".join(kept).split())


def checked(text: str, what: str, longest: int) -> str:
    """The cleaned text. Raises ValueError, with a sentence, if it is blank or too long."""
    text = clean(text)
    if not text:
        raise ValueError(f"A {what} needs at least one visible character.")
    if len(text) > longest:
        raise ValueError(f"A {what} can have at most {longest} characters.")
    return text


def checked_name(name: str) -> str:
    return checked(name, "name", MAX_NAME)


def shown_name(name: str) -> str:
    """A name from another machine or a file, made fit to show rather than refused."""
    return clean(name[:MAX_NAME]) or "?"


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case or width."""
    return unicodedata.normalize("NFKC", clean(name)).casefold()


def unique_name(name: str, taken: Iterable[str]) -> str:
    """The name, numbered if somebody has it already."""
    keys = {name_key(other) for other in taken}
    numbers = count(2)
    candidate = name
    while name_key(candidate) in keys:
        suffix = f" {next(numbers)}"
        candidate = name[: MAX_NAME - len(suffix)].rstrip() + suffix
    return candidate
