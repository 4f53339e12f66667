"""Giving this machine a game that ran on another: from a backup, or from a standby copy."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import SystemRandom

from unoflip_host.model.life_cycle import MOVED, saved_state
from unoflip_host.model.schema import SavedGame, SavedRoom
from unoflip_host.rooms.moving.inheritance import UnusableCopy, is_copy_of, read_copy
from unoflip_host.runtime.contact import call_host
from unoflip_host.runtime.hosting import open_room
from unoflip_host.storage.backups import Backup
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import refuse_if_contradictory
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.database import failure
from unoflip_net.text import counted
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.network.interfaces import own_addresses


def restore(backup: Backup, path: Path) -> list[str]:
    """Make a backup this machine's file of its game, unless the one here has gone further.

    Returns a warning in that case. Raises UnoflipError.
    """
    game = backup.game
    file = GameFile.of(game.room.game)
    open_room(GameFile(path), game)  # which raises an error if the game is damaged
    _check_certificate(backup.certificate, path)
    here = file.load_if_whole()
    if here and _progress(here) > _progress(game):
        return [f"Game {file.id} has gone further here than in {path}, so it goes on from there."]
    config = game.room.config
    if config.bind and config.bind not in own_addresses() and not config.bind.startswith("127."):
        config.bind = None  # it was an address of the other machine
    file.replace(game, backup.certificate)
    return []


def take_over(data: bytes, game_id: str, given_up: Sequence[Course] = ()) -> None:
    """Save a standby copy or a handover as this laptop's file, unless that would lose rounds.

    `given_up` has the courses that the player has agreed to lose. Raises UnoflipError.
    """
    game = read_copy(data, game_id, SystemRandom())
    refuse_if_contradictory(game, None)
    file = GameFile.of(game_id)
    here = file.load_if_whole()
    if here and is_copy_of(game, here):
        if here.room.hosted:
            return  # the lost host ran on this very machine, and its file still has the round
        game.results = here.results
        game.rounds = here.rounds
    try:
        room = open_room(file, game, owned=True)
    except UnoflipError:
        raise UnusableCopy from None
    if not room.policy.can_change_hosts:
        raise UnusableCopy
    if here:
        _refuse_to_lose_rounds(here.room, game.room.course, given_up)
        is_later = game.room.course.missing_from(here.room.course) > 0
        if file.running and is_later and saved_state(game.room) == "copied":
            call_host(file, "make-way")  # this laptop's own host of the game is behind
            file.wait_until_free()
    file.replace(game)


def _refuse_to_lose_rounds(here: SavedRoom, course: Course, given_up: Sequence[Course]) -> None:
    """Raise UnoflipError if `course` lacks rounds of the file here that nobody agreed to lose."""
    lost = here.course.missing_from(course)
    # A host that stepped down has passed its rounds on, or has agreed to lose them.
    is_agreed = saved_state(here) in MOVED or any(each.includes(here.course) for each in given_up)
    if lost and not is_agreed:
        subcommand = "host" if here.hosted else "serve"
        raise UnoflipError(
            f"This laptop's own saved game has {counted(lost, 'round')} that would be lost:"
            f" continue it with `unoflip {subcommand} --resume {here.game}`."
        )


def _progress(game: SavedGame) -> tuple[int, int, int, float]:
    """A key that is greater for a later state of the same game."""
    return game.room.rounds_scored, len(game.room.former_hosts), len(game.changes), game.clock


def _check_certificate(pem: str, path: Path) -> None:
    """Raise UnoflipError unless the key and the certificate can be read, and belong together."""
    # This is slow to import, and only a backup needs it here.
    from unoflip_protocol.network.proofs import is_proof, prove

    anything = ("", "", 0)  # in place of a game, a host and a member
    with suppress(ValueError):
        certificate, signature = prove(pem.encode(), *anything)
        if is_proof(certificate, signature, *anything):
            return
    raise failure(path, ValueError("its certificate can't be used"))
