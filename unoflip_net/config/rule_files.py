"""Rules from presets, files and flags, and the house rules that a player saved."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec import inspect, structs

from unoflip_net.config.options import canonical, parse_options, read_options, schema_of, to_toml
from unoflip_net.engine.rules import (
    MATCH_OPTIONS,
    PRESETS,
    STANDARD,
    Rules,
    make_rules,
    with_consequences,
    written_options,
)
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there, private_folder, write_text

RULE_SCHEMA = schema_of(Rules) | {"preset": inspect.LiteralType(tuple(PRESETS))}
SAVED_RULES = "house-rules.toml"


def parse_rule_options(typed: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return parse_options(typed, RULE_SCHEMA)


def options_from(source: str, home: Path) -> dict[str, Any]:
    """The options of a preset, of "saved" or of a file."""
    name = canonical(source)
    if name == "saved":
        if not has_saved_rules(home):
            raise UnoflipError("You have saved no rules yet: choose and save them in a lobby.")
        return read_options(home / SAVED_RULES, RULE_SCHEMA)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's raises for "~nobody-here"
    looks_like_a_file = bool(path.suffix) or len(path.parts) > 1
    if name not in PRESETS and (looks_like_a_file or is_there(path)):
        return read_options(path, RULE_SCHEMA)
    return parse_rule_options([("preset", source)])


def has_saved_rules(home: Path) -> bool:
    return is_there(home / SAVED_RULES)


def usual_rules(home: Path) -> Rules:
    """The saved house rules, or else the standard ones."""
    return make_rules(options_from("saved", home) if has_saved_rules(home) else {})


def save_rules(home: Path, rules: Rules) -> Path:
    path = private_folder(home) / SAVED_RULES
    options = written_options(rules)
    if rules.rounds is None:
        del options["rounds"]
        if rules.scoring == STANDARD.scoring:
            del options["scoring"]  # so that a later --rounds still implies "lowest"
    write_text(path, "".join(f"{key} = {to_toml(value)}\n" for key, value in options.items()))
    return path


def with_option(rules: Rules, key: str, value: Any) -> Rules:
    """The rules with one option changed, as a person typed it.

    The option "preset" changes all the rules of play. It keeps the partners, and how the match is
    scored and ends.
    """
    change = parse_rule_options([(key, value)])
    if "preset" in change:
        kept = {option: getattr(rules, option) for option in MATCH_OPTIONS}
        return make_rules(change | kept)
    return structs.replace(rules, **with_consequences(change))


def rules_as_flags(options: Mapping[str, object]) -> list[str]:
    """The command-line flags that give exactly these options."""
    return [f"--rule={key}={value}" for key, value in options.items()]
