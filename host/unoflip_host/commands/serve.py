"""`unoflip serve`: one table with no terminal. `host` and `solo` start it too."""

import json
import os
import sys
from functools import partial
from typing import Any

import click
import msgspec

from unoflip_host.commands.adopting import take_over
from unoflip_host.commands.running import (
    headless_flags,
    list_saved,
    plan_launch,
    reporting,
    subcommand_for,
)
from unoflip_host.model.schema import Config
from unoflip_host.runtime.contact import call_host
from unoflip_host.runtime.hosting import listening_event, run_host
from unoflip_host.storage.game_files import AlreadyRunning, GameFile
from unoflip_net.commands.flags import (
    NEWEST,
    guest_flags,
    hints_flag,
    hosting_flags,
    rule_flags,
    was_typed,
)
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PAIRS_NEED
from unoflip_net.storage.database import explained
from unoflip_net.storage.textfiles import redirect
from unoflip_protocol.limits import MAX_UPDATE_BYTES
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.network.admin_calls import read_contact
from unoflip_protocol.network.interfaces import LOOPBACK

TURN_SECONDS = 60


@click.command()
@hosting_flags(turn_time=TURN_SECONDS)
@guest_flags
@hints_flag
@rule_flags()
@click.option(
    "--seats",
    type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS),
    help="Start when this many are seated, bots included, not when all are ready.",
)
@click.option("--matches", type=click.IntRange(1), help="Close after this many matches.")
@headless_flags
# Only a player's client gives these three. --owned names the command that the player ran.
@click.option("--owned", type=click.Choice(["host", "solo"]), hidden=True)
@click.option("--take-over", is_flag=True, hidden=True)  # the game to resume comes on stdin
@click.option("--given-up", default="[]", hidden=True)  # as JSON, the courses that it may replace
def serve(**flags: Any) -> None:
    """Run a table with no terminal, match after match."""
    owned = flags["owned"]
    solo = flags["owned"] == "solo"

    def fits(config: Config) -> bool:
        if subcommand_for(config) != "serve":
            return False
        # A bare --resume means the newest solo game for `solo`, and else the newest other table.
        is_bare_resume = flags["resume"] == NEWEST and not flags["saved"]
        return config.solo == solo or not is_bare_resume

    if flags["saved"]:
        list_saved(fits, flags["as_json"])
        return
    if flags["take_over"]:
        given_up = msgspec.json.decode(flags["given_up"], type=list[Course])
        take_over(sys.stdin.buffer.read(MAX_UPDATE_BYTES), flags["resume"], given_up)
    if flags["seats"] and flags["bots"] > flags["seats"]:
        raise click.UsageError("--bots count among --seats, so there can't be more of them.")
    if flags["seats"] and not flags["rules"].can_seat(flags["seats"]):
        raise click.BadParameter(PAIRS_NEED, param_hint="--seats")
    config = _config(flags)
    tips = []
    if not owned and not config.start_at:
        tips.append("A match starts when everybody is ready, or with: unoflip admin start")
    launch = plan_launch(config, flags, fits, tips)
    if not owned:
        with reporting(flags["as_json"]) as report:
            run_host(launch, report)
    elif not launch.is_new and launch.file.running:
        _point_to_running_host(launch.file)
    else:
        with reporting(as_json=True):
            run_host(launch, partial(_tell_launcher, launch.file))


def _config(flags: dict[str, Any]) -> Config:
    solo = flags["owned"] == "solo"
    turn_time = flags["turn_time"]
    if flags["owned"] and not was_typed("turn_time"):
        turn_time = 0  # a player's own table has no turn clock unless they ask for one
    return Config(
        title=flags["title"] or "UNO Flip table",
        rules=flags["rules"],
        pace=flags["pace"],
        turn_time=turn_time,
        hints=bool(flags["hints"]),
        pin=flags["pin"],
        bind=LOOPBACK if solo else flags["bind"],
        port=flags["port"],
        solo=solo,
        start_at=flags["bots"] + 1 if solo else flags["seats"],
        matches=flags["matches"],
    )


def _point_to_running_host(file: GameFile) -> None:
    """Tell a player's client how to get back into its own host, which never stopped."""
    if not file.load().room.hosted:
        raise AlreadyRunning(file.id)
    founder_pass = call_host(file, "owner").data
    contact = read_contact(file.path.parent, file.id)
    print(json.dumps(listening_event(file, contact, founder_pass)))


def _tell_launcher(file: GameFile, event: dict[str, Any]) -> None:
    """Print the one event that the client which started this host reads.

    That client may then be gone, so the log goes to a file from here on, and other output nowhere.
    """
    if event["event"] == "listening":
        with explained(file.path):
            redirect(sys.stderr, file.path.with_suffix(".log"))
        print(json.dumps(event), flush=True)
        redirect(sys.stdout, os.devnull)
