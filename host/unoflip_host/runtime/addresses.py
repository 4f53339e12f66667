"""Keeping a room told of this machine's addresses, which change with its network."""

import asyncio
import logging

from unoflip_host.model.context import Context
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.interfaces import LOOPBACK, only_ipv6, own_addresses

POLL_SECONDS = 2

log = logging.getLogger(__name__)


class Addresses:
    def __init__(self, context: Context, fingerprint: str, standby: StandbyCopies | None) -> None:
        """`standby` is None for a game that can't change hosts."""
        self._context = context
        self._fingerprint = fingerprint
        self._standby = standby

    def refresh(self) -> list[str]:
        """Take up any new addresses. Returns a warning if nobody else can reach them."""
        config = self._context.config
        own = Laptop(self._fingerprint, tuple(own_addresses(config.bind)), config.port or 0)
        addresses = [f"{address}:{port}" for address, port in own.endpoints]
        if config.solo or addresses == self._context.addresses:
            return []
        self._context.addresses = addresses
        self._context.changed = True
        if self._standby:
            self._standby.own = own
        log.info(
            '"%s" is open. To play: unoflip join, or unoflip join %s', config.title, addresses[0]
        )
        if only_ipv6(config.bind):
            return ["This network has only IPv6 and the game uses IPv4, so nobody else can join."]
        if addresses[0].startswith(LOOPBACK) and not config.bind:
            return ["This machine is on no network, so nobody else can join until it is."]
        return []

    async def keep_current(self) -> None:
        """Refresh the addresses every few seconds, until cancelled."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            for warning in self.refresh():
                log.warning("%s", warning)
