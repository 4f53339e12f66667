"""Making people's text safe to show: one line, nothing hidden, nothing that moves the cursor."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, pairwise

MAX_NAME = 24
MAX_TITLE = 40
MAX_PIN = 32
MAX_MARKS = 3  # combining marks on one letter; more would spill into other lines

NON_JOINER, JOINER, AS_EMOJI = "\u200c", "\u200d", "\ufe0f"
SKIN_TONES = "".join(map(chr, range(0x1F3FB, 0x1F400)))
# They change how their neighbours are drawn, and are nothing to see by themselves.
MODIFIERS = frozenset(NON_JOINER + JOINER + AS_EMOJI + SKIN_TONES)

_VIRAMA = 9  # the combining class that joins the consonants of Indian scripts
# Blank letters, and selectors that can be strung together unseen.
_UNSAFE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u20e3\u2800\u3164\ufe00-\ufe0e\uffa0"
    "\U000e0100-\U000e01ef]"
)
_GAMES_OWN_WORDS = re.compile(
    r"\b(your?|the|host|time|admin|(every|no|some)(body|one))\b|rgani[sz]er"
)
# Besides letters, marks, digits and emoji. A point inside a word ends no sentence.
_IN_NAMES = re.compile(r"[-_'’ʻʼ ]|\.(?! )")
_LIKE_PUNCTUATION = ("\u02b0", "\u02ff")  # a block of letters, one of which is a colon


@lru_cache(maxsize=4096)
def clean(text: str) -> str:
    kept: list[str] = []
    marks = MAX_MARKS
    visible = "".join(
        char
        for char in _UNSAFE.sub("", " ".join(text.split()))
        if char in MODIFIERS or not unicodedata.category(char).startswith("C")
    )
    for char, following in pairwise(unicodedata.normalize("NFC", f"{visible} ")):
        if char in MODIFIERS:
            kept += char * _modifies(char, kept[-1] if kept else " ", following)
            continue
        is_mark = unicodedata.category(char) in ("Mn", "Me")
        marks = marks + 1 if is_mark else MAX_MARKS * (char == " ")  # a space carries none
        if marks <= MAX_MARKS:
            kept.append(char)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _modifies(modifier: str, before: str, after: str) -> bool:
    """Whether it is part of the spelling here: in Persian, an Indian script or an emoji."""
    if modifier not in (JOINER, NON_JOINER):
        return _is_emoji(before)
    if before in (JOINER, NON_JOINER):
        return False
    if modifier == JOINER and _is_emoji(after) and (_is_emoji(before) or before in MODIFIERS):
        return True
    if unicodedata.combining(before) == _VIRAMA:
        return True
    if unicodedata.combining(after) == _VIRAMA:
        return before.isalpha()
    left, right = map(unicodedata.bidirectional, (before, after))
    if modifier == JOINER:
        return left == "AL" or (left == "NSM" and right == "AL")
    return (left in ("AL", "NSM") or before.isdecimal()) and right == "AL" and after.isalpha()


def _is_emoji(char: str) -> bool:
    return unicodedata.category(char) == "So" or char == "↔"  # the one in "head shaking"


def unmodified(text: str) -> str:
    """Clean text with its modifiers left out, for comparing."""
    return clean("".join(char for char in text if char not in MODIFIERS))


def checked(text: str, what: str, longest: int) -> str:
    """The cleaned text. Raises ValueError, with a sentence, if it is blank or too long."""
    text = clean(text)
    if len(text) > longest:
        text = unmodified(text)  # what can't be seen is no reason to refuse it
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


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, width or modifiers."""
    return unicodedata.normalize("NFKC", unmodified(name)).casefold()


def loose_key(name: str) -> str:
    """As `name_key`, and with no accents: for finding a name, never for telling two apart."""
    return "".join(
        c for c in unicodedata.normalize("NFKD", name_key(name)) if not unicodedata.combining(c)
    )


@lru_cache(maxsize=4096)
def in_sentence(name: str) -> str:
    """A name among the game's own words: in quotes, unless it can't be taken for them."""
    words = name.split()
    low, high = _LIKE_PUNCTUATION
    spelt = all(
        unicodedata.category(char).startswith(("L", "M", "N", "So")) and not low <= char <= high
        for char in _IN_NAMES.sub("", unmodified(name))
    )
    like_a_name = spelt and len(words) <= 2 and not any(word[0].islower() for word in words[1:])
    if like_a_name and not _GAMES_OWN_WORDS.search(name_key(name)):
        return name
    return f"[{name}]" if '"' in name else f'"{name}"'


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(items: Iterable[str], last_word: str = "and") -> str:
    """Items as a sentence lists them: "a, b and c"."""
    *first, last = list(items) or ["nothing"]
    return f"{', '.join(first)} {last_word} {last}" if first else last


def with_article(words: str) -> str:
    """For the game's own cards and levels, whose first letter tells their sound."""
    return f"an {words}" if words.startswith(tuple("aeiou8")) else f"a {words}"


def unique_name(name: str, taken: Iterable[str]) -> str:
    """The name, numbered if somebody has it already."""
    keys = {name_key(other) for other in taken}
    numbers = count(2)
    candidate = name
    while name_key(candidate) in keys:
        suffix = f" {next(numbers)}"
        candidate = clean(name[: MAX_NAME - len(suffix)]) + suffix
    return candidate
