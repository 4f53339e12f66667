"""Keeping a gateway running while it is wanted. It is a client, in a process of its own."""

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
from unoflip_host.runtime.ports import ANY_PORT, listen
from unoflip_host.runtime.server import Server
from unoflip_net.errors import UnoflipError
from unoflip_net.processes import UNOFLIP, detached
from unoflip_protocol.messages.guests import (
    FIRST_QUESTION,
    NOT_ENCRYPTED,
    USUAL_PORTS,
    GatewayOrders,
    Route,
    page_address,
    ssh_command,
)
from unoflip_protocol.network.admin_calls import Contact

POLL_SECONDS = 0.5
START_SECONDS = 5  # a gateway that ends sooner than this has failed to start
MAX_FAILURES = 5  # in a row, before its route is switched off
FAREWELL_SECONDS = 3  # for the gateway to see its guests off, before it is killed
IS_OFF = {"ssh": "Nobody can join over ssh.", "web": "Nobody can join on a phone."}

log = logging.getLogger(__name__)


class GatewaySupervisor:
    """Holds one route's port and runs its gateway process, for as long as the route is wanted.

    The port listens before anybody is told of it, so a guest who is quicker than the gateway waits.
    Each route has a process of its own, so that turning one on or off cuts nobody off the other.
    """

    def __init__(self, context: Context, membership: Membership, route: Route) -> None:
        self._context = context
        self._config = context.config
        self._membership = membership
        self._route = route
        self._listener: socket.socket | None = None

    def _is_wanted(self) -> bool:
        return self._config.is_open(self._route)

    def open(self) -> list[str]:
        """Take the port if it is wanted, so that guests can queue there. Returns any warning."""
        if not self._is_wanted() or self._config.solo:
            return []
        chosen = self._config.chosen_port(self._route)
        if chosen:
            return self._take_port(chosen, required=True)
        usual = USUAL_PORTS[self._route] if chosen is None else ANY_PORT
        last = self._context.saved.last_ports.get(self._route)
        return self._take_port(last or usual, required=False)

    def _take_port(self, port: int, *, required: bool) -> list[str]:
        context, route = self._context, self._route
        try:
            self._listener = listen(self._config.bind, port, f"--{route}-port", required=required)
        except UnoflipError as error:
            # Any port will do if the route is switched on again.
            self._config.set_route(route, is_open=False, port=None)
            return [f"{IS_OFF[route]} {error}"]
        port = self._listener.getsockname()[1]
        context.guest_ports[route] = context.saved.last_ports[route] = port
        context.save()
        address = context.addresses[0]
        if route == "ssh":
            log.info("With nothing installed: %s  %s", ssh_command(address, port), FIRST_QUESTION)
        else:
            log.info("On a phone: %s  %s", page_address(address, port), NOT_ENCRYPTED)
        return []

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None
        self._context.guest_ports.pop(self._route, None)
        self._context.changed = True

    async def keep_running(self, server: Server, contact: Contact, secret: str) -> None:
        """Start, restart and stop the gateway as the game's Config says, until cancelled."""
        loop = asyncio.get_running_loop()
        failures = 0
        while True:
            is_open = self._listener is not None
            if self._is_wanted() != is_open:
                server.run(self._open_or_close)
            if self._listener is None:
                await asyncio.sleep(POLL_SECONDS)
                continue
            began = loop.time()
            await self._run_once(self._listener, contact, secret)
            failed_to_start = self._is_wanted() and loop.time() - began < START_SECONDS
            failures = failures + 1 if failed_to_start else 0
            if failures == MAX_FAILURES:
                failures = 0
                server.run(self._give_up)
            elif self._is_wanted():
                if sys.platform == "win32":
                    server.run(self._renew_listener)
                log.warning("The %s gateway has stopped, and starts again", self._route)
                await asyncio.sleep(POLL_SECONDS)

    def _open_or_close(self) -> None:
        self.close()
        for warning in self.open():
            self._membership.announce(warning, prominent=True)

    def _renew_listener(self) -> None:
        """Listen afresh on the same port. Windows ties a socket to the first loop that uses it."""
        port = self._context.guest_ports[self._route]
        self.close()
        for warning in self._take_port(port, required=True):
            self._membership.announce(warning, prominent=True)

    def _give_up(self) -> None:
        route = self._route
        self._config.set_route(route, is_open=False, port=self._config.chosen_port(route))
        self.close()
        why = "Its gateway doesn't start: the host's log says why."
        self._membership.announce(f"{IS_OFF[route]} {why}", prominent=True)

    async def _run_once(self, listener: socket.socket, contact: Contact, secret: str) -> None:
        orders = GatewayOrders(
            self._context.saved.game,
            contact.address,
            contact.port,
            contact.fingerprint,
            secret,
            self._route,
            listener.fileno(),
        )
        await run_process(orders, self._is_wanted)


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
        log.warning("Can't start the %s gateway: %s", orders.route, error)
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
            log.warning("Can't hand the %s port to the gateway: %s", orders.route, error)
            process.stdin.close()
            return
    process.stdin.write(msgspec.json.encode(orders) + b"\n")
