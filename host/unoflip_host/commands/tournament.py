"""`unoflip tournament`: an event on many tables, with no terminal."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from unoflip_host.commands.running import (
    headless_flags,
    list_saved,
    not_applied,
    plan_launch,
    reporting,
)
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import MAX_STAGES, Config, Schedule, Signup
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.tournament.board import longest_time
from unoflip_host.rooms.tournament.desk import Desk
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.runtime.hosting import run_host
from unoflip_host.storage.roster_file import read_roster
from unoflip_net.commands.flags import (
    DURATION,
    ENCODING,
    hosting_flags,
    rule_flags,
    ssh_flags,
    was_typed,
)
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_protocol.limits import MAX_ENTRANTS

TURN_SECONDS = 30
# In the order in which a resumed event takes them.
PLAN_FLAGS = ("format", "table_size", "advance", "stages", "final", "stage_time", "entrants")
ONLY_FOR = {"stages": "swiss", "final": "swiss", "advance": "knockout"}

log = logging.getLogger(__name__)


@click.command(context_settings={"show_default": True})
@click.option("--format", type=click.Choice(["swiss", "knockout"], False), default="swiss")
@click.option("--stages", type=click.IntRange(1, MAX_STAGES), default=4, help="For swiss.")
@click.option("--final", is_flag=True, help="For swiss: the leaders then play a final table.")
@click.option("--advance", type=click.IntRange(1), default=1, help="For knockout: from each table.")
@click.option("--table-size", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), default=4)
@click.option("--stage-time", type=DURATION, default="20", help="Or 90s, 1h.")
@click.option(
    "--entrants",
    type=click.IntRange(MIN_PLAYERS, MAX_ENTRANTS),
    help="Start when this many have checked in, bots included.",
)
@click.option("--roster", type=click.Path(path_type=Path), help="A sign-up list, as CSV or text.")
@click.option("--encoding", type=ENCODING, help="The roster's, if it is a rare one.")
@hosting_flags(most_bots=MAX_ENTRANTS, turn_time=TURN_SECONDS)
@ssh_flags
@rule_flags(length={"rounds": 2})
@headless_flags
def tournament(**flags: Any) -> None:
    """Run a tournament with no terminal. `unoflip admin` controls it."""

    def fits(config: Config) -> bool:
        return config.schedule is not None

    if flags["saved"]:
        list_saved(fits, flags["as_json"])
        return
    _check(flags)
    signups = flags["roster"] and read_roster(
        flags["roster"], flags["encoding"], partial(click.echo, err=True)
    )
    schedule = Schedule(**{key: flags[key] for key in Schedule.__struct_fields__})
    config = Config(
        title=flags["title"] or "UNO Flip tournament",
        start_at=flags["entrants"],
        schedule=schedule,
        **{key: flags[key] for key in ("rules", "pace", "turn_time", "pin", "bind", "port")},
    )
    hints = []
    if config.start_at or schedule.format == "swiss":
        hints.append(f"The plan: {longest_time(config.start_at or MIN_PLAYERS, schedule)}")
    if not config.start_at:
        hints.append("When everybody has checked in, run: unoflip admin start")
    typed = {key: flags[key] for key in PLAN_FLAGS if was_typed(key)}
    launch = plan_launch(config, flags, fits, hints)
    launch = replace(launch, prepare=partial(_prepare, typed, signups))
    with reporting(flags["as_json"]) as report:
        run_host(launch, report)


def _prepare(typed: dict[str, Any], signups: list[Signup] | None, event: Room) -> list[str]:
    """Bring a new or resumed event in line with the flags. Returns a warning where it can't."""
    assert isinstance(event, Tournament)
    if signups:
        event.roster.load(signups)
        _log_names(signups)
    warnings = []
    for flag, value in typed.items():
        try:
            _apply(event, flag, value)
        except Refusal as refusal:
            warnings.append(not_applied(flag, str(refusal)[0].lower() + str(refusal)[1:]))
    return warnings


def _apply(event: Tournament, flag: str, value: Any) -> None:
    """Raises Refusal."""
    schedule = event.schedule
    holder, field = (event.config, "start_at") if flag == "entrants" else (schedule, flag)
    if value == getattr(holder, field):
        return
    if ONLY_FOR.get(flag, schedule.format) != schedule.format:
        raise Refusal("not_now", f"The saved event is a {schedule.format}.")
    wanted = structs.replace(schedule, **{flag: value}) if holder is schedule else schedule
    if flag in ("stages", "final"):
        Desk(event).change_stages(wanted.stages, wanted.final)
    elif event.saved.phase != "lobby" and flag != "stage_time":
        raise Refusal("not_now", "Play has begun.")
    elif wanted.advance >= wanted.table_size:
        raise Refusal("not_now", "Nobody would be knocked out.")
    else:
        setattr(holder, field, value)


def _log_names(signups: list[Signup]) -> None:
    names = ", ".join(f"{s.name} (seed {s.seed})" if s.seed else s.name for s in signups)
    log.info("The sign-up list has %d: %s", len(signups), names)
    if not names.isascii():
        log.info("If those names look garbled, name the file's encoding with --encoding")


def _check(flags: dict[str, Any]) -> None:
    known = not flags["resume"] or was_typed("format")
    for flag, format_name in ONLY_FOR.items():
        if known and was_typed(flag) and flags["format"] != format_name:
            raise click.UsageError(f"--{flag} only goes with --format {format_name}.")
    if flags["advance"] >= flags["table_size"] and not flags["resume"]:
        raise click.UsageError("--advance must be below --table-size, or nobody is knocked out.")
    if flags["entrants"] and flags["bots"] > flags["entrants"]:
        raise click.UsageError("--bots count among --entrants, so there can't be more of them.")
    if flags["encoding"] and not flags["roster"]:
        raise click.UsageError("--encoding only goes with --roster.")
    if not flags["turn_time"]:
        raise click.UsageError("A tournament needs a turn clock: give --turn-time above 0.")
