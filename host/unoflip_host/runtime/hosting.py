"""Running a host from start to finish: the file, the port, the advert and the signals."""

import asyncio
import logging
import secrets
import socket
import ssl
from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from random import SystemRandom
from typing import Any, NamedTuple

from unoflip_host.model.context import Context
from unoflip_host.model.life_cycle import MOVED
from unoflip_host.model.outbox import Write
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Config, SavedGame, SavedRoom
from unoflip_host.rooms.dispatch import Dispatcher
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.single.single_table import SingleTable
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.runtime.addresses import Addresses
from unoflip_host.runtime.gateway_supervisor import GatewaySupervisor
from unoflip_host.runtime.ports import ANY_PORT, listen, own_address
from unoflip_host.runtime.rivals import watch_for_rivals
from unoflip_host.runtime.server import Server
from unoflip_host.runtime.tls_buffer import shrink_read_buffers
from unoflip_host.runtime.wakefulness import stay_awake_while
from unoflip_host.storage.game_files import GameFile
from unoflip_host.storage.store import Store
from unoflip_net.bots import DEFAULT_LEVEL
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_net.processes import raise_file_limit
from unoflip_net.signals import on_signals
from unoflip_net.storage.database import failure
from unoflip_net.storage.textfiles import is_there
from unoflip_protocol import limits
from unoflip_protocol.messages.guests import ROUTES
from unoflip_protocol.network.admin_calls import Contact
from unoflip_protocol.network.certificate import server_context
from unoflip_protocol.wire.framing import encode, update_reader

OPEN_FILES = limits.MAX_CONNECTIONS + 256  # the rest are for the game's file, logs and mDNS


Chore = Coroutine[Any, Any, None]  # work beside the server, which runs until it is cancelled
Report = Callable[[dict[str, Any]], None]  # takes each event of --json

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    """What a command asks of the host that it starts."""

    file: GameFile
    game: SavedGame | None  # a new game, or None to resume the one in the file
    changes: dict[str, Any]  # new values for fields of the game's Config
    bots: int = 0
    bot_level: str = DEFAULT_LEVEL
    owned: bool = False  # started by a player's client, which gets the founder's seat
    tips: Sequence[str] = ()  # for the log, once a new game is open
    warnings: Sequence[str] = ()  # for the log, and for the player who started it
    prepare: Callable[[Room], list[str]] | None = None  # adjusts the room, and returns warnings

    @property
    def is_new(self) -> bool:
        return self.game is not None


class _Identity(NamedTuple):
    tls: ssl.SSLContext
    fingerprint: str


def new_game(config: Config) -> tuple[GameFile, SavedGame]:
    game = secrets.token_hex(6)
    return GameFile.of(game), SavedGame(SavedRoom(game=game, config=config))


def run_host(launch: Launch, report: Report) -> None:
    """Run a host in this process, until its game closes or a signal stops it."""
    raise_file_limit(OPEN_FILES)
    shrink_read_buffers()

    async def main() -> None:
        stop = asyncio.Event()
        with on_signals(stop.set, "SIGINT", "SIGTERM", "SIGBREAK"):
            await host_game(launch, report, stop)

    run_loop(main())


async def host_game(launch: Launch, report: Report, stop: asyncio.Event) -> None:
    """Open a game, and serve it until it closes or `stop` is set. Raises UnoflipError."""
    file = launch.file
    with file.locked(), ExitStack() as resources:
        game = launch.game or file.load()
        config = game.room.config
        for key, value in launch.changes.items():
            setattr(config, key, value)
        identity = _certify(game, launch)
        listener = resources.enter_context(_listen(config, launch))
        port = listener.getsockname()[1]
        config.port = port

        room, founder_pass = _prepare_room(game, launch)
        standby = room.succession.standby if isinstance(room, SingleTable) else None
        addresses = Addresses(room.context, identity.fingerprint, standby)
        supervisors = [GatewaySupervisor(room.context, room.membership, route) for route in ROUTES]
        warnings = [*launch.warnings, *_certificate_warnings(room.saved, file, identity)]
        warnings += addresses.refresh()
        for supervisor in supervisors:
            resources.callback(supervisor.close)
            warnings += supervisor.open()
        if launch.prepare:
            warnings += launch.prepare(room)
        _log_start(launch, warnings)

        dispatcher = Dispatcher(room)
        room.context.save()
        opening = room.outbox.take()
        store = resources.enter_context(closing(_open_store(launch, opening.writes)))
        contact = Contact(
            own_address(config.bind), port, identity.fingerprint, dispatcher.admin_key
        )
        file.write_contact(contact)
        opened = listening_event(file, contact, founder_pass)
        opened |= {f"{route}_port": room.context.guest_ports.get(route) for route in ROUTES}
        if warnings:
            opened["warnings"] = warnings
        for event in (opened, *opening.reports):
            report(event)

        server = Server(dispatcher, store, identity.tls, report)
        chores = [_stop_when(stop, server)]
        if not config.solo:
            chores += _network_chores(room, server, contact)
            chores.append(addresses.keep_current())
            for supervisor in supervisors:
                chores.append(supervisor.keep_running(server, contact, dispatcher.gateway_secret))
        await _serve(server, listener, chores)
        resources.close()  # a file can't be deleted on Windows while it is open
        _keep_or_delete(file, room.context)


