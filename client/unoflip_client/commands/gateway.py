"""`unoflip gateway`: hidden, as only a host starts it."""

import asyncio
import gc
import os
import socket
import sys
import threading
import time
from contextlib import suppress

import click
import msgspec

from unoflip_net.loops import run_loop
from unoflip_net.storage import paths
from unoflip_protocol.messages.guests import GatewayOrders

SHUTDOWN_SECONDS = 3  # after its host has gone, the time that the gateway gets to stop by itself
FULL_COLLECTION_THRESHOLD = 200  # smaller collections of garbage before a full one


@click.command(hidden=True)
def gateway() -> None:
    """Serve a host's ssh guests, until standard input ends."""
    orders = _take_orders()
    from unoflip_client.gateway.server import run_gateway  # asyncssh is slow to import

    # A full collection stalls every guest, so it leaves out the imported modules, and is rare.
    gc.freeze()
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, FULL_COLLECTION_THRESHOLD)

    async def main() -> None:
        ending = asyncio.Event()
        loop = asyncio.get_running_loop()
        threading.Thread(target=_end_with_host, args=(loop, ending), daemon=True).start()
        await run_gateway(orders, paths.folder() / "ssh_host_key", ending)

    run_loop(main())


def _take_orders() -> GatewayOrders:
    """Read the host's orders, whose `listener` is then a socket of this process."""
    if sys.platform == "win32":
        print(os.getpid(), flush=True)  # the host needs it to share the socket
    try:
        orders = msgspec.json.decode(sys.stdin.buffer.readline(4096), type=GatewayOrders)
    except msgspec.DecodeError:
        raise click.UsageError("A host starts this by itself: give it --ssh.") from None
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
