"""What `serve` and `tournament` share: a new or resumed game, the log, and the reports."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from unoflip_host.commands.adopting import restore
from unoflip_host.model.life_cycle import MOVED, saved_state
from unoflip_host.model.schema import Config, SavedGame, SavedRoom
from unoflip_host.runtime.hosting import Launch, Report, new_game, open_room
from unoflip_host.runtime.output import BackgroundWriter
from unoflip_host.storage.backups import read_backup
from unoflip_host.storage.game_files import Found, GameFile, find_game, no_such_game, saved_games
from unoflip_net.commands.flags import NEWEST, combine, typed_rules, was_typed
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there
from unoflip_protocol.messages.standings import in_columns

# A resumed game keeps its rules, bots and format, but these may be given anew.
CHANGEABLE = ("title", "bind", "port", "pin", "pace", "turn_time", "matches", "hints")

log = logging.getLogger("unoflip_host")

headless_flags = combine(
    click.option("--json", "as_json", is_flag=True, help="Print events as JSON lines."),
    click.option("--saved", is_flag=True, help="List the games that can be resumed, and exit."),
)


@contextmanager
def reporting(as_json: bool) -> Iterator[Report]:
    """Send the log to stderr, and give a function that prints a host's reports."""
    with BackgroundWriter(sys.stdout) as out, BackgroundWriter(sys.stderr) as err:

        def report(event: dict[str, Any]) -> None:
            if as_json:
                out.write(json.dumps(event) + "\n")
            elif event["event"] == "tournament_over":
                out.write("\n".join(["Final standings", *in_columns(event["standings"]), ""]))

        handler = logging.StreamHandler(err)
        logging.basicConfig(
            handlers=[handler], format="%(asctime)s %(message)s", datefmt="%H:%M:%S"
        )
        log.setLevel(logging.INFO)
        logging.getLogger("asyncio").setLevel(logging.ERROR)  # it warns of every cut connection
        yield report


def plan_launch(
    config: Config, flags: dict[str, Any], fits: Callable[[Config], bool], hints: list[str]
) -> Launch:
    wanted, owned = flags["resume"], bool(flags.get("owned"))
    ssh = _ssh_changes(flags)
    if wanted is None:
        return Launch(*new_game(config), ssh, flags["bots"], flags["bot_level"], owned, hints)

    def resumable(_: GameFile, room: SavedRoom) -> bool:
        return fits(room.config) and not room.finished

    def preferred(file: GameFile, room: SavedRoom) -> bool:
        # A player goes back to their own table, even if it still runs.
        own = room.hosted if owned else not file.running
        return own and resumable(file, room)

    restored = []
    if _names_a_file(wanted):
        path = Path(wanted)
        backup = read_backup(path)
        if not fits(backup.game.room.config):
            command = backup.game.room.config.command
            raise UnoflipError(f"That game is continued by `unoflip {command} --resume`.")
        wanted, restored = backup.game.room.game, restore(backup, path)
    found = _tried(saved_games(wanted))
    file, damage = find_game(found, preferred, resumable)
    if file is None:
        over, _ = find_game(found, lambda _, room: fits(room.config))
        if over and not owned:
            raise UnoflipError(
                f"Game {over.id} is over, so there is nothing to resume:"
                f" `unoflip admin export --game {over.id}` gives its results."
            )
        check = "check the name of the game or its backup file, or " * (wanted != NEWEST)
        raise no_such_game(
            wanted, "saved game to resume", f"{check}start a new one without --resume"
        )
    game = next(game for other, game in found if other == file and isinstance(game, SavedGame))
    return Launch(
        file,
        None,
        {key: flags[key] for key in CHANGEABLE if was_typed(key)} | ssh,
        owned=owned,
        warnings=restored + damage + list(_ignored(game, flags)),
    )


def not_applied(flag: str, why: str) -> str:
    return f"--{flag.replace('_', '-')} is not applied: {why}"


def _ignored(game: SavedGame, flags: dict[str, Any]) -> Iterator[str]:
    """A warning for each flag that a resumed game can't take."""
    config, flags_for = game.room.config, ("scoring", "target", "rounds")
    for option, value in typed_rules().items():
        if value != (kept := getattr(config.rules, option)):
            flag = option if option in flags_for else "rules" if was_typed("source") else "rule"
            yield not_applied(
                flag, f"the saved game keeps its rule {option} = {str(kept).lower()}."
            )
    levels = [member.bot for member in game.members if member.bot]
    if was_typed("bots") and flags["bots"] != len(levels):
        yield not_applied("bots", f"the saved game keeps its own bots, and has {len(levels)}.")
    if was_typed("bot_level") and set(levels) - {flags["bot_level"]}:
        yield not_applied("bot_level", "the saved game's bots keep their levels.")
    if was_typed("seats") and flags["seats"] != config.start_at:
        yield not_applied("seats", "the saved game keeps its own number.")


def _ssh_changes(flags: dict[str, Any]) -> dict[str, Any]:
    """Naming a port asks for ssh too."""
    port = {} if flags["ssh_port"] is None else {"ssh": True, "ssh_port": flags["ssh_port"]}
    return port | ({} if flags["ssh"] is None else {"ssh": flags["ssh"]})


def _names_a_file(wanted: str) -> bool:
    """A saved game's id or title comes first."""
    if wanted == NEWEST or not is_there(Path(wanted)):
        return False
    return not any(isinstance(game, SavedGame) for _, game in saved_games(wanted))


def _tried(found: Found) -> Found:
    """A game whose parts don't fit together is damaged too."""
    tried: Found = []
    for file, game in found:
        try:
            if isinstance(game, SavedGame) and not game.room.finished:
                open_room(file, game)
            tried.append((file, game))
        except UnoflipError as damage:
            tried.append((file, damage))
    return tried


def _whereabouts(room: SavedRoom) -> dict[str, object]:
    return {"moved": True, "moved_to": room.moved_to} if saved_state(room) in MOVED else {}


def list_saved(fits: Callable[[Config], bool], as_json: bool) -> None:
    found = _tried(saved_games())
    for _, damage in found:
        if isinstance(damage, UnoflipError):
            print(damage, file=sys.stderr)
    games = [
        {
            "id": file.id,
            "title": game.room.config.title,
            "solo": game.room.config.solo,
            "players": [member.name for member in game.members],
            "round": max((table.round for table in game.tables), default=0),
            "saved_at": game.room.saved_at,
            "running": file.running,
        }
        | _whereabouts(game.room)
        for file, game in found
        if isinstance(game, SavedGame) and fits(game.room.config) and not game.room.finished
        # A headless table that is running is no player's to resume.
        if game.room.hosted or not file.running
    ]
    if as_json:
        print(json.dumps(games))
        return
    for game in games:
        words = [game["id"], game["title"]]
        if game["running"]:
            words.append("(running)")
        if game.get("moved"):
            words.append("(moved)")
        if game.get("moved_to"):
            words.append(f"to {game['moved_to']}")
        print(*words)
    if not games:
        print("There is no saved game.")
