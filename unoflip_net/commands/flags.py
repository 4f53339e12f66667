"""Flags that several commands share."""

import functools
import ipaddress
import math
from collections.abc import Callable, Mapping
from typing import Any

import click

from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.config.options import OptionError
from unoflip_net.config.rule_files import has_saved_rules, options_from, parse_rule_options
from unoflip_net.engine.rules import MAX_PLAYERS, make_rules
from unoflip_net.storage import paths
from unoflip_net.text import MAX_PIN, MAX_TITLE, checked, checked_name

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

DEFAULT_PACE = 1.0
NEWEST = "newest"


class Checked(click.ParamType):  # type: ignore[type-arg]  # generic only in newer clicks
    """A value that a function cleans, or refuses with ValueError."""

    def __init__(self, name: str, check: Callable[[str], Any]) -> None:
        self.name, self._check = name, check

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._check(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 86_400:
        raise ValueError("Give a number of seconds from 0 to 86400.")
    return seconds


def _address(text: str) -> str:
    try:
        return str(ipaddress.IPv4Address("127.0.0.1" if text == "localhost" else text))
    except ValueError:
        raise ValueError("Give one of this machine's IPv4 addresses, such as 127.0.0.1.") from None


SECONDS = Checked("seconds", _seconds)
NAME = Checked("name", checked_name)
TITLE = Checked("title", lambda text: checked(text, "title", MAX_TITLE))
PIN = Checked("pin", lambda text: checked(text, "PIN", MAX_PIN))
CODE = Checked("code", lambda text: checked(text, "code", MAX_PIN))


def combine(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(lambda c, d: d(c), reversed(decorators), command)


bind_flag: Decorator = click.option(
    "--bind", type=Checked("address", _address), help="Use only this address, for mDNS too."
)
pin_flag: Decorator = click.option(
    "--pin", type=PIN, envvar="UNOFLIP_PIN", help="The PIN of a private table."
)


ssh_flags: Decorator = combine(
    click.option("--ssh/--no-ssh", default=None, help="Let guests with nothing installed join."),
    click.option("--ssh-port", type=click.IntRange(0, 65535), help="For --ssh.  [default: 47122]"),
)


def hosting_flags(
    *, bots: int = 0, most_bots: int = MAX_PLAYERS, turn_time: float = 0
) -> Decorator:
    """Adds title, bind, port, pin, bots, bot_level, pace, turn_time and resume."""
    option = functools.partial(click.option, show_default=True)
    return combine(
        option("--title", type=TITLE, help="The name in the list of nearby games."),
        bind_flag,
        option("--port", type=click.IntRange(0, 65535), help="Listen on this port or fail."),
        pin_flag,
        option("--bots", type=click.IntRange(0, most_bots), default=bots, help="Bots to seat."),
        option(
            "--bot-level",
            type=click.Choice(LEVELS, case_sensitive=False),
            default=DEFAULT_LEVEL,
            help="How well they play.",
        ),
        option("--pace", type=SECONDS, default=DEFAULT_PACE, help="The bots' delay; 0 for none."),
        option("--turn-time", type=SECONDS, default=turn_time, help="Time for each prompt."),
        option(
            "--resume",
            metavar="[ID|FILE]",
            is_flag=False,
            flag_value=NEWEST,
            help="Continue a saved game (the newest by default) or a backup.",
        ),
    )


def rule_flags(
    *, use_saved: bool = False, length: Mapping[str, Any] | None = None, matches: bool = True
) -> Decorator:
    """Adds the rule flags, and passes their result as `rules`.

    `length` holds options for the length of a match, used if the user gives none. A command that
    plays no `matches` gets no flags for scoring them.
    """
    match_flags = {
        "scoring": ("points|lowest|single", "How to score."),
        "target": ("N", "End the match at this score."),
        "rounds": ("N", "End the match after this many rounds."),
    }
    if not matches:
        match_flags = {}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_rules(source: str | None, rule: tuple[str, ...], **others: Any) -> Any:
            flags = {key: others.pop(key) for key in match_flags}
            typed = [(key, value) for key, value in flags.items() if value is not None]
            for assignment in rule:
                key, equals, value = assignment.partition("=")
                if not equals:
                    raise click.BadParameter("Write it as OPTION=VALUE.", param_hint="--rule")
                typed.append((key, value))
            home = paths.home()
            if source is None:
                source = "saved" if use_saved and has_saved_rules(home) else "standard"
            try:
                options = options_from(source, home)
                for pair in typed:
                    options |= parse_rule_options([pair])
            except OptionError as error:
                raise click.UsageError(str(error), click.get_current_context()) from None
            if length and not options.keys() & {"target", "rounds"}:
                options |= length
            return command(rules=make_rules(options), **others)

        return combine(
            click.option(
                "--rules",
                "source",
                metavar="PRESET|FILE",
                help="standard, mattel, party, saved, or a TOML file.",
            ),
            click.option("--rule", multiple=True, metavar="OPTION=VALUE", help="Set one option."),
            *(
                click.option(f"--{key}", metavar=metavar, help=text)
                for key, (metavar, text) in match_flags.items()
            ),
        )(with_rules)

    return decorate
