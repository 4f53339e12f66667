"""`unoflip admin`: control of a running headless host, by the user who started it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec

from unoflip_host.model.schema import SavedGame, SavedRoom
from unoflip_host.runtime.hosting import open_room
from unoflip_host.storage.backups import write_backup
from unoflip_host.storage.export import results_of, standings_sheet, tables_sheet
from unoflip_host.storage.game_files import (
    GameFile,
    find_game,
    game_files,
    no_such_game,
    saved_games,
)
from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.commands.flags import NEWEST, Command, combine
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_net.storage.spreadsheets import write_csv
from unoflip_net.storage.textfiles import make_folder, write_text
from unoflip_net.text import checked, clean, name_key
from unoflip_protocol.dialing import ask, dial
from unoflip_protocol.guests import ssh_command
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.requests import Admin
from unoflip_protocol.standings import in_columns, rows
from unoflip_protocol.updates import AdminReply, RoomUpdate


def _remember(ctx: click.Context, param: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[f"admin.{param.name}"] = value


# Taken before or after the command's name.
shared_flags = combine(
    click.option("--game", expose_value=False, callback=_remember, help="Its id or title."),
    click.option(
        "--json", is_flag=True, expose_value=False, callback=_remember, help="Print JSON."
    ),
)


@click.group()
@shared_flags
def admin() -> None:
    """Control a running tournament or table from its own machine."""


def _command(name: str) -> Callable[[Command], click.Command]:
    return lambda function: admin.command(name)(shared_flags(function))


@_command("status")
def status() -> None:
    """Show the entrants, the tables and the standings."""
    file = _running_game()
    room = msgspec.convert(call_host(file, "status").data, RoomUpdate)
    facts = _status(file.id, room)
    print(json.dumps(facts) if _flag("json") else "\n".join(_status_lines(facts)))


@_command("start")
def start() -> None:
    """Start with whoever is there, or end a break."""
    _order("start")


@_command("pause")
def pause() -> None:
    """Stop every clock."""
    _order("pause")


@_command("resume")
def resume() -> None:
    """Go on, without whoever is still missing."""
    _order("resume")


@_command("drop")
@click.argument("name", nargs=-1, required=True)
def drop(name: tuple[str, ...]) -> None:
    """Take somebody out of the game."""
    _order("drop", name)


@_command("reseat")
@click.argument("name", nargs=-1, required=True)
def reseat(name: tuple[str, ...]) -> None:
    """Give a one-time code to go on from another laptop."""
    _order("reseat", name)


@_command("add-bot")
@click.argument("level", type=click.Choice(LEVELS, case_sensitive=False), default=DEFAULT_LEVEL)
def add_bot(level: str) -> None:
    """Add a bot."""
    _order("add-bot", (level,))


@_command("say")
@click.argument("text", nargs=-1, required=True)
def say(text: tuple[str, ...]) -> None:
    """Put a message on every screen."""
    _order("say", text)


@_command("stop")
def stop() -> None:
    """Save and stop the host. --resume continues."""
    _order("stop")


@_command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
def export(folder: Path | None) -> None:
    """Write the results as CSV and JSON, during a game or after it."""
    file, game = _saved_game("export")
    results = results_of(game)
    if _flag("json"):
        print(json.dumps(results))
        if folder is None:
            return
    folder = folder or Path()
    make_folder(folder)
    standings, tables, whole = (
        folder / f"unoflip-{file.id}{end}" for end in ("-standings.csv", "-tables.csv", ".json")
    )
    write_csv(standings, standings_sheet(results))
    write_csv(tables, tables_sheet(results))
    write_text(whole, json.dumps(results, indent=2, ensure_ascii=False) + "\n")
    click.echo(f"Wrote {standings}, {tables} and {whole}.", err=bool(_flag("json")))


@_command("backup")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
def backup(path: Path) -> None:
    """Write one file, from which --resume FILE continues on any machine."""
    file, game = _saved_game("back up", lambda _, room: not (room.finished or room.config.solo))
    write_backup(path, file, game)
    command = game.room.config.command
    message = f"Wrote {path}. Keep it private; `unoflip {command} --resume FILE` continues it."
    facts = {"message": message, "game": file.id, "file": str(path)}
    print(json.dumps(facts) if _flag("json") else message)


def _saved_game(
    purpose: str, *preferred: Callable[[GameFile, SavedRoom], bool]
) -> tuple[GameFile, SavedGame]:
    """The one that was named, the only one that runs, or else the newest."""
    wanted = _flag("game") or NEWEST
    found = saved_games(wanted)
    alone = sum(file.running for file, _ in found) == 1
    file, damage = find_game(
        found,
        lambda file, _: alone and file.running,
        *preferred,
        lambda _, room: not room.config.solo,
    )
    for sentence in damage:
        click.echo(sentence, err=True)
    if file is None:
        raise no_such_game(wanted, f"game to {purpose}", "run this as the user who hosted it")
    game = file.load()
    open_room(file, game)  # which names any damage
    return file, game


def call_host(file: GameFile, command: str, argument: str = "") -> AdminReply:
    contact = file.read_contact()

    async def converse() -> object:
        call = await dial([(contact.address, contact.port)], None, file.id, contact.fingerprint)
        try:
            return await ask(call.link, Admin(contact.key, command, argument))
        finally:
            call.link.abort()

    reply = run_loop(converse())
    if not isinstance(reply, AdminReply):
        raise UnoflipError("The host didn't take the command: look at its log.")
    if not reply.ok:
        raise UnoflipError(reply.message)
    return reply


def _flag(name: str) -> Any:
    return click.get_current_context().meta.get(f"admin.{name}")


def _order(command: str, words: tuple[str, ...] = ()) -> None:
    try:
        argument = checked(" ".join(words), "text", MAX_CHAT) if words else ""
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    reply = call_host(_running_game(), command, argument)
    print(json.dumps({"message": reply.message} | reply.data) if _flag("json") else reply.message)


def _running_game() -> GameFile:
    wanted = clean(_flag("game") or "")
    titles = {file: file.load().room.config.title for file in game_files() if file.running}
    found = [
        file for file, title in titles.items() if name_key(wanted) in ("", file.id, name_key(title))
    ]
    if len(found) > 1:
        choices = ", ".join(f"{file.id} ({titles[file]})" for file in found)
        raise UnoflipError(f"Several hosts are running, so choose one with --game: {choices}.")
    if not found:
        hint = "run this on the host's machine, as the user who started it"
        raise no_such_game(wanted or NEWEST, "running host", hint)
    return found[0]


def _status(game: str, room: RoomUpdate) -> dict[str, Any]:
    names = {member.id: member.name for member in room.members}
    progress = room.progress
    return {
        "game": game,
        "title": room.title,
        "phase": room.phase,
        "paused": room.paused,
        "addresses": room.addresses,
        "ssh_port": room.ssh_port,
        "headline": progress and progress.headline,
        "stage": progress and progress.stage,
        "members": [
            {"name": m.name, "role": m.role, "connected": m.connected, "bot": m.bot}
            for m in room.members
        ],
        "tables": [
            {
                "table": table.number,
                "round": table.round,
                "done": table.done,
                "players": [names[member] for member in table.members],
                "scores": table.scores,
            }
            for table in (progress.tables if progress else [])
        ],
        "standings": rows(room.standings),
    }


def _status_lines(facts: dict[str, Any]) -> list[str]:
    paused = {"owner": ", paused", "waiting": ", waiting for lost players"}.get(facts["paused"], "")
    lines = [f"{facts['title']} ({facts['game']}): {facts['phase']}{paused}"]
    lines += [facts["headline"]] if facts["headline"] else []
    lines += [f"To play: unoflip join {address}" for address in facts["addresses"][:1]]
    if facts["ssh_port"]:
        lines.append(
            f"With nothing installed: {ssh_command(facts['addresses'][0], facts['ssh_port'])}"
        )
    lines += ["", f"{len(facts['members'])} here"]
    for member in facts["members"]:
        notes = [member["role"], member["bot"], None if member["connected"] else "not connected"]
        lines.append(f"  {member['name']} ({', '.join(filter(None, notes))})")
    lines += ["", "Tables"] if facts["tables"] else []
    for table in facts["tables"]:
        state = "done" if table["done"] else f"round {table['round']}"
        scores = zip(table["players"], table["scores"], strict=True)
        lines.append(f"  {table['table']}, {state}: {', '.join(f'{n} {s}' for n, s in scores)}")
    lines += ["", "Standings"] if facts["standings"] else []
    return lines + in_columns(facts["standings"])
