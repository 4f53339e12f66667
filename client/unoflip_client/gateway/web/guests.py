"""The stays of all the browser guests, each found by its browser's key."""

import asyncio

from unoflip_client.gateway import limits
from unoflip_client.gateway.connections import Sweeper
from unoflip_client.gateway.redraws import RedrawQueue
from unoflip_client.gateway.visits import LAST_WORDS_SECONDS
from unoflip_client.gateway.web.messages import Enter
from unoflip_client.gateway.web.stay import HOST_STOPPED, IN_ANOTHER_TAB, OpenPage, Stay
from unoflip_protocol.messages.guests import GatewayOrders


class Guests:
    def __init__(self, orders: GatewayOrders) -> None:
        self._orders = orders
        self._redraws = RedrawQueue()
        self._sweeper = Sweeper()
        self._stays: dict[str, Stay] = {}  # whichever had a page most lately comes last

    def enter(self, page: OpenPage, enter: Enter) -> Stay:
        """Give a page its browser's stay, or a new one."""
        stay = self._stays.pop(enter.key, None)
        if stay and stay.is_plain != enter.plain:
            stay.stop(IN_ANOTHER_TAB)
        if stay is None or stay.task.done() or stay.task.cancelling():
            self._make_room(page.address)
            stay = Stay(self._orders, enter, page.address, self._redraws, self._forget)
        self._stays[enter.key] = stay
        stay.attach(page, enter)
        return stay

    async def see_off(self) -> None:
        """End every stay, in the host's own words if they come in time."""
        stays = list(self._stays.values())
        if not stays:
            return
        tasks = [stay.task for stay in stays]
        await asyncio.wait(tasks, timeout=LAST_WORDS_SECONDS)
        for stay in stays:
            stay.stop(HOST_STOPPED)
        await asyncio.wait(tasks)

    def _make_room(self, address: str) -> None:
        """At a limit, end the oldest stay that has no page. Its guest's key still opens a seat."""
        from_there = {key: stay for key, stay in self._stays.items() if stay.address == address}
        if len(from_there) >= limits.MAX_STAYS_PER_ADDRESS:
            self._stop_oldest(from_there)
        elif len(self._stays) >= limits.MAX_STAYS:
            self._stop_oldest(self._stays)

    def _stop_oldest(self, stays: dict[str, Stay]) -> None:
        if key := next((key for key, stay in stays.items() if stay.page is None), None):
            self._stays.pop(key).stop(HOST_STOPPED)

    def _forget(self, ended: Stay) -> None:
        self._stays = {key: stay for key, stay in self._stays.items() if stay is not ended}
        self._sweeper.count_departure()
