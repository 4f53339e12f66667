"""Keeping an ssh gateway running while it is wanted. It is a client, in a process of its own."""

import asyncio
import logging
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import msgspec

from unoflip_host.model.context import Context
from unoflip_host.rooms.membership import Membership
from unoflip_host.runtime.ports import listen
from unoflip_host.runtime.server import Server
from unoflip_host.storage.game_files import Contact
from unoflip_net.errors import UnoflipError
from unoflip_net.processes import UNOFLIP, detached
from unoflip_protocol.messages.guests import FIRST_QUESTION, SSH_PORT, GatewayOrders, ssh_command

POLL_SECONDS = 0.5
START_SECONDS = 5  # a gateway that ends sooner than this has failed to start
MAX_FAILURES = 5  # in a row, before ssh is switched off
FAREWELL_SECONDS = 3  # for the gateway to see its guests off, before it is killed
SSH_IS_OFF = "Nobody can join over ssh."

log = logging.getLogger(__name__)


class GatewaySupervisor:
    """Holds the ssh port and runs the gateway's process, for as long as `Config.ssh` is set.

    The port listens before anybody is told of it, so a guest who is quicker than the gateway waits.
    """

    def __init__(self, context: Context, membership: Membership) -> None:
        self._context = context
        self._config = context.config
        self._membership = membership
        self._listener: socket.socket | None = None

    def open(self) -> list[str]:
        """Take the port if ssh is wanted, so that guests can queue there. Returns any warning."""
        config = self._config
        if not config.ssh or config.solo:
            return []
        chosen = config.ssh_port
        if chosen is None:
            return self._take_port(SSH_PORT, required=False)
        return self._take_port(chosen, required=True)

    def _take_port(self, port: int, *, required: bool) -> list[str]:
        config = self._config
        try:
            self._listener = listen(config.bind, port, "--ssh-port", required=required)
        except UnoflipError as error:
            config.ssh = False
            config.ssh_port = None  # so that any port will do if ssh is switched on again
            return [f"{SSH_IS_OFF} {error}"]
        port = self._listener.getsockname()[1]
        self._context.ssh_port = port
        self._context.changed = True
        command = ssh_command(self._context.addresses[0], port)
        log.info("With nothing installed: %s  %s", command, FIRST_QUESTION)
        return []

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None
        self._context.ssh_port = None
        self._context.changed = True

    async def keep_running(self, server: Server, contact: Contact, secret: str) -> None:
        """Start, restart and stop the gateway as `Config.ssh` says, until cancelled."""
        loop = asyncio.get_running_loop()
        failures = 0
        while True:
            is_open = self._listener is not None
            if self._config.ssh != is_open:
                server.run(self._open_or_close)
            if self._listener is None:
                await asyncio.sleep(POLL_SECONDS)
                continue
            began = loop.time()
            await self._run_once(self._listener, contact, secret)
            failed_to_start = self._config.ssh and loop.time() - began < START_SECONDS
            failures = failures + 1 if failed_to_start else 0
            if failures == MAX_FAILURES:
                failures = 0
                server.run(self._give_up)
            elif self._config.ssh:
                if sys.platform == "win32":
                    server.run(self._renew_listener)
                log.warning("The ssh gateway has stopped, and starts again")
                await asyncio.sleep(POLL_SECONDS)

    def _open_or_close(self) -> None:
        self.close()
        for warning in self.open():
            self._membership.announce(warning, prominent=True)

    def _renew_listener(self) -> None:
        """Listen afresh on the same port. Windows ties a socket to the first loop that uses it."""
        port = self._context.ssh_port
        assert port is not None
        self.close()
        for warning in self._take_port(port, required=True):
            self._membership.announce(warning, prominent=True)

    def _give_up(self) -> None:
        self._config.ssh = False
        self.close()
        why = "Its gateway doesn't start: the host's log says why."
        self._membership.announce(f"{SSH_IS_OFF} {why}", prominent=True)

    async def _run_once(self, listener: socket.socket, contact: Contact, secret: str) -> None:
        orders = GatewayOrders(
            self._context.saved.game,
            contact.address,
            contact.port,
            contact.fingerprint,
            secret,
            listener.fileno(),
        )
        await run_process(orders, lambda: self._config.ssh)


async def run_process(orders: GatewayOrders, is_wanted: Callable[[], bool]) -> None:
    """Run one gateway process, until it ends or is no longer wanted."""
    try:
        process = await asyncio.create_subprocess_exec(
            *UNOFLIP,
            "gateway",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[] if sys.platform == "win32" else [orders.listener],
            **detached(),
        )
    except OSError as error:
        log.warning("Can't start the ssh gateway: %s", error)
        return
    assert process.stdin is not None
    ended = asyncio.create_task(process.wait())
    ordering = asyncio.create_task(_send_orders(process, orders))
    try:
        while is_wanted() and not ended.done():
            await asyncio.wait([ended], timeout=POLL_SECONDS)
    finally:
        ordering.cancel()
        # The gateway ends when its input closes, which also happens if this process is killed.
        process.stdin.close()
        await asyncio.wait([ended], timeout=FAREWELL_SECONDS)
        with suppress(ProcessLookupError):
            process.kill()
        await ended


async def _send_orders(process: asyncio.subprocess.Process, orders: GatewayOrders) -> None:
    """Tell a gateway what to serve. If this fails, the gateway ends, and is started again."""
    assert process.stdin is not None and process.stdout is not None
    if sys.platform == "win32":
        # Windows shares a socket with one process, by its id. The gateway has to say its own,
        # because a virtual environment's python.exe is only a launcher of the real one.
        try:
            gateway_id = int(await process.stdout.readline())
            with socket.socket(fileno=socket.dup(orders.listener)) as listener:
                orders.shared_listener = listener.share(gateway_id)
        except (OSError, ValueError) as error:
            log.warning("Can't hand the ssh port to the gateway: %s", error)
            process.stdin.close()
            return
    process.stdin.write(msgspec.json.encode(orders) + b"\n")
