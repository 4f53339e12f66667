"""Options as people type them, in TOML files and flags, checked against a Struct's fields."""

import difflib
import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, time
from pathlib import Path
from typing import Any

from msgspec import Struct, inspect

from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import read_text
from unoflip_net.text import clean, listed

Schema = Mapping[str, inspect.Type]

MAX_BYTES = 256 * 1024
# Not counting comments. The time that tomllib takes grows with the square of a key's length.
MAX_CHARACTERS = 2000
LONG_LINE = 200  # a longer line loses its comment before it is parsed

_TRUE = ("true", "yes", "on", "1")
_FALSE = ("false", "no", "off", "0")
_UNSET = ("none", "unset", "null", "off", "")
# Values that TOML rejects although their meaning is plain: bare words, or curly quotes.
# The groups are the key with its "=", the value if it is bare, and the value if it is in quotes.
_LOOSE_VALUE = re.compile(
    r"""^([^=#\n]+=) [^\S\n]*
    (?: (?!(?:true|false|\d+)\#) ([^\s"'\[{\#“„‘] [^"=\n]*?) (?:[^\S\n]+\#.*)?  # C# is no comment
      | [“„‘] ([^\n]*?) [”“’] (?:[^\S\n]*\#.*)?
    ) [^\S\n]*$""",
    re.MULTILINE | re.VERBOSE,
)
# Three digits after a point may be thousands, so "1.000" is not taken for a number.
_NUMBER = re.compile(r"\+?\d(?:_?\d){0,8}(?!\.\d{3}$)(?:\.\d+)?(?:[eE][+-]?\d+)?")
# A key of several words, such as "hand size".
_SPACED_KEY = re.compile(r"^([\w-]+(?: [\w-]+)+)(?= *=)", re.MULTILINE)
# A line up to its comment, which begins at a "#" that is outside quotes and follows no word.
_BEFORE_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|[^"'#])*+(?<!\S)(?=#)""")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # from a page or a chat


class OptionError(UnoflipError):
    """A mistake in one option. `key` is that option as it was typed."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def schema_of(struct: type[Struct]) -> dict[str, inspect.Type]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return {field.name: field.type for field in info.fields}


def canonical(word: str) -> str:
    """A typed word as the program spells it: "Draw-Colour guilt" becomes "draw_color_guilt"."""
    word = unicodedata.normalize("NFKC", word).strip().lower()
    return re.sub(r"[\s-]+", "_", word).replace("colour", "color")


def parse_options(typed: Iterable[tuple[str, Any]], schema: Schema) -> dict[str, Any]:
    """Check typed keys and values, and return them as a Struct takes them. Raises OptionError."""
    options: dict[str, Any] = {}
    for typed_key, value in typed:
        key = canonical(typed_key)
        if isinstance(value, dict):
            message = f"Options go under no heading: remove {_quote(typed_key)}."
            raise OptionError(typed_key, message)
        if key not in schema:
            nearest = _nearest(key, schema)
            message = f"{_quote(typed_key)} is not an option: did you mean {nearest}?"
            raise OptionError(typed_key, message)
        if key in options:
            raise OptionError(typed_key, f"{key} is set twice: keep one.")
        try:
            options[key] = _parse_value(key, value, schema[key])
        except ValueError as error:
            raise OptionError(typed_key, str(error)) from None
    return options


def read_options(path: Path, schema: Schema) -> dict[str, Any]:
    """The options in a TOML file, forgiving slips whose meaning is plain.

    Raises UnoflipError, with the file's name and the line of the mistake.
    """
    text = _within_limits(path, read_text(path, MAX_BYTES))
    try:
        typed = _toml_or_none(text)
        if typed is None:
            text = "\n".join(map(_mended, text.split("\n")))
            typed = _toml(text)
        _restore_text_values(typed, text, schema)
        return parse_options(typed.items(), schema)
    except (ValueError, RecursionError) as error:
        problem, line = _problem_and_line(error, text)
        raise UnoflipError(f"{path}, line {line}: {problem}; write it as key = value.") from None
    except OptionError as error:
        raise UnoflipError(f"{path}, line {_line_of_key(error.key, text)}: {error}") from None


def _restore_text_values(typed: dict[str, Any], text: str, schema: Schema) -> None:
    """Where a text option was read as a number or a date, as in name = 0xCAFE, keep the text."""
    for loose in _LOOSE_VALUE.finditer(text):
        key = loose[1].strip(" \t\"'=")
        is_text = isinstance(schema.get(canonical(key)), inspect.StrType)
        if is_text and isinstance(typed.get(key), int | date | time):
            typed[key] = loose[2]


def _problem_and_line(error: Exception, text: str) -> tuple[str, int]:
    """What tomllib objects to, and in which line. Before Python 3.14 only its text tells that."""
    problem, _, _ = str(error).partition(" (at ")
    found = re.search(r"at line (\d+)", str(error))
    last_line = text.rstrip().count("\n") + 1
    return clean(problem), int(found[1]) if found else last_line


def _line_of_key(key: str, text: str) -> int:
    found = re.search(rf"^[ \t\[\"']*{re.escape(key)}(?![\w-])", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def _within_limits(path: Path, text: str) -> str:
    """The text without whole-line comments and long ones. Raises UnoflipError if it is too long."""
    lines = []
    used = 0
    for number, line in enumerate(text.split("\n"), start=1):
        commented = _BEFORE_COMMENT.match(line)
        option = (commented[0] if commented else line).strip()
        used += len(option)
        if used > MAX_CHARACTERS:
            raise UnoflipError(
                f"{path}, line {number}: the limit is {MAX_CHARACTERS:,} characters besides"
                " comments; check that this is the right file."
            )
        lines.append(line if option and len(line) <= LONG_LINE else option)
    return "\n".join(lines)


def _toml(text: str) -> dict[str, Any]:
    """Parse TOML, but keep each fraction as the text that was typed, to tell 1.000 from 1.0."""
    return tomllib.loads(text + "\n", parse_float=str)


def _toml_or_none(text: str) -> dict[str, Any] | None:
    try:
        return _toml(text)
    except (ValueError, RecursionError):
        return None


def _mended(line: str) -> str:
    """A line with the usual slips put right, if it isn't valid TOML as it stands."""
    if not line or _toml_or_none(line) is not None:
        return line
    line = line.replace("\xa0", " ")  # a no-break space, from a word processor
    line = _CODE_FENCE.sub("", line)
    line = _SPACED_KEY.sub(r'"\1"', line)
    if _toml_or_none(line) is not None:
        return line
    return _LOOSE_VALUE.sub(_with_quoted_value, line)


