"""Opening a port for the other laptops."""

import errno
import socket
import sys

from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.network.interfaces import EVERYWHERE, LOOPBACK

KNOCK_SECONDS = 0.1


def listen(bind: str | None, usual: int, flag: str, *, required: bool) -> socket.socket:
    """On this port, or unless it is required, on any. Raises UnoflipError."""
    address = bind or EVERYWHERE
    for port in (usual,) if required else (usual, 0):
        if port and sys.platform != "linux" and _answers(own_address(bind), port):
            continue  # elsewhere, a port can be bound once for loopback and once for everywhere
        try:
            listener = socket.create_server((address, port), backlog=limits.MAX_ENTRANTS)
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise UnoflipError(
                    f"{address} is not an address of this machine: give another with --bind."
                ) from None
        else:
            listener.setblocking(False)
            return listener
    raise UnoflipError(f"Port {usual} is in use or not allowed: choose another with {flag}.")


def own_address(bind: str | None) -> str:
    """Where programs on this machine reach the host."""
    return bind if bind and bind != EVERYWHERE else LOOPBACK


def _answers(address: str, port: int) -> bool:
    with socket.socket() as knock:
        knock.settimeout(KNOCK_SECONDS)
        return knock.connect_ex((address, port)) == 0
