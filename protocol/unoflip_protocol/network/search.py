"""Looking for the hosts of one game, at known addresses and over mDNS."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.dialing import Advert, Call, Unreachable, dial

RETRY_SECONDS = 0.5
MAX_CALLS = 64


class Dialer:
    """Calls games in the background, with at most one call under way for each advert.

    `on_call` gets each call that is answered, and must hang up or keep it.
    """

    def __init__(
        self,
        bind: str | None,
        on_call: Callable[[Advert, Call], None],
        on_no_answer: Callable[[Advert], None] = lambda advert: None,
    ) -> None:
        self.under_way: dict[Advert, asyncio.Task[None]] = {}
        self._bind = bind
        self._on_call = on_call
        self._on_no_answer = on_no_answer

    def call(self, advert: Advert) -> None:
        if advert.addresses and advert not in self.under_way:
            task = asyncio.create_task(self._dial(advert))
            self.under_way[advert] = task
            task.add_done_callback(lambda _: self.under_way.pop(advert))

    async def keep_calling(
        self,
        laptops: Callable[[], Iterable[tuple[str, Laptop]]],
        seconds: float,
        after_each_wait: Callable[[], None] = lambda: None,
    ) -> None:
        """Call known laptops every few seconds, until cancelled. Each comes with its game's id."""
        while True:
            for game, laptop in laptops():
                self.call(Advert(game, laptop.fingerprint, tuple(laptop.endpoints)))
            await asyncio.sleep(seconds)
            after_each_wait()

    async def _dial(self, advert: Advert) -> None:
        try:
            call = await dial(advert.addresses, self._bind, advert.game, advert.fingerprint)
        except Unreachable:
            self._on_no_answer(advert)
        else:
            self._on_call(advert, call)


class Search:
    """A search for the hosts of one game.

    `is_wanted` says, of a host's fingerprint, whether to call it. `on_call` gets each call that
    is answered, again and again, and must hang up or keep it.
    """

    def __init__(
        self,
        game: str,
        bind: str | None,
        is_wanted: Callable[[str], bool],
        on_call: Callable[[Call], None],
    ) -> None:
        self._game = game
        self._bind = bind
        self._is_wanted = is_wanted
        self._on_call = on_call
        self._dialer = Dialer(bind, lambda advert, call: self._on_call(call))

    async def run(self, laptops: Callable[[], Iterable[Laptop]], *, mdns: bool) -> None:
        """Call these laptops, and with `mdns` any host that advertises, until cancelled."""

        def wanted_laptops() -> list[tuple[str, Laptop]]:
            return [(self._game, each) for each in laptops() if self._is_wanted(each.fingerprint)]

        browsing = [asyncio.create_task(self._browse())] if mdns else []
        try:
            await self._dialer.keep_calling(wanted_laptops, RETRY_SECONDS)
        finally:
            for task in (*browsing, *self._dialer.under_way.values()):
                task.cancel()

    async def _browse(self) -> None:
        # zeroconf is slow to import, and most searches are over after this wait.
        await asyncio.sleep(2 * RETRY_SECONDS)
        from unoflip_protocol.network.discovery import POLL_SECONDS, NoDiscovery, browse

        while True:
            with suppress(NoDiscovery):
                await browse(self._bind, self._heard)
            await asyncio.sleep(POLL_SECONDS)

    def _heard(self, advert: Advert) -> None:
        can_call_more = len(self._dialer.under_way) < MAX_CALLS
        if advert.game == self._game and can_call_more and self._is_wanted(advert.fingerprint):
            self._dialer.call(advert)
