"""`unoflip doctor`: why games can't be found or reached."""

import logging

import click

from unoflip_client.connection.target import Target, guess_address, parse_address
from unoflip_net.commands.flags import bind_flag
from unoflip_net.loops import run_loop
from unoflip_net.storage import paths

_COLORS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
@click.argument("address", metavar="[ADDRESS[:PORT]]", required=False)
@bind_flag
def doctor(address: str | None, bind: str | None) -> int:
    """Check the network, and say what to try."""
    target = (parse_address(address) or guess_address(address)) if address else None
    if address and target is None:
        raise click.UsageError("Give the address on the host's screen, such as 192.168.1.20:47112.")
    # The protocol's warnings would only repeat the findings.
    logging.getLogger("unoflip_protocol").addHandler(logging.NullHandler())
    return run_loop(_report(bind, target))


async def _report(bind: str | None, target: Target | None) -> int:
    from unoflip_client.connection.diagnosis import diagnose  # zeroconf is slow to import

    healthy = True
    async for finding in diagnose(paths.home(), bind, target):
        if finding.level == "problem":
            healthy = False
        click.echo(click.style(f"{finding.level:9}", fg=_COLORS[finding.level]) + finding.text)
        for advice in finding.advice:
            click.echo(f"{'':9}- {advice}")
    return 0 if healthy else 1
