"""Flags that several commands share."""

import functools
import glob
import ipaddress
import math
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import click
from click.core import ParameterSource
from msgspec import structs

from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.config.options import OptionError
from unoflip_net.config.rule_files import has_saved_rules, options_from, parse_rule_options
from unoflip_net.engine.rules import MAX_PLAYERS, make_rules, with_consequences
from unoflip_net.storage import paths
from unoflip_net.text import MAX_PIN, MAX_TITLE, checked, checked_name

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

DEFAULT_PACE = 1.0
NEWEST = "newest"
SECONDS_IN_UNIT = {"": 60, "m": 60, "min": 60, "s": 1, "h": 3600}  # a bare number is minutes
SECONDS_IN_A_DAY = 86_400
_TYPED_RULES = "unoflip.typed_rules"  # a key in the click context's `meta`
# The options that have a flag of their own, each with its placeholder and its help.
_MATCH_FLAGS = {
    "scoring": ("points|lowest|single", "Win by the most points, the fewest, or a single round."),
    "target": ("N", "End the match at this score."),
    "rounds": ("N", "End the match after this many rounds."),
}


class Checked(click.ParamType):  # type: ignore[type-arg]  # generic only in newer clicks
    """A flag's type, made from a function that cleans the value or refuses it with ValueError."""

    def __init__(self, name: str, check: Callable[[str], Any]) -> None:
        self.name = name
        self._check = check

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._check(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan  # which is in no range
    if not 0 <= seconds <= SECONDS_IN_A_DAY:
        raise ValueError("Give a number of seconds from 0 to 86400.")
    return seconds


def parse_duration(text: str) -> float:
    found = re.fullmatch(r"\+?(\d*\.?\d+) *(m|min|s|h|)", text.strip().lower())
    seconds = float(found[1]) * SECONDS_IN_UNIT[found[2]] if found else 0
    if not 0 < seconds <= SECONDS_IN_A_DAY:
        raise ValueError("Give minutes, such as 20, or a time such as 90s or 1h, up to a day.")
    return seconds


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("Give an encoding, such as cp1250, cp1251, mac-roman or gbk.") from None
    return name


def _address(text: str) -> str:
    try:
        return str(ipaddress.IPv4Address("127.0.0.1" if text == "localhost" else text))
    except ValueError:
        raise ValueError("Give one of this machine's IPv4 addresses, such as 127.0.0.1.") from None


SECONDS = Checked("seconds", _seconds)
DURATION = Checked("minutes", parse_duration)
ENCODING = Checked("encoding", _encoding)
NAME = Checked("name", checked_name)
TITLE = Checked("title", lambda text: checked(text, "title", MAX_TITLE))
PIN = Checked("pin", lambda text: checked(text, "PIN", MAX_PIN))
CODE = Checked("code", lambda text: checked(text, "code", MAX_PIN))


def expanded(patterns: Iterable[str]) -> list[str]:
    """File names with patterns such as *.json expanded, which Windows' shells leave undone."""
    if sys.platform == "win32":
        files = []
        for pattern in patterns:
            files += sorted(glob.glob(pattern)) or [pattern]  # noqa: PTH207
        return files
    return list(patterns)


def was_typed(parameter: str) -> bool:
    source = click.get_current_context().get_parameter_source(parameter)
    return source not in (None, ParameterSource.DEFAULT)


def typed_rules() -> dict[str, Any]:
    """The options that this command's rule flags asked for, with no defaults."""
    options: dict[str, Any] = click.get_current_context().meta[_TYPED_RULES]
    return options


def combine(*decorators: Decorator) -> Decorator:
    """One decorator that does what these would if they were written above a command in order."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


bind_flag: Decorator = click.option(
    "--bind",
    type=Checked("address", _address),
    help="Use only this one of the laptop's network addresses, also to find games.",
)
pin_flag: Decorator = click.option(
    "--pin", type=PIN, envvar="UNOFLIP_PIN", help="The PIN of a private table."
)


hints_flag: Decorator = click.option(
    "--hints/--no-hints", default=None, help="Allow hints even when several people play."
)
guest_flags: Decorator = combine(
    click.option(
        "--ssh/--no-ssh", default=None, help="Let guests join over ssh, with nothing installed."
    ),
    click.option(
        "--ssh-port",
        type=click.IntRange(0, 65535),
        help="The port that ssh guests connect to.  [default: 47122]",
    ),
    click.option(
        "--web/--no-web",
        default=None,
        help="Let guests scan a code and play in a phone's browser. The page is not encrypted.",
    ),
    click.option(
        "--web-port",
        type=click.IntRange(0, 65535),
        help="The port that browsers connect to.  [default: 47180]",
    ),
)


def hosting_flags(
    *, bots: int = 0, most_bots: int = MAX_PLAYERS, turn_time: float = 0
) -> Decorator:
    """Adds title, bind, port, pin, bots, bot_level, pace, turn_time and resume."""
    option = functools.partial(click.option, show_default=True)
    return combine(
        option("--title", type=TITLE, help="The game's name in the list of nearby games."),
        bind_flag,
        option(
            "--port",
            type=click.IntRange(0, 65535),
            help="Use exactly this port, and stop if it is taken.",
        ),
        pin_flag,
        option(
            "--bots", type=click.IntRange(0, most_bots), default=bots, help="How many bots play."
        ),
        option(
            "--bot-level",
            type=click.Choice(LEVELS, case_sensitive=False),
            default=DEFAULT_LEVEL,
            help="How well the bots play.",
        ),
        option(
            "--pace",
            type=SECONDS,
            default=DEFAULT_PACE,
            help="How long a bot waits before it moves.",
        ),
        option(
            "--turn-time",
            type=SECONDS,
            default=turn_time,
            help="How long a player has for each move. Except in a tournament, 0 is no limit.",
        ),
        option(
            "--resume",
            metavar="[ID|FILE]",
            is_flag=False,
            flag_value=NEWEST,
            help="Continue a saved game (the newest by default) or a backup.",
        ),
    )


def rule_flags(
    *, use_saved: bool = False, length: Mapping[str, Any] | None = None, own_rounds: bool = False
) -> Decorator:
    """Adds the rule flags, and passes their result as `rules`.

    `length` holds options for the length of a match, used if the user gives none. A command with
    its `own_rounds` flag also has --matches, and only with that is --rounds a rule.
    """
    match_flags = dict(_MATCH_FLAGS)
    if own_rounds:
        del match_flags["rounds"]
    add_flags = combine(
        click.option(
            "--rules",
            "source",
            metavar="PRESET|FILE",
            help="The rules to play by: standard, mattel, party, saved, or a TOML file.",
        ),
        click.option(
            "--rule",
            "assignments",
            multiple=True,
            metavar="OPTION=VALUE",
            help="Change one rule, as in stacking=on. Repeat it for more.",
        ),
        *(
            click.option(f"--{key}", metavar=metavar, help=text)
            for key, (metavar, text) in match_flags.items()
        ),
    )

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_rules(source: str | None, assignments: tuple[str, ...], **others: Any) -> Any:
            flags = {key: others.pop(key) for key in match_flags}
            if own_rounds and others["matches"]:
                flags["rounds"] = others["rounds"]
            typed = [(key, value) for key, value in flags.items() if value is not None]
            typed += [_key_and_value(assignment) for assignment in assignments]
            base, asked = _base_and_asked_options(source, typed, use_saved=use_saved)
            options = base | asked
            if source is not None or "preset" in asked:
                asked = _whole_set(options, match_flags)
            click.get_current_context().meta[_TYPED_RULES] = asked
            if length and "target" not in options and "rounds" not in options:
                options |= length
            return command(rules=make_rules(options), **others)

        return add_flags(with_rules)

    return decorate


def _key_and_value(assignment: str) -> tuple[str, str]:
    key, equals, value = assignment.partition("=")
    if not equals:
        raise click.BadParameter("Write it as OPTION=VALUE.", param_hint="--rule")
    return key, value


def _base_and_asked_options(
    source: str | None, typed: list[tuple[str, Any]], *, use_saved: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that --rules or its default gives, and those that the other flags ask for."""
    home = paths.home()
    if source is None:
        source = "saved" if use_saved and has_saved_rules(home) else "standard"
    asked: dict[str, Any] = {}
    try:
        base = options_from(source, home)
        for pair in typed:  # one at a time, so that a later flag overrides an earlier one
            asked |= with_consequences(parse_rule_options([pair]))
    except OptionError as error:
        raise click.UsageError(str(error), click.get_current_context()) from None
    return base, asked


def _whole_set(options: dict[str, Any], match_flags: Collection[str]) -> dict[str, Any]:
    """What naming a preset or a file asks for: every rule of play, and any match option it sets."""
    every_option = structs.asdict(make_rules(options))
    return {
        key: value
        for key, value in every_option.items()
        if key in options or key not in match_flags
    }
