"""`unoflip admin`: control of a running headless host, by the user who started it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec

from unoflip_host.commands.running import subcommand_for
from unoflip_host.commands.status import status_lines, status_of
from unoflip_host.model.schema import SavedGame, SavedRoom
from unoflip_host.rooms.admin import ONLY_LOOKING
from unoflip_host.rooms.tournament.organising import desk
from unoflip_host.runtime.contact import call_host, change_saved, look_at_saved
from unoflip_host.runtime.hosting import open_room
from unoflip_host.storage.backups import write_backup
from unoflip_host.storage.export import changes_of, results_of, write_export
from unoflip_host.storage.game_files import (
    GameFile,
    find_game,
    game_files,
    saved_games,
)
from unoflip_host.storage.results_page import to_the_minute
from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.commands.flags import DURATION, NAME, NEWEST, Checked, Command, combine
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.errors import UnoflipError
from unoflip_net.text import checked, clean, name_key
from unoflip_protocol.limits import MAX_CHAT, MAX_PENALTY, MAX_REASON, MAX_STAGES
from unoflip_protocol.messages.overview import Overview
from unoflip_protocol.messages.updates import RoomUpdate

MAX_CORRECTION_LENGTH = 500  # characters, which is enough for a whole table
TEXT = Checked("text", lambda text: checked(text, "name", MAX_CHAT))
REASON = Checked("text", lambda text: checked(text, "reason", MAX_REASON))


def _remember(ctx: click.Context, param: click.Parameter, value: object) -> None:
    """Keep a shared flag's value where `_flag` finds it."""
    if value:
        ctx.meta[f"admin.{param.name}"] = value


# These flags may come before or after the subcommand's name.
shared_flags = combine(
    click.option(
        "--game",
        expose_value=False,
        callback=_remember,
        help="The game's id or title, if there are several.",
    ),
    click.option(
        "--json", is_flag=True, expose_value=False, callback=_remember, help="Print JSON."
    ),
)


@click.group()
@shared_flags
def admin() -> None:
    """Control a tournament or a headless table from its own machine."""


def _command(
    name: str, *, hidden: bool = False, **settings: bool
) -> Callable[[Command], click.Command]:
    """A decorator that makes a function a subcommand of `admin`, with the shared flags."""

    def register(function: Command) -> click.Command:
        return admin.command(name, hidden=hidden, context_settings=settings)(shared_flags(function))

    return register


@_command("status")
def status() -> None:
    """Show the entrants, the tables and the standings, also once a tournament is over."""
    running = _running_games()
    finished = None if running else _finished_tournament()
    file = finished or _only_game(running)
    reply = look_at_saved(file, "status") if finished else call_host(file, "status")
    room = msgspec.convert(reply.data, RoomUpdate)
    overview = msgspec.convert(reply.data.get("overview"), Overview | None)
    facts = status_of(file.id, room, overview)
    _print(facts, "\n".join(status_lines(facts, scoring_of(room.rules))))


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


@_command("rename")
@click.argument("old", type=TEXT)
@click.argument("new", type=NAME)
def rename(old: str, new: str) -> None:
    """Change a name, in the results too."""
    _change("rename", old, new)


@_command("correct")
@click.argument("stage", type=click.IntRange(1, 10**9))
@click.argument("table", type=click.IntRange(0, 10**9))
@click.argument("entries", metavar="NAME=SCORE...", nargs=-1, required=True)
def correct(stage: int, table: int, entries: tuple[str, ...]) -> None:
    """Correct a finished table: NAME=SCORE, NAME=absent or NAME=present. A bye is table 0."""
    _change("correct", stage, table, _joined(entries, MAX_CORRECTION_LENGTH))


# Without this setting, -20 would be refused as an unknown flag rather than as a number too low.
@_command("penalty", ignore_unknown_options=True)
@click.argument("name", nargs=-1, required=True)
@click.argument("points", type=click.IntRange(1, MAX_PENALTY))
@click.option("--reason", type=REASON, help="Why. Every screen is told, and the log keeps it.")
def penalty(name: tuple[str, ...], points: int, reason: str | None) -> None:
    """Take points off somebody's total."""
    reasons = [reason] if reason else []
    _change("penalty", _joined(name), points, *reasons)


@_command("expect")
@click.argument("name", nargs=-1, required=True)
def expect(name: tuple[str, ...]) -> None:
    """Add a name to the sign-up list."""
    _change("expect", _joined(name))


@_command("readmit")
@click.argument("name", nargs=-1, required=True)
def readmit(name: tuple[str, ...]) -> None:
    """Take a dropped entrant back, with their points, or let a knockout's loser through."""
    _change("readmit", _joined(name))


@_command("undo")
def undo() -> None:
    """Undo the last rename, correction, penalty, readmission or sign-up."""
    _change("undo")


@_command("log")
def show_log() -> None:
    """List the organiser's changes."""
    _, game = _saved_game(_is_tournament)
    changes = changes_of(game)
    lines = []
    for change in changes:
        line = f"{change['number']:>3}. {to_the_minute(change['time'])}  {change['text']}"
        lines.append(f"{line} (undone)" if change["undone"] else line)
    _print({"changes": changes}, "\n".join(lines) or "Nothing has been changed.")


@_command("extend")
@click.argument("time", type=DURATION)
def extend(time: float) -> None:
    """Add to the clock of this stage or break: minutes, or a time such as 90s."""
    _change("extend", time)


@_command("stages")
@click.argument("number", metavar="N", type=click.IntRange(1, MAX_STAGES))
def stages(number: int) -> None:
    """Change the number of swiss stages."""
    _change("stages", number)


