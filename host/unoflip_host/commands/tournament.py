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
from unoflip_host.commands.signups import read_signups
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Config, SavedRoom, Schedule, Signup
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.tournament import board
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.rooms.tournament.organising.desk import Desk
from unoflip_host.runtime.hosting import run_host
from unoflip_net.commands.flags import (
    DURATION,
    ENCODING,
    Checked,
    guest_flags,
    hosting_flags,
    parse_duration,
    rule_flags,
    was_typed,
)
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_protocol.limits import MAX_ENTRANTS, MAX_STAGES

TURN_SECONDS = 30
# The flags that shape an event, in the order in which a resumed one takes them.
PLAN_FLAGS = (
    "format",
    "table_size",
    "advance",
    "stages",
    "final",
    "stage_time",
    "break_time",
    "entrants",
)
# The flags that belong to one format.
ONLY_FOR = {"stages": "swiss", "final": "swiss", "advance": "knockout"}

log = logging.getLogger(__name__)


def _break_time(text: str) -> float | str:
    if text.lower() == "wait":
        return "wait"
    if text in ("0", "0s"):
        return 0
    try:
        return parse_duration(text)
    except ValueError:
        raise ValueError("Give minutes, a time such as 90s, or the word wait.") from None


@click.command(context_settings={"show_default": True})
@click.option(
    "--format",
    type=click.Choice(["swiss", "knockout"], False),
    default="swiss",
    help="In swiss, everybody plays every stage. In a knockout, only each table's best go on.",
)
@click.option(
    "--stages",
    type=click.IntRange(1, MAX_STAGES),
    default=4,
    help="How many stages a swiss tournament has.",
)
@click.option("--final", is_flag=True, help="End a swiss tournament with a table of its leaders.")
@click.option(
    "--advance",
    type=click.IntRange(1),
    default=1,
    help="How many players go on from each table of a knockout.",
)
@click.option(
    "--table-size",
    type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS),
    default=4,
    help="The most players at one table.",
)
@click.option(
    "--stage-time",
    type=DURATION,
    default="20",
    help="How long a stage may last, in minutes or with a unit, as in 90s or 1h.",
)
@click.option(
    "--break",
    "break_time",
    type=Checked("time", _break_time),
    help="The break between stages, in minutes or as in 90s. With wait, each later stage waits for"
    " admin start.  [default: 20s]",
)
@click.option(
    "--entrants",
    type=click.IntRange(MIN_PLAYERS, MAX_ENTRANTS),
    help="Start when this many have checked in, bots included.",
)
@click.option(
    "--roster", type=click.Path(path_type=Path), help="A sign-up list, as .xlsx, .ods, CSV or text."
)
@click.option(
    "--name-column",
    "name_columns",
    metavar="HEADING",
    multiple=True,
    help="The list's column of names: its heading, or its number from 1. Give it twice for a first"
    " and a last name.",
)
@click.option(
    "--encoding", type=ENCODING, help="The sign-up list's encoding, if its names look garbled."
)
@hosting_flags(most_bots=MAX_ENTRANTS, turn_time=TURN_SECONDS)
@guest_flags
@rule_flags(length={"rounds": 2})
@headless_flags
def tournament(**flags: Any) -> None:
    """Run a tournament with no terminal. `unoflip admin` controls it."""

    def fits(config: Config) -> bool:
        return config.schedule is not None

    if flags["saved"]:
        list_saved(fits, flags["as_json"])
        return
    _check_flags(flags)
    signups = []
    if flags["roster"]:
        signups = read_signups(flags["roster"], flags["encoding"], flags["name_columns"])
    schedule = Schedule(**{field.name: flags[field.name] for field in structs.fields(Schedule)})
    config = Config(
        title=flags["title"] or "UNO Flip tournament",
        start_at=flags["entrants"],
        schedule=schedule,
        rules=flags["rules"],
        pace=flags["pace"],
        turn_time=flags["turn_time"],
        pin=flags["pin"],
        bind=flags["bind"],
        port=flags["port"],
    )
    tips = []
    if config.start_at or schedule.format == "swiss":
        # Only a knockout's length depends on the number of entrants.
        tips.append(f"The plan: {board.length(config.start_at or MIN_PLAYERS, schedule)}")
    tips.append("To run the evening from one screen, open another window and run: unoflip desk")
    if not config.start_at:
        tips.append("When everybody has checked in, run: unoflip admin start")
    typed = {key: flags[key] for key in PLAN_FLAGS if was_typed(key)}
    launch = plan_launch(config, flags, fits, tips)
    launch = replace(launch, prepare=partial(_prepare, typed, signups))
    with reporting(flags["as_json"]) as report:
        run_host(launch, report)


