"""The home screen, `host`, `solo` and `join`: flags in, a Plan out."""

import os
import sys
from typing import Any

import click
from click.core import ParameterSource

from unoflip_client.model.plan import SOLO_BOTS, Guest, Hosting, Plan
from unoflip_net.commands.flags import (
    CODE,
    NAME,
    bind_flag,
    combine,
    hosting_flags,
    pin_flag,
    rule_flags,
)
from unoflip_net.config.settings import Settings, load_settings
from unoflip_net.engine.rules import MAX_PLAYERS

playing_flags = combine(
    click.option("--name", type=NAME, help="Your name at the table."),
    click.option("--plain", is_flag=True, help="Line by line, for screen readers and pipes."),
    click.option("--ascii", is_flag=True, help="Draw with ASCII only."),
)


@click.command()
@playing_flags
@bind_flag
def home(**flags: Any) -> int:
    """The home screen: nearby games, hosting, and playing against bots."""
    return _play(Plan("home", *_player(flags)))


@click.command()
@playing_flags
@hosting_flags(most_bots=MAX_PLAYERS - 1)
@rule_flags(use_saved=True)
def host(**flags: Any) -> int:
    """Start a table for this network, and sit at it."""
    return _play(Plan("host", *_player(flags), _hosting(flags)))


@click.command()
@playing_flags
@hosting_flags(bots=SOLO_BOTS, most_bots=MAX_PLAYERS - 1)
@rule_flags(use_saved=True)
def solo(**flags: Any) -> int:
    """Play against bots, with no network."""
    if not flags["bots"]:
        raise click.BadParameter("A solo game needs at least one bot.", param_hint="--bots")
    hosting = _hosting(flags)
    hosting.solo, hosting.bots, flags["bind"] = True, flags["bots"], "127.0.0.1"
    return _play(Plan("host", *_player(flags), hosting))


@click.command()
@click.argument("query", metavar="[TITLE|ADDRESS[:PORT]]", required=False)
@playing_flags
@bind_flag
@pin_flag
@click.option("--watch", is_flag=True, help="Look on without a seat.")
@click.option("--code", type=CODE, help="Take over a seat, with a code from the organiser.")
@click.option("--bot", help="Let a bot play, with no screen: a level, FILE.py or exec:COMMAND.")
def join(query: str | None, bot: str | None, **flags: Any) -> int:
    """Join a nearby game."""
    if flags["watch"] and (bot or flags["code"]):
        raise click.UsageError("--watch takes no seat, so it can't go with --bot or --code.")
    plan = Plan("join", *_player(flags), query=query)
    if bot is None:
        return _play(plan)
    from unoflip_client.bot_player import run_bot

    return run_bot(plan, bot)


def _player(flags: dict[str, Any]) -> tuple[Guest, Settings]:
    settings = load_settings()
    settings.plain |= flags["plain"]
    settings.ascii |= flags["ascii"]
    guest = Guest(
        name=flags["name"] or settings.name,
        named=flags["name"] is not None,
        pin=flags.get("pin"),
        code=flags.get("code"),
        watch=flags.get("watch", False),
        bind=flags["bind"],
    )
    return guest, settings


def _hosting(flags: dict[str, Any]) -> Hosting:
    """Only what was typed, so that a resumed game keeps the rest."""
    source = click.get_current_context().get_parameter_source
    names = ("resume", "title", "port", "bots", "bot_level", "pace", "turn_time")
    typed = {name: flags[name] for name in names if source(name) is not ParameterSource.DEFAULT}
    return Hosting(rules=flags["rules"], **typed)


def has_terminal() -> bool:
    streams_are_ttys = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return streams_are_ttys and os.environ.get("TERM") != "dumb"


def _play(plan: Plan) -> int:
    if has_terminal() and not plan.settings.plain:
        from unoflip_client.screens.app import NoScreen, run_screens

        try:
            return run_screens(plan)
        except NoScreen:
            pass
    from unoflip_client.plain.app import run_plain

    return run_plain(plan)