@_command("redraw")
def redraw() -> None:
    """Seat this stage again, after a correction, if none of its rounds has ended."""
    _change("redraw")


@_command("finish")
def finish() -> None:
    """End the tournament now, as if every table's time had run out."""
    _change("finish")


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
    """Write the results and every round's record, during a game or after it."""
    _, game = _saved_game()
    results = results_of(game)
    if _flag("json"):
        print(json.dumps(results))
        if folder is None:
            return
    *files, last = write_export(folder or Path(), game, results)
    click.echo(f"Wrote {', '.join(map(str, files))} and {last}.", err=bool(_flag("json")))


@_command("backup")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
def backup(path: Path) -> None:
    """Write one file, from which --resume FILE continues on any machine."""
    file, game = _saved_game(_is_unfinished)
    write_backup(path, file, game)
    command = subcommand_for(game.room.config)
    message = f"Wrote {path}. Keep it private; `unoflip {command} --resume FILE` continues it."
    _print({"message": message, "game": file.id, "file": str(path)}, message)


@_command("ask", hidden=True)
@click.argument("command")
@click.argument("words", nargs=-1)
def ask(command: str, words: tuple[str, ...]) -> None:
    """For `unoflip desk`: give any command to a tournament, or to its file if it has no host."""
    if running := _running_games():
        reply = call_host(_only_game(running), command, words=words)
    elif command in ONLY_LOOKING:
        reply = look_at_saved(_saved_game(_is_tournament)[0], command, words)
    elif command in desk.COMMANDS:
        reply = change_saved(_saved_game(_is_tournament)[0], command, words)
    else:
        raise UnoflipError("That needs the host, which isn't running.")
    print(json.dumps(msgspec.to_builtins(reply)))


def _finished_tournament() -> GameFile | None:
    """The newest game that fits --game, if it is a tournament that is over."""
    for file, game in saved_games(_flag("game") or NEWEST):
        if isinstance(game, SavedGame) and not game.room.config.solo:
            return file if game.room.finished and game.room.config.schedule else None
    return None


def _saved_game(*preferred: Callable[[GameFile, SavedRoom], bool]) -> tuple[GameFile, SavedGame]:
    """The game that a command is about, among those that fit --game.

    It is the only one that is running, or else the newest `preferred` one, or else the newest.
    """
    wanted = _flag("game") or NEWEST
    found = saved_games(wanted)
    running = [file for file, _ in found if file.running]
    file, damage = find_game(
        found,
        lambda file, _: running == [file],
        *preferred,
        lambda _, room: not room.config.solo,
    )
    for sentence in damage:
        click.echo(sentence, err=True)
    if file is None:
        if found:
            raise UnoflipError("Only solo games were found, and this command isn't for those.")
        advice = "Run this as the user who hosted it."
        if wanted == NEWEST:
            raise UnoflipError("There is no saved game.", advice=advice)
        raise UnoflipError(f'There is no saved game "{clean(wanted)}".', advice=advice)
    game = file.load()
    open_room(file, game)  # which raises an error if the game is damaged
    return file, game


def _flag(name: str) -> Any:
    return click.get_current_context().meta.get(f"admin.{name}")


def _print(facts: dict[str, Any], text: str) -> None:
    print(json.dumps(facts) if _flag("json") else text)


def _joined(words: tuple[str, ...], longest: int = MAX_CHAT) -> str:
    """Words from the command line as one clean text."""
    try:
        return checked(" ".join(words), "text", longest) if words else ""
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def _order(command: str, words: tuple[str, ...] = ()) -> None:
    """Give a command to the running host, and print its reply."""
    argument = _joined(words)
    reply = call_host(_only_game(_running_games()), command, argument)
    _print({"message": reply.message} | reply.data, reply.message)


def _change(command: str, *values: object) -> None:
    """Change the running tournament, or if none is running, the file of the newest."""
    words = tuple(map(str, values))
    if running := _running_games():
        reply = call_host(_only_game(running), command, words=words)
    else:
        file, game = _saved_game(_is_tournament)
        reply = change_saved(file, command, words)
        click.echo(f'In the saved game "{game.room.config.title}" ({file.id}):', err=True)
    _print({"message": reply.message} | reply.data, reply.message)


def _is_tournament(_: GameFile, room: SavedRoom) -> bool:
    return room.config.schedule is not None


def _is_unfinished(_: GameFile, room: SavedRoom) -> bool:
    return not room.finished and not room.config.solo


def _running_games() -> dict[GameFile, str]:
    """The running games that fit --game, with their titles."""
    titles = {}
    for file in [file for file in game_files() if file.running]:
        room = file.load().room
        if room.finished:  # its host is seeing everybody off, and takes no more commands
            file.wait_until_free()
        else:
            titles[file] = room.config.title
    wanted = name_key(_flag("game") or "")
    if not wanted:
        return titles
    return {file: title for file, title in titles.items() if wanted in (file.id, name_key(title))}


def _only_game(found: dict[GameFile, str]) -> GameFile:
    """The one game that `_running_games` found. Raises UnoflipError if it found none or several."""
    if len(found) > 1:
        choices = ", ".join(f"{file.id} ({title})" for file, title in found.items())
        raise UnoflipError(f"Several hosts are running, so choose one with --game: {choices}.")
    if not found:
        advice = "Run this on the host's machine, as the user who started it."
        if wanted := _flag("game"):
            raise UnoflipError(f'There is no running host "{clean(wanted)}".', advice=advice)
        raise UnoflipError("There is no running host.", advice=advice)
    return next(iter(found))
