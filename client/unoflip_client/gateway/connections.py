"""The open connections of a gateway, and the limits on their number and rate."""

import asyncio
import gc
from collections import defaultdict
from typing import Generic, TypeVar

from unoflip_client.gateway import limits
from unoflip_protocol.wire.allowance import Allowance

DEPARTURES_PER_COLLECTION = 16

_Connection = TypeVar("_Connection")


class Connections(Generic[_Connection]):
    def __init__(self, rate: tuple[int, float]) -> None:
        """`rate` is how many one address may open at once, and how many more each second."""
        self.open: dict[_Connection, str] = {}  # with their addresses
        self._rates = defaultdict[str, Allowance](lambda: Allowance(rate))

    def admit(self, connection: _Connection, address: str) -> bool:
        if len(self.open) >= limits.MAX_CONNECTIONS:
            return False
        if list(self.open.values()).count(address) >= limits.MAX_CONNECTIONS_PER_ADDRESS:
            return False
        if not self._rates[address].spend(asyncio.get_running_loop().time()):
            return False
        self.open[connection] = address
        return True

    def remove(self, connection: _Connection) -> bool:
        """Stop counting a connection, and return whether it had been admitted."""
        return self.open.pop(connection, None) is not None


class Sweeper:
    """Frees the screens of guests who have gone, which are full of cycles."""

    def __init__(self) -> None:
        self._departures = 0

    def count_departure(self) -> None:
        self._departures += 1
        if self._departures % DEPARTURES_PER_COLLECTION == 0:
            asyncio.get_running_loop().call_later(limits.FAREWELL_SECONDS, gc.collect)
