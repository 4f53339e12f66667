"""`unoflip tournament`: an event on many tables, with no terminal."""

import re
from typing import Any

import click
from click.core import ParameterSource

from unoflip_host.commands.running import headless_flags, list_saved, plan_launch, reporting
from unoflip_host.model.schema import Config, Schedule
from unoflip_host.rooms.tournament.event import longest_time
from unoflip_host.runtime.hosting import run_host
from unoflip_net.commands.flags import Checked, hosting_flags, rule_flags, ssh_flags
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_protocol.limits import MAX_ENTRANTS

TURN_SECONDS = 30
MAX_STAGES = 50
UNITS = {"": 60, "m": 60, "min": 60, "s": 1, "h": 3600}
ONLY_FOR = {"stages": "swiss", "final": "swiss", "advance": "knockout"}


def _duration(text: str) -> float:
    found = re.fullmatch(r"(\d*\.?\d+) *(m|min|s|h|)", text.strip().lower())
    seconds = float(found[1]) * UNITS[found[2]] if found else 0
    if not 0 < seconds <= 86_400:
        raise ValueError("Give minutes, such as 20, or a time such as 90s or 1h, up to a day.")
    return seconds


@click.command(context_settings={"show_default": True})
@click.option("--format", type=click.Choice(["swiss", "knockout"], False), default="swiss")
@click.option("--stages", type=click.IntRange(1, MAX_STAGES), default=4, help="For swiss.")
@click.option("--final", is_flag=True, help="For swiss: the leaders then play a final table.")
@click.option("--advance", type=click.IntRange(1), default=1, help="For knockout: from each table.")
@click.option("--table-size", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), default=4)
@click.option("--stage-time", type=Checked("minutes", _duration), default="20", help="Or 90s, 1h.")
@click.option(
    "--entrants",
    type=click.IntRange(MIN_PLAYERS, MAX_ENTRANTS),
    help="Start when this many have checked in, bots included.",
)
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
    launch = plan_launch(config, flags, fits, hints)
    with reporting(flags["as_json"]) as report:
        run_host(launch, report)


def _check(flags: dict[str, Any]) -> None:
    source = click.get_current_context().get_parameter_source
    for flag, format_name in ONLY_FOR.items():
        if source(flag) is not ParameterSource.DEFAULT and flags["format"] != format_name:
            raise click.UsageError(f"--{flag} only goes with --format {format_name}.")
    if flags["advance"] >= flags["table_size"]:
        raise click.UsageError("--advance must be below --table-size, or nobody is knocked out.")
    if flags["entrants"] and flags["bots"] > flags["entrants"]:
        raise click.UsageError("--bots count among --entrants, so there can't be more of them.")
    if not flags["turn_time"]:
        raise click.UsageError("A tournament needs a turn clock: give --turn-time above 0.")
