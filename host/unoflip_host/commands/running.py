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
from unoflip_host.storage.game_files import Found, GameFile, find_game, saved_games
from unoflip_net.commands.flags import NEWEST, combine, typed_rules, was_typed
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there
from unoflip_net.text import clean
from unoflip_protocol.messages.guests import ROUTES
from unoflip_protocol.messages.standings import in_columns

# A resumed game keeps its rules, bots and format, but these flags may be given anew.
CHANGEABLE = ("title", "bind", "port", "pin", "pace", "turn_time", "matches", "hints")

# The rules that have flags of their own, beside --rule and --rules.
RULES_WITH_FLAGS = ("scoring", "target", "rounds")

Fits = Callable[[Config], bool]  # whether a saved game is one that this command can run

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


def subcommand_for(config: Config) -> str:
    """The subcommand that runs such a game with no terminal."""
    return "tournament" if config.schedule else "serve"


def plan_launch(config: Config, flags: dict[str, Any], fits: Fits, tips: list[str]) -> Launch:
    """Plan a new game with this config, or with --resume a saved one. Raises UnoflipError."""
    wanted = flags["resume"]
    owned = bool(flags.get("owned"))
    if wanted is None:
        file, game = new_game(config)
        changes = _route_changes(flags)
        return Launch(file, game, changes, flags["bots"], flags["bot_level"], owned, tips)

    warnings: list[str] = []
    if _names_a_file(wanted):
        wanted, warnings = _restore_backup(Path(wanted), fits)
    found = _with_damage_found(saved_games(wanted))
    file, damage = _game_to_resume(found, wanted, fits, owned=owned)
    saved = dict(found)[file]
    assert isinstance(saved, SavedGame)
    changes = {key: flags[key] for key in CHANGEABLE if was_typed(key)} | _route_changes(flags)
    warnings += [*damage, *_ignored_flags(saved, flags)]
    return Launch(file, None, changes, owned=owned, warnings=warnings)


def _restore_backup(path: Path, fits: Fits) -> tuple[str, list[str]]:
    """Make a backup one of this machine's saved games. Returns its id, and any warning."""
    backup = read_backup(path)
    room = backup.game.room
    if not fits(room.config):
        raise UnoflipError(
            f"That game is continued by `unoflip {subcommand_for(room.config)} --resume`."
        )
    return room.game, restore(backup, path)


def _game_to_resume(
    found: Found, wanted: str, fits: Fits, *, owned: bool
) -> tuple[GameFile, list[str]]:
    """The file to resume, and the errors of newer ones that are damaged. Raises UnoflipError."""

    def is_resumable(_: GameFile, room: SavedRoom) -> bool:
        return fits(room.config) and not room.finished

    def is_preferred(file: GameFile, room: SavedRoom) -> bool:
        if owned:  # a player goes back to their own table, even if it still runs
            return room.hosted and is_resumable(file, room)
        return not file.running and is_resumable(file, room)

    file, damage = find_game(found, is_preferred, is_resumable)
    if file:
        return file, damage
    finished, _ = find_game(found, lambda _, room: fits(room.config))
    if finished and not owned:
        raise UnoflipError(
            f"Game {finished.id} is over, so there is nothing to resume:"
            f" `unoflip admin export --game {finished.id}` gives its results."
        )
    if wanted == NEWEST:
        raise UnoflipError(
            "There is no saved game to resume.", advice="Start a new one without --resume."
        )
    raise UnoflipError(
        f'There is no saved game "{clean(wanted)}" to resume.',
        advice="Check the name of the game or its backup, or start a new one without --resume.",
    )


def not_applied(flag: str, why: str) -> str:
    """The warning for a flag that a resumed game can't take. `why` is a whole sentence."""
    return f"--{flag.replace('_', '-')} is not applied. {why}"


def _ignored_flags(game: SavedGame, flags: dict[str, Any]) -> Iterator[str]:
    """A warning for each flag that a resumed game can't take."""
    config = game.room.config
    for option, value in typed_rules().items():
        kept = getattr(config.rules, option)
        if value != kept:
            why = f"The saved game keeps its rule {option} = {str(kept).lower()}."
            yield not_applied(_flag_that_set(option), why)
    levels = [member.bot for member in game.members if member.bot]
    if was_typed("bots") and flags["bots"] != len(levels):
        yield not_applied("bots", f"The saved game keeps its own bots, and has {len(levels)}.")
    if was_typed("bot_level") and any(level != flags["bot_level"] for level in levels):
        yield not_applied("bot_level", "The saved game's bots keep their levels.")
    if was_typed("seats") and flags["seats"] != config.start_at:
        yield not_applied("seats", "The saved game keeps its own number.")


def _flag_that_set(option: str) -> str:
    if option in RULES_WITH_FLAGS:
        return option
    return "rules" if was_typed("source") else "rule"  # `source` holds the value of --rules


def _route_changes(flags: dict[str, Any]) -> dict[str, Any]:
    """The fields of Config that the flags for guests set. Naming a route's port opens it too."""
    changes: dict[str, Any] = {}
    for route in ROUTES:
        port_flag = f"{route}_port"
        if flags[port_flag] is not None:
            changes[route] = True
            changes[port_flag] = flags[port_flag]
        if flags[route] is not None:
            changes[route] = flags[route]
    return changes


def _names_a_file(wanted: str) -> bool:
    """Whether --resume was given a backup file. A saved game's id or title comes first."""
    if wanted == NEWEST or not is_there(Path(wanted)):
        return False
    return not any(isinstance(game, SavedGame) for _, game in saved_games(wanted))


def _with_damage_found(found: Found) -> Found:
    """Try to open each unfinished game, and give its error in place of any that can't be."""
    checked: Found = []
    for file, game in found:
        try:
            if isinstance(game, SavedGame) and not game.room.finished:
                open_room(file, game)
            checked.append((file, game))
        except UnoflipError as damage:
            checked.append((file, damage))
    return checked


def list_saved(fits: Fits, as_json: bool) -> None:
    """Print the games that can be resumed, for --saved."""
    games = []
    for file, game in _with_damage_found(saved_games()):
        if isinstance(game, UnoflipError):
            print(game, file=sys.stderr)
        elif fits(game.room.config) and not game.room.finished:
            # A player can go back to their own running table, but not to a headless one.
            is_taken = not game.room.hosted and file.running
            if not is_taken:
                games.append(_facts_of(file, game))
    if as_json:
        print(json.dumps(games))
    elif games:
        for facts in games:
            print(_line_for(facts))
    else:
        print("There is no saved game.")


def _facts_of(file: GameFile, game: SavedGame) -> dict[str, Any]:
    room = game.room
    facts = {
        "id": file.id,
        "title": room.config.title,
        "solo": room.config.solo,
        "players": [member.name for member in game.members],
        "round": max((table.round for table in game.tables), default=0),
        "saved_at": room.saved_at,
        "running": file.running,
    }
    if saved_state(room) in MOVED:
        facts |= {"moved": True, "moved_to": room.moved_to}
    return facts


def _line_for(facts: dict[str, Any]) -> str:
    words = [facts["id"], facts["title"]]
    if facts["running"]:
        words.append("(running)")
    if facts.get("moved"):
        words.append("(moved)")
    if facts.get("moved_to"):
        words.append(f"to {facts['moved_to']}")
    return " ".join(words)
