"""The commands that play: the home screen, `host`, `solo` and `join`.

Each turns its flags into a Plan, and hands that to a front end.
"""

import os
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

import click

from unoflip_client.model.plan import SOLO_BOTS, Applicant, Hosting, Plan, Start
from unoflip_client.profile import Profile
from unoflip_net.commands.flags import (
    CODE,
    NAME,
    bind_flag,
    combine,
    guest_flags,
    hints_flag,
    hosting_flags,
    pin_flag,
    rule_flags,
    typed_rules,
    was_typed,
)
from unoflip_net.config.settings import has_saved_name, load_settings
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths

if TYPE_CHECKING:
    from unoflip_client.visit import Visit

playing_flags = combine(
    click.option("--name", type=NAME, help="Your name at the table."),
    click.option(
        "--plain", is_flag=True, help="Play in plain lines of text, for screen readers and pipes."
    ),
    click.option(
        "--ascii", is_flag=True, help="Draw with basic characters only, if symbols look wrong."
    ),
)


@click.command()
@playing_flags
@bind_flag
def home(**flags: Any) -> int:
    """The home screen: nearby games, hosting, and playing against bots."""
    return _play("home", flags)


@click.command()
@playing_flags
@hosting_flags(most_bots=MAX_PLAYERS - 1)
@guest_flags
@hints_flag
@rule_flags(use_saved=True)
def host(**flags: Any) -> int:
    """Start a table for this network, and sit at it."""
    return _play("host", flags, _hosting(flags))


@click.command()
@playing_flags
@hosting_flags(bots=SOLO_BOTS, most_bots=MAX_PLAYERS - 1)
@rule_flags(use_saved=True)
def solo(**flags: Any) -> int:
    """Play against bots, with no network."""
    if not flags["bots"]:
        raise click.BadParameter("A solo game needs at least one bot.", param_hint="--bots")
    hosting = _hosting(flags)
    hosting.solo = True
    if not hosting.resume:
        hosting.bots = flags["bots"]  # a new game takes the default too, typed or not
    return _play("host", flags, hosting)


@click.command()
@click.argument("words", metavar="[TITLE|ADDRESS[:PORT]]", nargs=-1)
@playing_flags
@bind_flag
@pin_flag
@click.option("--watch", is_flag=True, help="Look on without a seat.")
@click.option(
    "--code", type=CODE, help="Take over a seat, with a code from its player or the organiser."
)
@click.option(
    "--bot", help="Let a bot play for you, with no screen. Give a level, FILE.py or exec:COMMAND."
)
def join(words: tuple[str, ...], bot: str | None, **flags: Any) -> int:
    """Join a nearby game."""
    query = " ".join(words) or None
    if flags["watch"] and (bot or flags["code"]):
        raise click.UsageError("--watch takes no seat, so it can't go with --bot or --code.")
    with _looking_for(query, flags["bind"]):
        if bot is None:
            return _play("join", flags, query=query)
        from unoflip_client.bot_player import run_bot

        profile = own_profile()
        return run_bot(Plan("join", _applicant(flags, profile), query=query), profile, bot)


def _looking_for(query: str | None, bind: str | None) -> AbstractContextManager[None]:
    """Ask the network for its games before the slow imports, unless the query is an address."""
    if query and _is_meant_as_address(query):
        return nullcontext()
    from unoflip_protocol.network.inquiry import asking_early

    return asking_early(bind)


def _is_meant_as_address(query: str) -> bool:
    from unoflip_client.connection.target import parse_address

    try:
        return parse_address(query) is not None
    except UnoflipError:
        return True  # the front end says what is wrong with it


def own_profile(*, plain: bool = False, ascii: bool = False) -> Profile:
    """The profile of whoever runs this command, with --plain and --ascii applied."""
    settings = load_settings(paths.home())
    if plain:
        settings.plain = True
    if ascii:
        settings.ascii = True
    return Profile(paths.home(), settings)


def _applicant(flags: dict[str, Any], profile: Profile) -> Applicant:
    return Applicant(
        name=flags["name"] or profile.settings.name,
        named=flags["name"] is not None,
        pin=flags.get("pin"),
        code=flags.get("code"),
        watch=flags.get("watch", False),
        bind=flags["bind"],
    )


def _hosting(flags: dict[str, Any]) -> Hosting:
    """The table to start. It has only the typed flags, so that a resumed game keeps the rest."""
    names = ("resume", "title", "port", "bots", "bot_level", "pace", "turn_time", "hints")
    typed = {name: flags[name] for name in names if was_typed(name)}
    return Hosting(
        rules=flags["rules"],
        typed_rules=typed_rules(),
        ssh=flags.get("ssh"),
        ssh_port=flags.get("ssh_port"),
        web=flags.get("web"),
        web_port=flags.get("web_port"),
        **typed,
    )


def has_person() -> bool:
    """Whether somebody both types and reads here, so that questions can be asked."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def has_terminal() -> bool:
    return has_person() and os.environ.get("TERM") != "dumb"


async def _carry_on_in_plain(visit: "Visit") -> str:
    from unoflip_client.plain.app import carry_on

    return await carry_on(visit)


def _play(
    start: Start, flags: dict[str, Any], hosting: Hosting | None = None, query: str | None = None
) -> int:
    profile = own_profile(plain=flags["plain"], ascii=flags["ascii"])
    plan = Plan(start, _applicant(flags, profile), hosting or Hosting(), query)
    if has_person() and not (plan.applicant.named or plan.applicant.watch):
        plan.ask_name = not has_saved_name(paths.home())
    if has_terminal() and not profile.settings.plain:
        from unoflip_client.screens.app import run_screens
        from unoflip_client.screens.terminal.process import NoScreen

        with suppress(NoScreen):
            return run_screens(plan, profile, _carry_on_in_plain)
    from unoflip_client.plain.app import run_plain

    return run_plain(plan, profile)
