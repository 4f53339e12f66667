"""`unoflip gateway`: hidden, as only a host starts it."""

import sys

import click
import msgspec

from unoflip_net.loops import run_loop
from unoflip_net.storage import paths
from unoflip_protocol.guests import GatewayOrders


@click.command(hidden=True)
def gateway() -> None:
    """Serve a host's ssh guests, until standard input ends."""
    try:
        orders = msgspec.json.decode(sys.stdin.buffer.readline(4096), type=GatewayOrders)
    except msgspec.DecodeError:
        raise click.UsageError("A host starts this by itself: give it --ssh.") from None
    from unoflip_client.gateway.server import run_gateway  # asyncssh is slow to import

    run_loop(run_gateway(orders, paths.folder() / "ssh_host_key"))
