"""Looking for other hosts of this game, while any laptop that could be one is away."""

import asyncio
from functools import partial

from unoflip_host.rooms.single_table import SingleTable
from unoflip_host.runtime.server import Server
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.dialing import Call
from unoflip_protocol.network.search import RETRY_SECONDS, Search


async def watch_for_rivals(room: SingleTable, server: Server, fingerprint: str) -> None:
    succession = room.succession

    def on_call(call: Call) -> None:
        call.link.abort()
        laptop = Laptop(call.fingerprint, (call.address[0],), call.address[1])
        server.run(partial(succession.sighted, laptop, call.info))

    while True:
        await asyncio.sleep(RETRY_SECONDS)
        if succession.sought:
            search = Search(room.saved.game, room.config.bind, fingerprint.__ne__, on_call)
            searching = asyncio.create_task(search.run(lambda: succession.sought, mdns=True))
            try:
                while succession.sought:  # noqa: ASYNC110 - a room signals nothing
                    await asyncio.sleep(RETRY_SECONDS)
            finally:
                searching.cancel()
                await asyncio.wait([searching])
