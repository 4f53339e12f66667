"""Cards, colours, names and options as people type them."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from unoflip_net.bots import LEVELS
from unoflip_net.config.options import canonical
from unoflip_net.config.rule_files import RULE_SCHEMA, with_option
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, Color, Face
from unoflip_net.engine.rules import PRESETS, Rules
from unoflip_net.errors import UnoflipError
from unoflip_net.text import listed, name_key

T = TypeVar("T")

SHORT_COLORS: dict[Color, str] = {
    "red": "r",
    "yellow": "y",
    "green": "g",
    "blue": "b",
    "pink": "pi",
    "teal": "t",
    "orange": "o",
    "purple": "pu",
}
SHORT_KINDS = {
    "draw_one": ("+1", "d1", "draw1"),
    "draw_five": ("+5", "d5", "draw5"),
    "skip": ("s",),
    "skip_everyone": ("s", "se", "skip", "skipall"),
    "reverse": ("r", "rev"),
    "flip": ("f",),
    "wild": ("w",),
    "wild_draw_two": ("w2", "w+2", "+2", "wd2", "wild+2", "wilddraw2"),
    "wild_draw_color": ("wc", "wdc", "wildcolor", "drawcolor"),
}
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
LONGEST_CARD = 4  # words, as in "wild draw two red"


@dataclass(frozen=True)
class TypedPlay:
    face: Face
    color: Color | None
    rest: str  # whom to swap with
    uno: bool


def first_word(line: str) -> tuple[str, str]:
    """Split a line into its command, in one case and width, and the rest as it was typed."""
    word, _, rest = line.partition(" ")
    return name_key(word), rest


def parse_color(text: str) -> Color | None:
    word = name_key(text)
    return next((color for color, short in SHORT_COLORS.items() if word in (color, short)), None)


def parse_kinds(text: str) -> list[str]:
    """The kinds of coloured card that a number or a symbol alone can mean. "skip" means two."""
    typed = _squeezed(text)
    if typed in NUMBER_WORDS:
        typed = str(NUMBER_WORDS.index(typed) + 1)
    kinds = sorted({KIND_OF[face] for face, color in COLOR_OF.items() if color})
    return [kind for kind in kinds if typed in (_squeezed(kind), *SHORT_KINDS.get(kind, ()))]


@cache
def card_spellings() -> list[tuple[str, Face, Color | None]]:
    """Every way to type a card, without spaces. A wild may come with its colour."""
    spellings: list[tuple[str, Face, Color | None]] = []
    for face, own in COLOR_OF.items():
        for kind in (_squeezed(KIND_OF[face]), *SHORT_KINDS.get(KIND_OF[face], ())):
            if own:
                spellings += [(word + kind, face, None) for word in (own, SHORT_COLORS[own])]
                continue
            spellings.append((kind, face, None))
            for color, short in SHORT_COLORS.items():
                spellings += [(text, face, color) for text in (kind + color, kind + short)]
                spellings.append((color + kind, face, color))
    for color in SHORT_COLORS:  # in full only, or "gone" would be the green 1
        for number, word in enumerate(NUMBER_WORDS, start=1):
            spellings.append((color + word, f"{color} {number}", None))
    return spellings


def parse_play(text: str) -> TypedPlay | None:
    """Read a play such as "r7", "wild blue" or "red 7 Ann uno". None means that it is no card."""
    words = text.split()
    uno = False
    for end in (-1, 0):  # the call comes last or first
        if words and name_key(words[end]).rstrip("!") == "uno":
            del words[end]
            uno = True
            break
    for length in range(min(len(words), LONGEST_CARD), 0, -1):
        typed = _squeezed("".join(words[:length]))
        for spelling, face, color in card_spellings():
            if spelling == typed:
                return TypedPlay(face, color, " ".join(words[length:]), uno)
    return None


def _squeezed(text: str) -> str:
    """A card's words in the one form in which spellings are compared."""
    return re.sub(r"[_,]", "", canonical(text))


def find_named(text: str, choices: Mapping[str, T]) -> T:
    """The choice with this name, or the only one whose name starts so."""
    key = name_key(text)
    exact = [name for name in choices if name_key(name) == key]
    found = exact or [name for name in choices if key and name_key(name).startswith(key)]
    if not choices:
        raise UnoflipError("There is nobody to choose.")
    if len(found) != 1:
        raise UnoflipError(f"Add a name: {listed(found or choices, 'or')}.")
    return choices[found[0]]


def parse_level(text: str) -> str:
    if text.lower() not in LEVELS:
        raise UnoflipError(f"A bot's level is {listed(LEVELS, 'or')}.")
    return text.lower()


def changed_rules(rules: Rules, text: str) -> Rules:
    """The rules after a change such as "party", "jump in on" or "target=300"."""
    if canonical(text) in PRESETS:
        return with_option(rules, "preset", text)
    key, _, value = text.rpartition("=" if "=" in text else " ")
    if not key or canonical(text) in RULE_SCHEMA:
        raise UnoflipError("Give an option and its value, as in set stacking on. See options.")
    return with_option(rules, key, value)


def not_understood(text: str, commands: Iterable[str]) -> UnoflipError:
    """The error for a line that is no command, with a guess at what was meant."""
    word = first_word(text)[0]
    if re.fullmatch(r"p ?(\d|s|r|f|\+5)", text.lower()):
        return UnoflipError("Type pi for pink, or pu for purple.")
    if parse_color(word):
        return UnoflipError("That is no card: type one like red 7, teal skip or wild blue.")
    if word == "skip":
        return UnoflipError("Give a skip card its colour, as in red skip. Or type draw or pass.")
    near = difflib.get_close_matches(word, list(commands), n=1)
    hint = f"Did you mean {near[0]}?" if near else "Type help for the commands."
    if not (near or word.isascii()):
        hint = f"Commands are in English, so switch your keyboard's layout if need be. {hint}"
    return UnoflipError(f'"{text[:40]}" is no command here. {hint}')
