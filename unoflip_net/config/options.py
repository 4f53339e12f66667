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
from unoflip_net.text import clean

Schema = Mapping[str, inspect.Type]

MAX_BYTES = 256 * 1024
MAX_CHARACTERS = 2000  # besides comments; the time that TOML takes grows with a key's square
LONG_LINE = 200

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_UNSET = ("none", "unset", "null", "off", "")
# Values that TOML rejects although their meaning is plain: bare words, or curly quotes.
_LOOSE_VALUE = re.compile(
    r"""^([^=#\n]+=) [^\S\n]*
    (?: (?!(?:true|false|\d+)\#) ([^\s"'\[{\#“„‘] [^"=\n]*?) (?:[^\S\n]+\#.*)?  # C# is no comment
      | [“„‘] ([^\n]*?) [”“’] (?:[^\S\n]*\#.*)?
    ) [^\S\n]*$""",
    re.MULTILINE | re.VERBOSE,
)
_NUMBER = re.compile(r"\+?\d(?:_?\d){0,8}(?!\.\d{3}$)(?:\.\d+)?(?:[eE][+-]?\d+)?")
_SPACED_KEY = re.compile(r"^([\w-]+(?: [\w-]+)+)(?= *=)", re.MULTILINE)
_BEFORE_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|[^"'#])*+(?<!\S)(?=#)""")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # from a page or a chat


class OptionError(UnoflipError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def schema_of(struct: type[Struct]) -> dict[str, inspect.Type]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return {field.name: field.type for field in info.fields}


def canonical(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).strip().lower()
    return re.sub(r"[\s-]+", "_", word).replace("colour", "color")


def parse_options(typed: Iterable[tuple[str, Any]], schema: Schema) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for typed_key, value in typed:
        key = canonical(typed_key)
        if isinstance(value, dict):
            raise OptionError(
                typed_key, f"options go under no heading: remove {_quote(typed_key)}."
            )
        if key not in schema:
            hint = f"did you mean {_nearest(key, schema)}?"
            raise OptionError(typed_key, f"{_quote(typed_key)} is not an option: {hint}")
        if key in options:
            raise OptionError(typed_key, f"{key} is set twice: keep one.")
        try:
            options[key] = _parse_value(value, schema[key])
        except ValueError as error:
            raise OptionError(typed_key, f"{key} can't be {_quote(value)}: {error}") from None
    return options


def read_options(path: Path, schema: Schema) -> dict[str, Any]:
    text = _within_limits(path, read_text(path, MAX_BYTES))
    try:
        if (typed := _toml_or_none(text)) is None:
            text = "\n".join(map(_mended, text.split("\n")))
            typed = _toml(text)
        for loose in _LOOSE_VALUE.finditer(text):
            key = loose[1].strip(" \t\"'=")
            is_text = isinstance(schema.get(canonical(key)), inspect.StrType)
            if is_text and isinstance(typed.get(key), int | date | time):
                typed[key] = loose[2]  # 0xCAFE is a name as well as a number
        return parse_options(typed.items(), schema)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = found[1] if found else text.rstrip().count("\n") + 1
        problem = clean(str(error).partition(" (at ")[0])
        raise UnoflipError(f"{path}, line {line}: {problem}; write it as key = value.") from None
    except OptionError as error:
        found = re.search(rf"^[ \t\[\"']*{re.escape(error.key)}(?![\w-])", text, re.MULTILINE)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        raise UnoflipError(f"{path}, line {line}: {error}") from None


def _within_limits(path: Path, text: str) -> str:
    """The text, less any comment that is a whole line or makes one long."""
    lines, used = [], 0
    for number, line in enumerate(text.split("\n"), start=1):
        commented = _BEFORE_COMMENT.match(line)
        option = (commented[0] if commented else line).strip()
        if (used := used + len(option)) > MAX_CHARACTERS:
            raise UnoflipError(
                f"{path}, line {number}: the limit is {MAX_CHARACTERS:,} characters besides"
                " comments; check that this is the right file."
            )
        lines.append(line if option and len(line) <= LONG_LINE else option)
    return "\n".join(lines)


def _toml(text: str) -> dict[str, Any]:
    """Fractions stay as they are spelt, to tell 1.000 from 1.0."""
    return tomllib.loads(text + "\n", parse_float=str)


def _toml_or_none(text: str) -> dict[str, Any] | None:
    try:
        return _toml(text)
    except (ValueError, RecursionError):
        return None


def _mended(line: str) -> str:
    if not line or _toml_or_none(line) is not None:
        return line
    line = _SPACED_KEY.sub(r'"\1"', _CODE_FENCE.sub("", line.replace("\xa0", " ")))
    if _toml_or_none(line) is not None:
        return line
    return _LOOSE_VALUE.sub(lambda m: f"{m[1]} {to_toml(m[2] or m[3])}", line)


def to_toml(value: object) -> str:
    """JSON spells strings, whole numbers and booleans as TOML does."""
    return json.dumps(value, ensure_ascii=False)


def _parse_value(value: Any, kind: inspect.Type) -> Any:
    word = canonical(str(value))
    match kind:
        case inspect.UnionType(types=(inner, inspect.NoneType())):
            return None if word in _UNSET else _parse_value(value, inner)
        case inspect.BoolType():
            if word in _SWITCH or word in ("0", "1"):
                return _SWITCH.get(word, word == "1")
            raise ValueError(_choose(word, ("true", "false")))
        case inspect.LiteralType(values=choices):
            if word in choices:
                return word
            raise ValueError(_choose(word, [str(choice) for choice in choices]))
        case inspect.IntType(ge=int(lowest), le=int(highest)):
            # Three digits after a point may be thousands, so "1.000" is not guessed at.
            spelt = _NUMBER.fullmatch(str(value).strip())
            if spelt and (number := float(spelt[0])).is_integer() and lowest <= number <= highest:
                return int(number)
            raise ValueError(f"use a whole number from {lowest} to {highest}.")
    if isinstance(value, str):
        return value
    raise ValueError("put the text in quotes.")


def _choose(word: str, choices: Iterable[str]) -> str:
    *first, last = ordered = sorted(choices)
    return f"it is {', '.join(first)} or {last}; did you mean {_nearest(word, ordered)}?"


def _nearest(word: str, choices: Iterable[str]) -> str:
    return difflib.get_close_matches(word[:60], list(choices), n=1, cutoff=0)[0]


def _quote(value: object) -> str:
    return f'"{clean(str(value)[:60])}"'
