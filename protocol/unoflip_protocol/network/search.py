"""Looking for the hosts of one game, at known addresses and over mDNS."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.dialing import Address, Advert, Call, Unreachable, dial

RETRY_SECONDS = 0.5
MAX_CALLS = 64


class Search:
    """`on_call` gets each call that is answered, again and again, and must hang up or keep it."""

    def __init__(
        self,
        game: str,
        bind: str | None,
        is_wanted: Callable[[str], bool],
        on_call: Callable[[Call], None],
    ) -> None:
        self._game, self._bind, self._is_wanted, self._on_call = game, bind, is_wanted, on_call
        self._calls: dict[tuple[object, ...], asyncio.Task[None]] = {}

    async def run(self, laptops: Callable[[], Iterable[Laptop]], *, mdns: bool) -> None:
        """Until cancelled."""
        browsing = [asyncio.create_task(self._browse())] if mdns else []
        try:
            while True:
                for laptop in laptops():
                    self._call(laptop.fingerprint, laptop.endpoints)
                await asyncio.sleep(RETRY_SECONDS)
        finally:
            for task in (*browsing, *self._calls.values()):
                task.cancel()

    async def _browse(self) -> None:
        await asyncio.sleep(2 * RETRY_SECONDS)  # most searches are over by then
        from unoflip_protocol.network.discovery import POLL_SECONDS, NoDiscovery, browse

        while True:
            with suppress(NoDiscovery):
                await browse(self._bind, self._heard)
            await asyncio.sleep(POLL_SECONDS)

    def _heard(self, advert: Advert) -> None:
        if advert.game == self._game and len(self._calls) < MAX_CALLS:
            self._call(advert.fingerprint, advert.addresses)

    def _call(self, fingerprint: str, addresses: Sequence[Address]) -> None:
        async def call() -> None:
            with suppress(Unreachable):
                self._on_call(await dial(addresses, self._bind, self._game, fingerprint))

        key = (fingerprint, *addresses)
        if addresses and key not in self._calls and self._is_wanted(fingerprint):
            self._calls[key] = asyncio.create_task(call())
            self._calls[key].add_done_callback(lambda _: self._calls.pop(key))
