"""Gets the organiser's command to a game: through its host, or if none runs, into its file."""

from contextlib import closing

from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.admin import run_admin
from unoflip_host.runtime.hosting import open_room
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import Store
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_protocol.messages.requests import Admin
from unoflip_protocol.messages.updates import AdminReply
from unoflip_protocol.network.dialing import ask, dial


def call_host(
    file: GameFile, command: str, argument: str = "", words: tuple[str, ...] = ()
) -> AdminReply:
    """Give a command to the host that is running this game. Raises UnoflipError."""
    contact = file.read_contact()

    async def converse() -> object:
        call = await dial([(contact.address, contact.port)], None, file.id, contact.fingerprint)
        try:
            return await ask(call.link, Admin(contact.key, command, argument, words))
        finally:
            call.link.abort()

    reply = run_loop(converse())
    if not isinstance(reply, AdminReply):
        raise UnoflipError("The host didn't take the command: look at its log.")
    if not reply.ok:
        raise UnoflipError(reply.message)
    return reply


def change_saved(file: GameFile, command: str, words: tuple[str, ...]) -> AdminReply:
    """Carry out a command on the file of a game that no host is running. Raises UnoflipError."""
    with file.locked():
        room = open_room(file, file.load())
        try:
            reply = run_admin(room, command, "", words)
        except Refusal as refusal:
            raise UnoflipError(str(refusal)) from None
        # An old event that is corrected must not become the newest.
        with closing(Store(file.path, keep_date=True)) as store:
            store.save(room.outbox.take().writes)
    return reply
