"""Opening a port for the other laptops."""

import errno
import socket
import sys

from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.network.interfaces import EVERYWHERE, LOOPBACK

ANY_PORT = 0  # the system chooses one that is free
KNOCK_SECONDS = 0.1  # for another program to answer on a port


def listen(bind: str | None, wanted: int, flag: str, *, required: bool) -> socket.socket:
    """Listen on the wanted port, or on any if it is busy and not `required`.

    Raises UnoflipError, which names the `flag` that chooses another.
    """
    address = bind or EVERYWHERE
    ports = [wanted] if required else [wanted, ANY_PORT]
    for port in ports:
        # Except on Linux, two programs can bind one port: one for loopback, one for everywhere.
        if port != ANY_PORT and sys.platform != "linux" and _answers(own_address(bind), port):
            continue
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
    raise UnoflipError(f"Port {wanted} is in use or not allowed: choose another with {flag}.")


def own_address(bind: str | None) -> str:
    """Where programs on this machine reach the host."""
    return bind if bind and bind != EVERYWHERE else LOOPBACK


def _answers(address: str, port: int) -> bool:
    with socket.socket() as knock:
        knock.settimeout(KNOCK_SECONDS)
        return knock.connect_ex((address, port)) == 0