def _with_quoted_value(loose: re.Match[str]) -> str:
    key_and_equals, bare, in_curly_quotes = loose.groups()
    return f"{key_and_equals} {to_toml(bare or in_curly_quotes)}"


def to_toml(value: object) -> str:
    """A string, whole number or boolean as TOML, which spells these just as JSON does."""
    return json.dumps(value, ensure_ascii=False)


def _parse_value(key: str, value: Any, kind: inspect.Type) -> Any:
    """An option's value as its field's type. Raises ValueError, with a sentence."""
    word = canonical(str(value))
    match kind:
        case inspect.UnionType(types=(inner, inspect.NoneType())):
            return None if word in _UNSET else _parse_value(key, value, inner)
        case inspect.BoolType():
            if word in _TRUE or word in _FALSE:
                return word in _TRUE
            raise _not_a_choice(key, value, ["true", "false"])
        case inspect.LiteralType(values=choices):
            if word in choices:
                return word
            raise _not_a_choice(key, value, [str(choice) for choice in choices])
        case inspect.IntType(ge=int(lowest), le=int(highest)):
            return _whole_number(key, value, lowest, highest)
    if isinstance(value, str):
        return value
    raise ValueError(f"{key} can't be {_quote(value)}: put the text in quotes.")


def _whole_number(key: str, value: Any, lowest: int, highest: int) -> int:
    text = str(value).strip()
    if _NUMBER.fullmatch(text):
        number = float(text)
        if number.is_integer() and lowest <= number <= highest:
            return int(number)
    raise ValueError(
        f"{key} can't be {_quote(value)}: use a whole number from {lowest} to {highest}."
    )


def _not_a_choice(key: str, value: Any, choices: list[str]) -> ValueError:
    choices = sorted(choices)
    nearest = _nearest(canonical(str(value)), choices)
    return ValueError(
        f"{key} can't be {_quote(value)}: it is {listed(choices, 'or')}; did you mean {nearest}?"
    )


def _nearest(word: str, choices: Iterable[str]) -> str:
    return difflib.get_close_matches(word[:60], list(choices), n=1, cutoff=0)[0]


def _quote(value: object) -> str:
    return f'"{clean(str(value)[:60])}"'
