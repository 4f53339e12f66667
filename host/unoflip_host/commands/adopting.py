"""Giving this machine a game that ran on another: from a backup, or from a standby copy."""

from copy import deepcopy
from pathlib import Path
from random import SystemRandom

from unoflip_host.rooms.moving.inheritance import UnusableCopy, is_copy_of, read_copy
from unoflip_host.runtime.hosting import open_room
from unoflip_host.storage.backups import Backup
from unoflip_host.storage.game_files import GameFile
from unoflip_net.errors import UnoflipError
from unoflip_protocol.interfaces import own_addresses


def restore(backup: Backup, path: Path) -> list[str]:
    """Returns any warning."""
    game, file = backup.game, GameFile.of(backup.game.room.game)
    open_room(GameFile(path), deepcopy(game))  # which names any damage
    here = file.load_if_whole()
    if here and here.clock > game.clock:
        return [f"Game {file.id} has gone further here than in {path}, so it goes on from there."]
    config = game.room.config
    if not (config.bind in own_addresses() or (config.bind or "").startswith("127.")):
        config.bind = None  # it was the other machine's
    file.replace(game, backup.certificate)
    return []


def take_over(data: bytes, game_id: str) -> None:
    game = read_copy(data, game_id, SystemRandom())
    file = GameFile.of(game_id)
    here = file.load_if_whole()
    if here and is_copy_of(game, here):
        if here.room.hosted:
            return  # the lost host ran on this very machine, and its file still has the round
        game.results = here.results
    try:
        open_room(file, deepcopy(game), owned=True)
    except UnoflipError:
        raise UnusableCopy from None
    file.replace(game)
