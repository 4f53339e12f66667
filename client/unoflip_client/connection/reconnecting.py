"""Finding a lost host again, or the one that carries on in its place."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from unoflip_client.connection.target import Target
from unoflip_client.model.room.following import Following
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.dialing import Call, Unreachable, WrongCertificate
from unoflip_protocol.network.search import RETRY_SECONDS, Search

PREFERENCE_SECONDS = 1  # after another host answers, the wait for the lost one or a better one


class Reconnection:
    """One search for a game whose host was lost. `following` says which hosts may be followed."""

    def __init__(
        self, target: Target, bind: str | None, following: Following, warn: Callable[[str], None]
    ) -> None:
        self._target = target
        self._bind = bind
        self._following = following
        self._warn = warn
        self._laptops = following.laptops
        self._calls: asyncio.Queue[Call] = asyncio.Queue()  # answered, and still open

    async def run(
        self, game: str, each_second: Callable[[], None], stop: asyncio.Event
    ) -> Call | None:
        """Search until a host is chosen, and return the call to it, or None if `stop` is set.

        Callers count the calls of `each_second` instead of reading a clock, so that a stall of
        this laptop isn't taken for the host's silence.
        """
        search = Search(game, self._bind, self._following.wants, self._calls.put_nowait)
        use_mdns = self._target.advertised or len(self._laptops) > 1
        choosing = asyncio.create_task(self._choose(game))
        stopping = asyncio.create_task(stop.wait())
        redialing = asyncio.create_task(self._redial())
        searching = asyncio.create_task(search.run(self._other_laptops, mdns=use_mdns))
        tasks = [choosing, stopping, redialing, searching]
        try:
            while True:
                await asyncio.wait(
                    [choosing, stopping], timeout=1, return_when=asyncio.FIRST_COMPLETED
                )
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

    async def _choose(self, game: str) -> Call:
        """Wait for answers, pick the host to follow, and hang up on the rest."""
        while True:
            first = await self._calls.get()
            if first.fingerprint == self._target.fingerprint or first.info.game != game:
                return first
            calls = [first]
            chosen = None
            try:
                await self._hear_the_others(calls)
                while not self._calls.empty():  # they came while the lost host was being called
                    calls.append(self._calls.get_nowait())
                newest = {call.fingerprint: call for call in calls}
                answers = {fingerprint: call.info for fingerprint, call in newest.items()}
                if fingerprint := self._following.choose(answers):
                    chosen = newest[fingerprint]
                    return chosen
            finally:
                for call in calls:
                    if call is not chosen:
                        call.link.abort()

    async def _hear_the_others(self, calls: list[Call]) -> None:
        """Add the calls that are answered in the next moment, or until the lost host answers.

        If it was this laptop's Wi-Fi that failed, all hosts come back at once, in any order.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(PREFERENCE_SECONDS):
                with suppress(Unreachable):
                    calls.append(await self._target.dial(self._bind))
                while calls[-1].fingerprint != self._target.fingerprint:
                    calls.append(await self._calls.get())

    async def _redial(self) -> None:
        """Keep calling the lost host at its old addresses."""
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