def _prepare(typed: dict[str, Any], signups: list[Signup], event: Room) -> list[str]:
    """Bring a new or resumed event in line with the flags. Returns a warning where it can't."""
    assert isinstance(event, Tournament)
    if signups:
        event.roster.load(signups)
        _log_names(signups)
    warnings = []
    for flag, value in typed.items():
        try:
            if flag == "entrants":
                _set_entrants(event.saved, value)
            else:
                _set_in_schedule(event.saved, event.desk, flag, value)
        except Refusal as refusal:
            warnings.append(not_applied(flag, str(refusal)))
    event.set_break_clock()
    return warnings


def _set_entrants(room: SavedRoom, entrants: int) -> None:
    """Set how many entrants start the event. Raises Refusal."""
    if entrants != room.config.start_at:
        _require_lobby(room)
        room.config.start_at = entrants


def _set_in_schedule(room: SavedRoom, desk: Desk, flag: str, value: Any) -> None:
    """Set the field of the event's schedule that has this flag's name. Raises Refusal."""
    schedule = room.config.schedule
    assert schedule is not None
    if value == getattr(schedule, flag):
        return
    if flag in ONLY_FOR and ONLY_FOR[flag] != schedule.format:
        raise Refusal("not_now", f"The saved event is a {schedule.format}.")
    wanted = structs.replace(schedule, **{flag: value})
    if flag in ("stages", "final"):
        desk.change_stages(wanted.stages, wanted.final)
        return
    if flag not in ("stage_time", "break_time"):
        _require_lobby(room)
    if wanted.advance >= wanted.table_size:
        raise Refusal("not_now", "Nobody would be knocked out.")
    setattr(schedule, flag, value)


def _require_lobby(room: SavedRoom) -> None:
    if room.phase != "lobby":
        raise Refusal("not_now", "Play has begun.")


def _log_names(signups: list[Signup]) -> None:
    names = ", ".join(
        f"{signup.name} (seed {signup.seed})" if signup.seed else signup.name for signup in signups
    )
    log.info("The sign-up list has %d: %s", len(signups), names)


def _check_flags(flags: dict[str, Any]) -> None:
    """Raise UsageError for flags that don't go together."""
    knows_format = not flags["resume"] or was_typed("format")  # a saved event has its own
    for flag, format_name in ONLY_FOR.items():
        if knows_format and was_typed(flag) and flags["format"] != format_name:
            raise click.UsageError(f"--{flag} only goes with --format {format_name}.")
    if flags["advance"] >= flags["table_size"] and not flags["resume"]:
        raise click.UsageError("--advance must be below --table-size, or nobody is knocked out.")
    if flags["entrants"] and flags["bots"] > flags["entrants"]:
        raise click.UsageError("--bots count among --entrants, so there can't be more of them.")
    if flags["encoding"] and not flags["roster"]:
        raise click.UsageError("--encoding only goes with --roster.")
    if flags["name_columns"] and not flags["roster"]:
        raise click.UsageError("--name-column only goes with --roster.")
    if len(flags["name_columns"]) > 2:
        raise click.UsageError("Give --name-column once, or twice for a first and a last name.")
    if flags["rules"].partners:
        raise click.UsageError(
            "A tournament ranks players alone, so it has no partners: add --rule partners=off."
        )
    if not flags["turn_time"]:
        raise click.UsageError("A tournament needs a turn clock: give --turn-time above 0.")