def listening_event(
    file: GameFile, contact: Contact, founder_pass: dict[str, str]
) -> dict[str, Any]:
    """The first line of --json. It tells the client that started a host how to take its seat."""
    event: dict[str, Any] = {
        "event": "listening",
        "port": contact.port,
        "address": contact.address,
        "game": file.id,
        "fingerprint": contact.fingerprint,
    }
    if founder_pass:
        event["owner_code"] = founder_pass["code"]
        event["owner"] = founder_pass.get("name")
    return event


def open_room(file: GameFile, game: SavedGame, *, owned: bool = False) -> Room:
    """The room of a saved game. Raises UnoflipError if the game turns out to be damaged."""
    rng = SystemRandom()
    try:
        if game.room.config.schedule:
            room: Room = Tournament(game, rng, 0)
        else:
            room = SingleTable(game, rng, 0, owned=owned)
        # What a client couldn't decode is damage too.
        for message in (room.update(), room.info()):
            next(update_reader().feed(encode(message)))
    except Refusal:
        raise
    except Exception as error:  # a damaged file can hold any value, and so cause any error
        raise failure(file.path, ValueError("its parts don't fit together")) from error
    return room


def _listen(config: Config, launch: Launch) -> socket.socket:
    """Open the game's port. If it is busy, any other will do, unless --port asked for it."""
    if config.port is not None:
        was_asked_for = launch.is_new or launch.changes.get("port") is not None
        return listen(config.bind, config.port, "--port", required=was_asked_for)
    port = ANY_PORT if config.solo else limits.DEFAULT_PORT
    return listen(config.bind, port, "--port", required=False)


def _prepare_room(game: SavedGame, launch: Launch) -> tuple[Room, dict[str, str]]:
    """The room with its bots, and the founder's pass if a player's client started this host."""
    try:
        room = open_room(launch.file, game, owned=launch.owned)
        for _ in range(launch.bots):
            room.membership.add_bot(launch.bot_level, room.role_for_newcomer())
        if launch.owned and isinstance(room, SingleTable):
            return room, room.founder_pass()
        return room, {}
    except Refusal as refusal:
        raise UnoflipError(str(refusal)) from None


def _certify(game: SavedGame, launch: Launch) -> _Identity:
    """Load or make the certificate, and record it in the game unless players trust another."""
    room = game.room
    was_there = is_there(launch.file.certificate)
    identity = _Identity(*server_context(launch.file.certificate))
    token_holders = [member for member in game.members if member.token_hash]
    if launch.owned:  # the founder is given a new way in
        token_holders = [member for member in token_holders if member.id != room.founder]
    # An earlier release recorded no certificate, so one that was there is taken to be the same.
    if not token_holders or (room.certificate is None and was_there):
        room.certificate = identity.fingerprint
    return identity


def _certificate_warnings(room: SavedRoom, file: GameFile, identity: _Identity) -> list[str]:
    if room.certificate == identity.fingerprint:
        return []
    return [
        f"The certificate that this game began with is missing from {file.certificate}, so laptops"
        " that joined under it will refuse this host. Give them codes with"
        " `unoflip admin reseat NAME`; or, if none was given yet, stop the host, put the old"
        " host.pem back and resume."
    ]


def _log_start(launch: Launch, warnings: list[str]) -> None:
    if launch.is_new:
        for tip in launch.tips:
            log.info("%s", tip)
    else:
        log.info("Resuming game %s, with its saved rules and bots", launch.file.id)
    for warning in warnings:
        log.warning("%s", warning)


def _open_store(launch: Launch, first_writes: list[Write]) -> Store:
    """Open the game's file and save the room as it starts. Raises UnoflipError."""
    store = None
    try:
        store = Store(launch.file.path)
        store.save(first_writes)
    except UnoflipError:
        if store:
            store.close()
        if launch.is_new:
            launch.file.delete()  # half a new file would look like a damaged game
        raise
    return store


def _network_chores(room: Room, server: Server, contact: Contact) -> list[Chore]:
    """Advertising the game, keeping the machine awake, and looking out for other hosts of it."""
    # This is slow to import, and a solo game never needs it.
    from unoflip_protocol.network.discovery import advertise

    game_id = room.saved.game
    config = room.config
    chores = [
        advertise(game_id, config.title, contact.fingerprint, contact.port, config.bind),
        stay_awake_while(lambda: any(member.peer for member in room.members.values())),
    ]
    if isinstance(room, SingleTable):
        chores.append(
            watch_for_rivals(room.succession, server, game_id, config.bind, contact.fingerprint)
        )
    return chores


async def _serve(server: Server, listener: socket.socket, chores: list[Chore]) -> None:
    tasks = [asyncio.create_task(chore) for chore in chores]
    try:
        await server.serve(listener)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _stop_when(stop: asyncio.Event, server: Server) -> None:
    await stop.wait()
    server.stop()


def _keep_or_delete(file: GameFile, context: Context) -> None:
    """Say where a closed game is saved, or delete it if it is of no more use."""
    room = context.saved
    if context.state in MOVED:
        log.info("Saved as it stood here, in %s", file.path)
    elif not room.finished:
        log.info("Saved: continue with --resume %s", file.id)
    elif room.began_hosted or not room.matches_played:
        file.delete()  # only a game that began headless is kept, for `admin export`
