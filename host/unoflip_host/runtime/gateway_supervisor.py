"""Keeping an ssh gateway running while it is wanted. It is a client, in a process of its own."""

import asyncio
import logging
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec

from unoflip_host.rooms.room import Room
from unoflip_host.runtime.ports import listen
from unoflip_host.runtime.server import Server
from unoflip_host.storage.game_files import Contact
from unoflip_net.errors import UnoflipError
from unoflip_net.processes import UNOFLIP, detached
from unoflip_protocol.messages.guests import FIRST_QUESTION, SSH_PORT, GatewayOrders, ssh_command
from unoflip_protocol.network.interfaces import EVERYWHERE

POLL_SECONDS = 0.5
START_SECONDS, MAX_FAILURES = 5, 5  # it is given up if it ends this soon, so often in a row
OFF = "Nobody can join over ssh."
FAREWELL_SECONDS = 3

log = logging.getLogger(__name__)


class GatewaySupervisor:
    def __init__(self, room: Room) -> None:
        self._room, self._config = room, room.config
        self._listener: socket.socket | None = None

    def open(self) -> list[str]:
        """Take the port, if it is wanted, so that guests queue there. Returns any warning."""
        room, wanted = self._room, self._config.ssh_port
        if not self._config.ssh or self._config.solo:
            return []
        try:
            usual, required = SSH_PORT if wanted is None else wanted, wanted is not None
            self._listener = listen(self._config.bind, usual, "--ssh-port", required=required)
        except UnoflipError as error:
            self._config.ssh, self._config.ssh_port = False, None  # to be asked for on any port
            return [f"{OFF} {error}"]
        port = room.ssh_port = self._listener.getsockname()[1]
        room.context.changed = True
        log.info(
            "With nothing installed: %s  %s", ssh_command(room.addresses[0], port), FIRST_QUESTION
        )
        return []

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = self._room.ssh_port = None
        self._room.context.changed = True

    async def keep_running(self, server: Server, contact: Contact, secret: str) -> None:
        """Until cancelled."""
        loop, failures = asyncio.get_running_loop(), 0
        while True:
            if self._config.ssh != (self._listener is not None):
                server.run(self._follow_order)
            if self._listener is None:
                await asyncio.sleep(POLL_SECONDS)
                continue
            began = loop.time()
            await self._run_once(self._listener, contact, secret)
            failures = (
                failures + 1 if self._config.ssh and loop.time() - began < START_SECONDS else 0
            )
            if failures == MAX_FAILURES:
                failures = 0
                server.run(
                    partial(self._give_up, "Its gateway doesn't start: the host's log says why.")
                )
            elif self._config.ssh:
                log.warning("The ssh gateway has stopped, and starts again")
                await asyncio.sleep(POLL_SECONDS)

    def _follow_order(self) -> None:
        self.close()
        for warning in self.open():
            self._room.membership.announce(warning, prominent=True)

    def _give_up(self, why: str) -> None:
        self._config.ssh = False
        self.close()
        self._room.membership.announce(f"{OFF} {why}", prominent=True)

    async def _run_once(self, listener: socket.socket, contact: Contact, secret: str) -> None:
        room = self._room
        assert room.ssh_port is not None
        inherited = None if sys.platform == "win32" else listener.fileno()
        if inherited is None:
            listener.close()  # Windows can't pass it on, so the gateway binds the port again
        orders = GatewayOrders(
            room.saved.game,
            contact.address,
            contact.port,
            contact.fingerprint,
            secret,
            self._config.bind or EVERYWHERE,
            room.ssh_port,
            inherited,
        )
        await run_process(orders, lambda: self._config.ssh)


async def run_process(orders: GatewayOrders, is_wanted: Callable[[], bool]) -> None:
    try:
        process = await asyncio.create_subprocess_exec(
            *UNOFLIP,
            "gateway",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[] if orders.listener is None else [orders.listener],
            **detached(),
        )
    except OSError as error:
        log.warning("Can't start the ssh gateway: %s", error)
        return
    assert process.stdin is not None
    ended = asyncio.create_task(process.wait())
    try:
        process.stdin.write(msgspec.json.encode(orders) + b"\n")
        while is_wanted() and not ended.done():
            await asyncio.wait([ended], timeout=POLL_SECONDS)
    finally:
        process.stdin.close()  # as the system does if this process is killed
        await asyncio.wait([ended], timeout=FAREWELL_SECONDS)
        with suppress(ProcessLookupError):
            process.kill()
        await ended
