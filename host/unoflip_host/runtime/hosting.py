"""Running a host from start to finish: the file, the port, the advert and the signals."""

import asyncio
import logging
import secrets
import socket
import ssl
from asyncio import sslproto
from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from random import SystemRandom
from typing import Any

from unoflip_host.model.life_cycle import MOVED
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Config, SavedGame, SavedRoom
from unoflip_host.rooms.dispatch import Dispatcher
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.single_table import SingleTable
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.runtime.gateway_supervisor import GatewaySupervisor
from unoflip_host.runtime.ports import listen, own_address
from unoflip_host.runtime.rivals import watch_for_rivals
from unoflip_host.runtime.server import Server
from unoflip_host.runtime.wakefulness import stay_awake_while
from unoflip_host.storage.game_files import Contact, GameFile
from unoflip_host.storage.store import Store
from unoflip_net.bots import DEFAULT_LEVEL
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_net.processes import raise_file_limit
from unoflip_net.signals import on_signals
from unoflip_net.storage.database import failure
from unoflip_net.storage.textfiles import is_there
from unoflip_protocol import limits
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.certificate import server_context
from unoflip_protocol.network.interfaces import LOOPBACK, only_ipv6, own_addresses
from unoflip_protocol.wire.framing import encode, update_reader

TLS_READ_BYTES = 16 * 1024
OPEN_FILES = limits.MAX_CONNECTIONS + 256  # the rest are for the game's file, logs and mDNS
ADDRESS_POLL_SECONDS = 2

Chore = Coroutine[Any, Any, None]
Report = Callable[[dict[str, Any]], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    file: GameFile
    game: SavedGame | None  # None: load it from the file
    changes: dict[str, Any]  # to the game's Config
    bots: int = 0
    bot_level: str = DEFAULT_LEVEL
    owned: bool = False  # started by a player's client, which gets the owner's seat
    hints: Sequence[str] = ()  # for the log, once a new game is open
    warnings: Sequence[str] = ()  # for the log, and for the player who started it
    prepare: Callable[[Room], list[str]] | None = None  # gives more warnings


def new_game(config: Config) -> tuple[GameFile, SavedGame]:
    game = secrets.token_hex(6)
    return GameFile.of(game), SavedGame(SavedRoom(game=game, config=config))


def run_host(launch: Launch, report: Report) -> None:
    raise_file_limit(OPEN_FILES)
    # asyncio keeps 256 KiB for reading each TLS connection, and has no setting for it.
    sslproto.SSLProtocol.max_size = TLS_READ_BYTES

    async def main() -> None:
        stop = asyncio.Event()
        with on_signals(stop.set, "SIGINT", "SIGTERM", "SIGBREAK"):
            await host_game(launch, report, stop)

    run_loop(main())


async def host_game(launch: Launch, report: Report, stop: asyncio.Event) -> None:
    file = launch.file
    with file.locked(), ExitStack() as resources:
        game = launch.game or file.load()
        config = game.room.config
        port_is_required = (config.port if launch.game else launch.changes.get("port")) is not None
        for key, value in launch.changes.items():
            setattr(config, key, value)
        context, fingerprint, warnings = _certify(game, launch)
        usual = (
            config.port if config.port is not None else 0 if config.solo else limits.DEFAULT_PORT
        )
        listener = resources.enter_context(
            listen(config.bind, usual, "--port", required=port_is_required)
        )
        config.port = port = listener.getsockname()[1]
        room, owner = _prepare_room(game, launch)
        gateway = resources.enter_context(closing(GatewaySupervisor(room)))
        warnings += _show_addresses(room, fingerprint) + gateway.open()
        warnings += launch.prepare(room) if launch.prepare else []
        resuming = f"Resuming game {file.id}, with its saved rules and bots"
        for line in launch.hints if launch.game else [resuming]:
            log.info("%s", line)
        for line in warnings:
            log.warning("%s", line)
        dispatcher = Dispatcher(room)
        room.context.save()
        opening = room.outbox.take()
        try:
            store = resources.enter_context(closing(Store(file.path)))
            store.save(opening.writes)
        except UnoflipError:
            if launch.game:  # half a new file would look like a damaged game
                resources.close()
                file.delete()
            raise
        contact = Contact(own_address(config.bind), port, fingerprint, dispatcher.admin_key)
        file.write_contact(contact)
        opened = (
            listening(file, contact, owner)
            | {"ssh_port": room.ssh_port}
            | ({"warnings": warnings} if warnings else {})
        )
        for event in (opened, *opening.reports):
            report(event)
        server = Server(dispatcher, store, context, report)
        chores = []
        if not config.solo:
            guests = gateway.keep_running(server, contact, dispatcher.gateway_secret)
            chores = [*_chores(room, server, contact), guests]
        await _serve(server, listener, stop, chores)
        resources.close()
        if room.context.state in MOVED:
            log.info("Saved as it stood here, in %s", file.path)
        elif not room.saved.finished:
            log.info("Saved: continue with --resume %s", file.id)
        elif room.saved.began_hosted or not room.saved.matches_played:
            file.delete()  # only a game that began headless is kept, for `admin export`


async def _serve(
    server: Server, listener: socket.socket, stop: asyncio.Event, work: list[Chore]
) -> None:
    chores = list(map(asyncio.create_task, (*work, _stop_when(stop, server))))
    try:
        await server.serve(listener)
    finally:
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)


