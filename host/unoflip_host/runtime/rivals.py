"""Looking for other hosts of this game, while any laptop that could be one is away."""

import asyncio
from functools import partial

from unoflip_host.rooms.moving.succession import Succession
from unoflip_host.runtime.server import Server
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.dialing import Call
from unoflip_protocol.network.search import RETRY_SECONDS, Search


async def watch_for_rivals(
    succession: Succession, server: Server, game_id: str, bind: str | None, own_fingerprint: str
) -> None:
    """Tell `succession` of every other host of this game that answers, until cancelled."""

    def is_another_host(fingerprint: str) -> bool:
        return fingerprint != own_fingerprint

    def on_call(call: Call) -> None:
        call.link.abort()
        address, port = call.address
        laptop = Laptop(call.fingerprint, (address,), port)
        server.run(partial(succession.sighted, laptop, call.info))

    while True:
        await asyncio.sleep(RETRY_SECONDS)
        if succession.sought:
            search = Search(game_id, bind, is_another_host, on_call)
            searching = asyncio.create_task(search.run(lambda: succession.sought, mdns=True))
            try:
                while succession.sought:  # noqa: ASYNC110 - a room has no event to wait for
                    await asyncio.sleep(RETRY_SECONDS)
            finally:
                searching.cancel()
                await asyncio.wait([searching])
