"""`unoflip replay`: step through a round, or check records from a script."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unoflip_net import records
from unoflip_net.commands.flags import expanded
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths
from unoflip_net.text import name_key

if TYPE_CHECKING:  # checking records needs none of the client
    from unoflip_client.model.learning.replay import Replay


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Check each file, and print its outcome as a line of JSON.",
)
@click.option(
    "--match", type=click.IntRange(1, 10**9), help="A match's number, from `unoflip history`."
)
@click.option(
    "--round", "number", type=click.IntRange(1, 10**9), help="A round's number in that match."
)
@click.option("--seat", metavar="NAME|NUMBER", help="Show only what this player saw.")
@click.option("--open", "all_open", is_flag=True, help="Show all hands.")
@click.option("--plain", is_flag=True, help="Tell the round in plain lines of text.")
@click.option(
    "--ascii",
    "only_ascii",
    is_flag=True,
    help="Draw with basic characters only, if symbols look wrong.",
)
def replay(
    files: tuple[str, ...],
    as_json: bool,
    match: int | None,
    number: int | None,
    seat: str | None,
    all_open: bool,
    plain: bool,
    only_ascii: bool,
) -> int:
    """Step through a round: the one in a record file, or else the last that you played."""
    if files and (match or number):
        raise click.UsageError("Give a file, or --match and --round, but not both.")
    if as_json:
        if not files:
            raise click.UsageError("--json needs at least one record file.")
        return _print_outcomes(files)
    if len(files) > 1:
        raise click.UsageError("Give one file at a time, or add --json.")
    if seat and all_open:
        raise click.UsageError("Choose --seat or --open, but not both.")
    opened = _load(files[0] if files else None, match, number)
    if seat:
        opened.seat = _find_seat([player.name for player in opened.players], seat)
    elif all_open:
        opened.seat = None
    return _show(opened, plain, only_ascii)


def _print_outcomes(files: tuple[str, ...]) -> int:
    failed = False
    for file in expanded(files):
        result = _outcome(file)
        if "error" in result:
            failed = True
        print(json.dumps({"file": file} | result))
    return 1 if failed else 0


def _outcome(file: str) -> dict[str, Any]:
    try:
        return records.outcome(records.replay(records.read_record(Path(file))))
    except records.IllegalRecord as error:
        return {"illegal_action": error.position, "error": str(error)}
    except UnoflipError as error:
        return {"error": str(error)}


def _load(file: str | None, match: int | None, number: int | None) -> Replay:
    if file is not None:
        from unoflip_client.model.learning.replay import Replay

        return Replay({1: records.read_record(Path(file))}, 1, None)
    from unoflip_client.history.database import open_history

    with open_history(paths.home(), only_look=True) as history:
        return history.replay(match, number)


def _find_seat(names: list[str], text: str) -> int:
    """The seat that --seat means, by a player's name or else by its number."""
    seats = {str(seat): seat for seat in range(len(names))}
    seats |= {name_key(name): seat for seat, name in enumerate(names)}
    if name_key(text) not in seats:
        choices = ", ".join(f"{name} ({seat})" for seat, name in enumerate(names))
        raise click.BadParameter(f"Choose one of {choices}.", param_hint="--seat")
    return seats[name_key(text)]


def _show(opened: Replay, plain: bool, only_ascii: bool) -> int:
    from unoflip_client.commands.player import has_person, has_terminal, own_profile
    from unoflip_client.plain.replay import retell

    settings = own_profile(plain=plain, ascii=only_ascii).settings
    if has_terminal() and not settings.plain:
        from unoflip_client.screens.app import run_replay
        from unoflip_client.screens.terminal.process import NoScreen

        try:
            return run_replay(opened, settings)
        except NoScreen:
            pass
    if has_person():
        from unoflip_client.plain.app import run_plain_replay

        return run_plain_replay(opened)
    for line in retell(opened):
        print(line)
    return 0
