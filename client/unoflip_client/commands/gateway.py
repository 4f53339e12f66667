"""`unoflip gateway`: hidden, as only a host starts it."""

import asyncio
import gc
import os
import socket
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import click
import msgspec

from unoflip_net.loops import run_loop
from unoflip_net.storage import paths
from unoflip_protocol.messages.guests import GatewayOrders

SHUTDOWN_SECONDS = 3  # after its host has gone, the time that the gateway gets to stop by itself
FULL_COLLECTION_THRESHOLD = 200  # smaller collections of garbage before a full one


@click.command(hidden=True)
def gateway() -> None:
    """Serve a host's guests by one route, until standard input ends."""
    orders = _take_orders()
    serve = server_for(orders)

    # A full collection stalls every guest, so it leaves out the imported modules, and is rare.
    gc.freeze()
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, FULL_COLLECTION_THRESHOLD)

    async def main() -> None:
        ending = asyncio.Event()
        loop = asyncio.get_running_loop()
        threading.Thread(target=_end_with_host, args=(loop, ending), daemon=True).start()
        await serve(ending)

    run_loop(main())


def server_for(orders: GatewayOrders) -> Callable[[asyncio.Event], Awaitable[None]]:
    """Import the route's own server alone, since each is slow to import."""
    if orders.route == "web":
        from unoflip_client.gateway.web.server import serve_web

        return partial(serve_web, orders)
    from unoflip_client.gateway.ssh.server import serve_ssh

    return partial(serve_ssh, orders, paths.folder() / "ssh_host_key")


def _take_orders() -> GatewayOrders:
    """Read the host's orders, whose `listener` is then a socket of this process."""
    if sys.platform == "win32":
        print(os.getpid(), flush=True)  # the host needs it to share the socket
    try:
        orders = msgspec.json.decode(sys.stdin.buffer.readline(4096), type=GatewayOrders)
    except msgspec.DecodeError:
        raise click.UsageError("A host starts this by itself: give it --ssh or --web.") from None
    if sys.platform == "win32":
        orders.listener = socket.fromshare(orders.shared_listener).detach()
    return orders


def _end_with_host(loop: asyncio.AbstractEventLoop, ending: asyncio.Event) -> None:
    """Wait in a thread until the host closes standard input, and then end this process."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    with suppress(RuntimeError):  # the loop has closed
        loop.call_soon_threadsafe(ending.set)
    time.sleep(SHUTDOWN_SECONDS)
    os._exit(1)  # however stuck the loop is, the gateway must not outlive its host
