"""Finding a lost host again, or the one that carries on in its place."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from unoflip_client.connection.target import Target
from unoflip_client.model.news import News, StatusChanged
from unoflip_protocol.dialing import Call, Unreachable, WrongCertificate, dial
from unoflip_protocol.search import RETRY_SECONDS, Search
from unoflip_protocol.succession import Laptop
from unoflip_protocol.updates import Standby

PREFERENCE_SECONDS = 1  # for the lost host to answer, before another is followed


class Reconnection:
    def __init__(
        self,
        target: Target,
        bind: str | None,
        standby: Standby | None,
        tell: Callable[[News], None],
    ) -> None:
        self.may_follow = False
        self._target, self._bind, self._standby, self._tell = target, bind, standby, tell
        self._laptops = standby.laptops if standby else []
        self._calls: asyncio.Queue[Call] = asyncio.Queue()

    async def find(self) -> Call:
        target = self._target
        assert target.game is not None
        search = Search(target.game, self._bind, self._is_wanted, self._calls.put_nowait)
        mdns = target.advertised or len(self._laptops) > 1
        tasks = [
            asyncio.create_task(self._redial()),
            asyncio.create_task(search.run(self._other_laptops, mdns=mdns)),
        ]
        try:
            while True:
                if call := await self._weigh(await self._calls.get()):
                    return call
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

    async def _weigh(self, call: Call) -> Call | None:
        if call.fingerprint == self._target.fingerprint:
            return call
        chosen = None
        try:
            if self._standby and self._standby.can_follow(call.info):
                # When it was this laptop's Wi-Fi that failed, both hosts come back at once.
                with suppress(TimeoutError, Unreachable):
                    chosen = await asyncio.wait_for(self._dial(), PREFERENCE_SECONDS)
                chosen = chosen or call
            return chosen
        finally:
            if chosen is not call:
                call.link.abort()

    async def _dial(self) -> Call:
        target = self._target
        return await dial(target.addresses, self._bind, target.game, target.fingerprint)

    async def _redial(self) -> None:
        warned = False
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            try:
                self._calls.put_nowait(await self._dial())
                return
            except Unreachable as error:
                # Keep trying even so: an impostor must not be able to end the game.
                if isinstance(error, WrongCertificate) and not warned:
                    warned = True
                    self._tell(StatusChanged("reconnecting", str(error)))
