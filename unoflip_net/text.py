"""Making people's text safe to show, comparing names, and small helpers for sentences."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, pairwise

MAX_NAME = 24
MAX_TITLE = 40
MAX_PIN = 32
MAX_MARKS = 3  # combining marks on one letter; more would spill into other lines

NON_JOINER = "\u200c"
JOINER = "\u200d"
AS_EMOJI = "\ufe0f"
SKIN_TONES = "".join(map(chr, range(0x1F3FB, 0x1F400)))
# Modifiers change how their neighbours are drawn, and show nothing by themselves.
MODIFIERS = frozenset(NON_JOINER + JOINER + AS_EMOJI + SKIN_TONES)

_VIRAMA = 9  # the combining class that joins the consonants of Indian scripts
# Blank letters, and selectors that can be strung together unseen.
_UNSAFE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u20e3\u2800\u3164\ufe00-\ufe0e\uffa0"
    "\U000e0100-\U000e01ef]"
)
# A name with one of these words could be taken for part of the game's own sentence.
# "Organiser" is matched without its first letter, which may be a look-alike such as 0.
_GAMES_OWN_WORDS = re.compile(
    r"\b(your?|the|host|time|admin|(every|no|some)(body|one))\b|rgani[sz]er"
)
# The punctuation that an ordinary name may have. A point is fine unless it could end a sentence.
_IN_NAMES = re.compile(r"[-_'’ʻʼ ]|\.(?! )")
_LIKE_PUNCTUATION = ("\u02b0", "\u02ff")  # a block of letters, one of which is a colon


@lru_cache(maxsize=4096)
def clean(text: str) -> str:
    """The text on one line, with nothing hidden in it and nothing that moves the cursor."""
    visible = "".join(
        char
        for char in _UNSAFE.sub("", " ".join(text.split()))
        if char in MODIFIERS or not unicodedata.category(char).startswith("C")
    )
    kept: list[str] = []
    marks_allowed = 0  # how many more combining marks the last character may carry
    for char, following in pairwise(unicodedata.normalize("NFC", f"{visible} ")):
        if char in MODIFIERS:
            before = kept[-1] if kept else " "
            if _modifies(char, before, following):
                kept.append(char)
        elif unicodedata.category(char) in ("Mn", "Me"):
            if marks_allowed:
                kept.append(char)
                marks_allowed -= 1
        else:
            kept.append(char)
            marks_allowed = 0 if char == " " else MAX_MARKS
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _modifies(modifier: str, before: str, after: str) -> bool:
    """Whether a modifier is part of the spelling here: in Persian, an Indian script or an emoji."""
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
    return _shapes_arabic(modifier, before, after)


def _shapes_arabic(joiner: str, before: str, after: str) -> bool:
    """Whether a joiner or non-joiner stands where it changes the shape of an Arabic letter."""
    follows_letter = unicodedata.bidirectional(before) == "AL"
    follows_mark = unicodedata.bidirectional(before) == "NSM"
    precedes_letter = unicodedata.bidirectional(after) == "AL"
    if joiner == JOINER:
        return follows_letter or (follows_mark and precedes_letter)
    follows_word = follows_letter or follows_mark or before.isdecimal()
    return follows_word and precedes_letter and after.isalpha()


def _is_emoji(char: str) -> bool:
    return unicodedata.category(char) == "So" or char == "↔"  # the arrow is part of "head shaking"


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
    """A key that is equal for names that differ only in letter case, width or modifiers."""
    return unicodedata.normalize("NFKC", unmodified(name)).casefold()


def loose_key(name: str) -> str:
    """A `name_key` without accents. Use it to find a name, never to tell two apart."""
    decomposed = unicodedata.normalize("NFKD", name_key(name))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


@lru_cache(maxsize=4096)
def in_sentence(name: str) -> str:
    """A name to put into a sentence. It is quoted if it could be taken for the game's own words."""
    if _looks_like_a_name(name) and not _GAMES_OWN_WORDS.search(name_key(name)):
        return name
    return f"[{name}]" if '"' in name else f'"{name}"'


def _looks_like_a_name(name: str) -> bool:
    """Whether this is one or two words of letters, digits or emoji, and no phrase in lower case."""
    words = name.split()
    if len(words) > 2 or any(word[0].islower() for word in words[1:]):
        return False
    low, high = _LIKE_PUNCTUATION
    return all(
        unicodedata.category(char).startswith(("L", "M", "N", "So")) and not low <= char <= high
        for char in _IN_NAMES.sub("", unmodified(name))
    )


def counted(count: int, noun: str, *, commas: bool = False) -> str:
    """A number with its noun, such as "1 round" or "2 matches", or with `commas`, "1,000 bots"."""
    number = f"{count:,}" if commas else str(count)
    if count == 1:
        return f"{number} {noun}"
    return f"{number} {noun}es" if noun.endswith("ch") else f"{number} {noun}s"


def minutes_and_seconds(seconds: float) -> str:
    """A time as a clock shows it, such as "1:05". Part of a second counts as a whole one."""
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"


def listed(items: Iterable[str], last_word: str = "and") -> str:
    """Items as a sentence lists them: "a, b and c"."""
    *first, last = list(items) or ["nothing"]
    return f"{', '.join(first)} {last_word} {last}" if first else last


def with_article(words: str) -> str:
    """A card or a level after "a" or "an". The first letter decides, which suits only those."""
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
