"""One file that holds all that another machine needs to continue a game."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from unoflip_host.model.schema import SavedGame
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import cause_of, refuse_if_contradictory
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there, read_text, write_text
from unoflip_protocol.messages.updates import GameId

BACKUP_VERSION = 1
MAX_BACKUP_BYTES = 256 * 1024 * 1024


class _Label(Struct):
    """The part of a backup that every version has, so that a newer one can be recognised."""

    format: Literal["unoflip-backup"]
    version: Annotated[int, Meta(ge=1)]


class Backup(_Label):
    certificate: str  # with its private key
    game: SavedGame


def write_backup(path: Path, file: GameFile, game: SavedGame) -> None:
    """Write a backup, over nothing but an earlier one of this game. Raises UnoflipError."""
    if path.is_file() and path.stat().st_size and not _is_backup_of(path, file.id):
        raise UnoflipError(f"{path} holds something other than this game: name another file.")
    if not is_there(file.certificate):
        raise UnoflipError(f"The game's certificate, {file.certificate}, is gone: put it back.")
    backup = Backup("unoflip-backup", BACKUP_VERSION, read_text(file.certificate), game)
    write_text(path, msgspec.json.encode(backup).decode() + "\n", private=True)


def read_backup(path: Path) -> Backup:
    """The backup in a file. Raises UnoflipError if it is none, or its game contradicts itself."""
    backup = _decoded(path)
    refuse_if_contradictory(backup.game, path)
    return backup


def _decoded(path: Path) -> Backup:
    text = read_text(path, MAX_BACKUP_BYTES)
    try:
        label = msgspec.json.decode(text, type=_Label)
    except (msgspec.DecodeError, RecursionError):
        raise UnoflipError(
            f"{path} is no backup, or only part of one: make it with `unoflip admin backup`."
        ) from None
    if label.version > BACKUP_VERSION:
        raise UnoflipError(f"{path} was written by a newer unoflip: upgrade to open it.")
    try:
        backup = msgspec.json.decode(text, type=Backup)
        msgspec.convert(backup.game.room.game, GameId)  # checked, as it becomes a file's name
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnoflipError(
            f"{path} is no backup, or is a damaged one ({cause_of(error)}).",
            advice="Make it anew with `unoflip admin backup`.",
        ) from None
    return backup


def _is_backup_of(path: Path, game_id: str) -> bool:
    try:
        return _decoded(path).game.room.game == game_id
    except UnoflipError:
        return False
