"""`unoflip list`: the games on this network."""

import json
from typing import Any

import click

from unoflip_client.connection.nearby import NearbyGame, list_nearby
from unoflip_net.commands.flags import bind_flag
from unoflip_net.loops import run_loop

_PHASES = {"lobby": "not started", "playing": "under way", "break": "in a break", "over": "over"}


@click.command("list")
@bind_flag
@click.option("--json", "as_json", is_flag=True, help="Print the games as JSON, for scripts.")
def list_games(bind: str | None, as_json: bool) -> None:
    """List the nearby games."""
    games = run_loop(list_nearby(bind))
    if as_json:
        click.echo(json.dumps([_as_object(game) for game in games]))
    elif games:
        from unoflip_client.commands.listing import print_table  # rich is slow to import

        print_table(("Title", "Address", "Kind", "Players", "State"), map(_as_row, games))
    else:
        click.echo("No game is nearby. If there should be one, run `unoflip doctor`.")


def _as_object(game: NearbyGame) -> dict[str, Any]:
    info = game.info
    address, port = game.address
    return {
        "title": info.title,
        "address": address,
        "port": port,
        "id": info.game,
        "kind": info.kind,
        "phase": info.phase,
        "players": info.players,
        "capacity": info.capacity,
        "private": info.private,
        "version": info.version,
    }


def _as_row(game: NearbyGame) -> tuple[str, ...]:
    info = game.info
    address, port = game.address
    state = _PHASES[info.phase]
    if info.private:
        state += ", needs a PIN"
    return info.title, f"{address}:{port}", info.kind, f"{info.players} of {info.capacity}", state
