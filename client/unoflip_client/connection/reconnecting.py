"""The time without a host: finding it again, or the one that carries on in its place."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from unoflip_client.connection.target import Target
from unoflip_protocol.dialing import Call, Unreachable, WrongCertificate
from unoflip_protocol.search import RETRY_SECONDS, Search
from unoflip_protocol.succession import Laptop
from unoflip_protocol.updates import Standby

PREFERENCE_SECONDS = 1  # for the lost host to answer, before another is followed


class Reconnection:
    def __init__(
        self, target: Target, bind: str | None, standby: Standby | None, warn: Callable[[str], None]
    ) -> None:
        self.may_follow = False
        self._target, self._bind, self._standby, self._warn = target, bind, standby, warn
        self._laptops = standby.laptops if standby else []
        self._calls: asyncio.Queue[Call] = asyncio.Queue()

    async def run(
        self, game: str, each_second: Callable[[], None], stop: asyncio.Event
    ) -> Call | None:
        """None if it was stopped. Seconds are counted, so that a stall here blames nobody."""
        search = Search(game, self._bind, self._is_wanted, self._calls.put_nowait)
        mdns = self._target.advertised or len(self._laptops) > 1
        choosing, stopping = (
            asyncio.create_task(self._choose(game)),
            asyncio.create_task(stop.wait()),
        )
        searches = (self._redial(), search.run(self._other_laptops, mdns=mdns))
        tasks = [choosing, stopping, *map(asyncio.create_task, searches)]
        try:
            while True:
                await asyncio.wait(tasks[:2], timeout=1, return_when=asyncio.FIRST_COMPLETED)
                if choosing.done():
                    return choosing.result()
                if stopping.done():
                    return None
                each_second()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            while not self._calls.empty():
                self._calls.get_nowait().link.abort()

    def _other_laptops(self) -> list[Laptop]:
        lost = (self._target.fingerprint, self._target.addresses)
        return [each for each in self._laptops if (each.fingerprint, each.endpoints) != lost]

    def _is_wanted(self, fingerprint: str) -> bool:
        listed = any(laptop.fingerprint == fingerprint for laptop in self._laptops)
        return fingerprint == self._target.fingerprint or (listed and self.may_follow)

    async def _choose(self, game: str) -> Call:
        while True:
            call, chosen = await self._calls.get(), None
            if call.fingerprint == self._target.fingerprint or call.info.game != game:
                return call
            try:
                if self._standby and self._standby.can_follow(call.info):
                    # When it was this laptop's Wi-Fi that failed, both hosts come back at once.
                    with suppress(TimeoutError, Unreachable):
                        chosen = await asyncio.wait_for(
                            self._target.dial(self._bind), PREFERENCE_SECONDS
                        )
                    chosen = chosen or call
                    return chosen
            finally:
                if chosen is not call:
                    call.link.abort()

    async def _redial(self) -> None:
        warned = False
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            try:
                self._calls.put_nowait(await self._target.dial(self._bind))
            except Unreachable as error:
                # Keep trying even so: an impostor must not be able to end the game.
                if isinstance(error, WrongCertificate) and not warned:
                    warned = True
                    self._warn(str(error))
