"""Gets the organiser's command to a game: through its host, or if none runs, into its file."""

from contextlib import closing

from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.admin import run_admin
from unoflip_host.rooms.room import Room
from unoflip_host.runtime.hosting import open_room
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import Store
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_protocol.messages.updates import AdminReply
from unoflip_protocol.network.admin_calls import call_admin


def call_host(
    file: GameFile, command: str, argument: str = "", words: tuple[str, ...] = ()
) -> AdminReply:
    """Give a command to the host that is running this game. Raises UnoflipError."""
    return run_loop(call_admin(file.path.parent, file.id, command, argument, words))


def change_saved(file: GameFile, command: str, words: tuple[str, ...]) -> AdminReply:
    """Carry out a command on the file of a game that no host is running. Raises UnoflipError."""
    with file.locked():
        room = open_room(file, file.load())
        reply = _run(room, command, words)
        # An old event that is corrected must not become the newest.
        with closing(Store(file.path, keep_date=True)) as store:
            store.save(room.outbox.take().writes)
    return reply


def look_at_saved(file: GameFile, command: str, words: tuple[str, ...] = ()) -> AdminReply:
    """Answer a command that only looks, from a game's file. Raises UnoflipError."""
    return _run(open_room(file, file.load()), command, words)


def _run(room: Room, command: str, words: tuple[str, ...]) -> AdminReply:
    try:
        return run_admin(room, command, "", words)
    except Refusal as refusal:
        raise UnoflipError(str(refusal)) from None
