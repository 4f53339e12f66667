"""The way from `unoflip admin` and `unoflip desk` to a host on the same machine."""

from pathlib import Path

import msgspec
from msgspec import Struct

from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import read_text
from unoflip_protocol.messages.requests import Admin
from unoflip_protocol.messages.updates import AdminReply
from unoflip_protocol.network.dialing import ask, dial

CONTACT_SUFFIX = ".contact"  # of a file beside the game's own, which is named after its id


class Contact(Struct):
    """How to reach a running host. It is kept in a file that only the host's user can read."""

    address: str
    port: int
    fingerprint: str
    key: str  # which shows the host that a command is the organiser's


class NoHost(UnoflipError):
    """The game's host was not reached, so it has been told nothing."""


def read_contact(games: Path, game: str) -> Contact:
    """The contact of a game in this folder. Raises UnoflipError."""
    try:
        return msgspec.json.decode(read_text(games / f"{game}{CONTACT_SUFFIX}"), type=Contact)
    except (msgspec.DecodeError, RecursionError):
        raise UnoflipError(f"Can't reach game {game}: restart its host.") from None


async def call_admin(
    games: Path, game: str, command: str, argument: str = "", words: tuple[str, ...] = ()
) -> AdminReply:
    """Give a command to the host of a game in this folder. Raises UnoflipError."""
    try:
        contact = read_contact(games, game)
        call = await dial([(contact.address, contact.port)], None, game, contact.fingerprint)
    except UnoflipError as error:
        raise NoHost(str(error)) from None
    try:
        reply = await ask(call.link, Admin(contact.key, command, argument, words))
    finally:
        call.link.abort()
    if not isinstance(reply, AdminReply):
        raise UnoflipError("The host didn't take the command: look at its log.")
    if not reply.ok:
        raise UnoflipError(reply.message)
    return reply
