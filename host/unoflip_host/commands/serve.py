"""`unoflip serve`: one table with no terminal. `host` and `solo` start it too."""

import json
import os
import sys
from functools import partial
from typing import Any

import click
import msgspec

from unoflip_host.commands.adopting import take_over
from unoflip_host.commands.running import headless_flags, list_saved, plan_launch, reporting
from unoflip_host.model.schema import Config
from unoflip_host.runtime.contact import call_host
from unoflip_host.runtime.hosting import listening, run_host
from unoflip_host.storage.game_files import AlreadyRunning, GameFile
from unoflip_net.commands.flags import (
    NEWEST,
    hints_flag,
    hosting_flags,
    rule_flags,
    ssh_flags,
    was_typed,
)
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from unoflip_net.storage.database import explained
from unoflip_net.storage.textfiles import redirect
from unoflip_protocol.limits import MAX_UPDATE_BYTES
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.network.interfaces import LOOPBACK

TURN_SECONDS = 60


@click.command()
@hosting_flags(turn_time=TURN_SECONDS)
@ssh_flags
@hints_flag
@rule_flags()
@click.option(
    "--seats",
    type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS),
    help="Start when this many are seated, bots included, not when all are ready.",
)
@click.option("--matches", type=click.IntRange(1), help="Close after this many matches.")
@headless_flags
@click.option("--owned", type=click.Choice(["host", "solo"]), hidden=True)
@click.option("--take-over", is_flag=True, hidden=True)  # the game to resume comes on stdin
@click.option("--given-up", default="[]", hidden=True)  # as JSON, the courses that it may replace
def serve(**flags: Any) -> None:
    """Run a table with no terminal, match after match."""
    owned, solo = flags["owned"], flags["owned"] == "solo"

    def fits(config: Config) -> bool:
        any_table = flags["saved"] or flags["resume"] != NEWEST
        return config.schedule is None and (any_table or config.solo == solo)

    if flags["saved"]:
        list_saved(fits, flags["as_json"])
        return
    if flags["take_over"]:
        given_up = msgspec.json.decode(flags["given_up"], type=list[Course])
        take_over(sys.stdin.buffer.read(MAX_UPDATE_BYTES), flags["resume"], given_up)
    if flags["seats"] and flags["bots"] > flags["seats"]:
        raise click.UsageError("--bots count among --seats, so there can't be more of them.")
    among_friends = owned and not was_typed("turn_time")
    config = Config(
        title=flags["title"] or "UNO Flip table",
        rules=flags["rules"],
        pace=flags["pace"],
        turn_time=0 if among_friends else flags["turn_time"],
        hints=bool(flags["hints"]),
        pin=flags["pin"],
        bind=LOOPBACK if solo else flags["bind"],
        port=flags["port"],
        solo=solo,
        start_at=flags["bots"] + 1 if solo else flags["seats"],
        matches=flags["matches"],
    )
    hint = "A match starts when everybody is ready, or with: unoflip admin start"
    launch = plan_launch(config, flags, fits, [] if owned or config.start_at else [hint])
    if not owned:
        with reporting(flags["as_json"]) as report:
            run_host(launch, report)
    elif launch.game is None and launch.file.running:
        if not launch.file.load().room.hosted:
            raise AlreadyRunning(launch.file.id)
        owner = call_host(launch.file, "owner").data
        print(json.dumps(listening(launch.file, launch.file.read_contact(), owner)))
    else:
        with reporting(as_json=True):
            run_host(launch, partial(_tell_launcher, launch.file))


def _tell_launcher(file: GameFile, event: dict[str, Any]) -> None:
    """The client that started this host reads one line, and may then be gone."""
    if event["event"] == "listening":
        with explained(file.path):
            redirect(sys.stderr, file.path.with_suffix(".log"))
        print(json.dumps(event), flush=True)
        redirect(sys.stdout, os.devnull)