def listening(file: GameFile, contact: Contact, owner: dict[str, str]) -> dict[str, Any]:
    event = {"event": "listening", "port": contact.port, "address": contact.address}
    event |= {"game": file.id, "fingerprint": contact.fingerprint}
    return event | ({"owner_code": owner["code"], "owner": owner.get("name")} if owner else {})


def open_room(file: GameFile, game: SavedGame, *, owned: bool = False) -> Room:
    rng = SystemRandom()
    try:
        if game.room.config.schedule:
            room: Room = Tournament(game, rng, 0)
        else:
            room = SingleTable(game, rng, 0, owned=owned)
        for message in (room.update(), room.info()):
            next(update_reader().feed(encode(message)))
    except Refusal:
        raise
    except Exception as error:  # damage can leave any value anywhere
        raise failure(file.path, ValueError("its parts don't fit together")) from error
    return room


def _prepare_room(game: SavedGame, launch: Launch) -> tuple[Room, dict[str, str]]:
    try:
        room = open_room(launch.file, game, owned=launch.owned)
        for _ in range(launch.bots):
            room.membership.add_bot(launch.bot_level, room.role_for_newcomer())
        return room, room.founder_pass() if isinstance(room, SingleTable) and launch.owned else {}
    except Refusal as refusal:
        raise UnoflipError(str(refusal)) from None


def _certify(game: SavedGame, launch: Launch) -> tuple[ssl.SSLContext, str, list[str]]:
    """The TLS context, its fingerprint, and the launch's warnings with any about it."""
    room, path = game.room, launch.file.certificate
    guests = any(m.token_hash and not (launch.owned and m.id == room.founder) for m in game.members)
    lost = not is_there(path)
    context, fingerprint = server_context(path)
    if not guests or (room.certificate is None and not lost):
        room.certificate = fingerprint
    warning = (
        f"The certificate that this game began with is missing from {path}, so laptops that joined"
        " under it will refuse this host. Give them codes with `unoflip admin reseat NAME`;"
        " or, if none was given yet, stop the host, put the old host.pem back and resume."
    )
    return context, fingerprint, [*launch.warnings, *[warning] * (room.certificate != fingerprint)]


def _show_addresses(room: Room, fingerprint: str) -> list[str]:
    """Returns any warning about new ones."""
    config = room.config
    own = Laptop(fingerprint, tuple(own_addresses(config.bind)), config.port or 0)
    addresses = [f"{address}:{port}" for address, port in own.endpoints]
    if config.solo or addresses == room.addresses:
        return []
    room.addresses, room.context.changed = addresses, True
    if isinstance(room, SingleTable):
        room.succession.standby.own = own
    log.info('"%s" is open. To play: unoflip join, or unoflip join %s', config.title, addresses[0])
    if only_ipv6(config.bind):
        return ["This network has only IPv6 and the game uses IPv4, so nobody else can join."]
    if addresses[0].startswith(LOOPBACK) and not config.bind:
        return ["This machine is on no network, so nobody else can join until it is."]
    return []


def _chores(room: Room, server: Server, contact: Contact) -> list[Chore]:
    async def keep_addresses_current() -> None:
        while True:
            await asyncio.sleep(ADDRESS_POLL_SECONDS)
            for warning in _show_addresses(room, contact.fingerprint):
                log.warning("%s", warning)

    from unoflip_protocol.network.discovery import advertise  # slow, and a solo game never needs it

    config = room.config
    advert = advertise(
        room.saved.game, config.title, contact.fingerprint, contact.port, config.bind
    )
    awake = stay_awake_while(lambda: any(member.peer for member in room.members.values()))
    chores = [advert, keep_addresses_current(), awake]
    if isinstance(room, SingleTable):
        chores.append(watch_for_rivals(room, server, contact.fingerprint))
    return chores


async def _stop_when(stop: asyncio.Event, server: Server) -> None:
    await stop.wait()
    server.stop()
