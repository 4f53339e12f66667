"""The memory of `serve` over 1,000 matches, with three bots and a client that comes and goes."""

import asyncio

from benchmarks.common import Host, headless
from benchmarks.players import Player, decode
from unoflip_protocol.messages.requests import Leave
from unoflip_protocol.wire.framing import HEADER, encode

MATCHES = 1000
MATCHES_A_VISIT = 10
MARKS = (10, 100, 250, 500, 750, 1000)


async def visit(host: Host, last_match: int) -> None:
    """Play until that match begins, and end it by leaving. A table's id counts the matches."""
    done = asyncio.Event()

    def on_frames(player: Player, frames: list[bytes]) -> None:
        for heard in (decode(frame[HEADER:]) for frame in frames):
            if heard.type == "bye":
                player.transport.abort()
                done.set()
            elif heard.type == "table" and heard.table >= last_match:
                player.send(encode(Leave()))
            elif move := heard.move():
                player.send(move)

    await Player.join(host.port, "Visitor", on_frames)
    await asyncio.wait_for(done.wait(), 120)


async def measure(host: Host) -> None:
    for matches in range(MATCHES_A_VISIT, MATCHES + 1, MATCHES_A_VISIT):
        await visit(host, matches)
        if matches in MARKS:
            print(f"after {matches} matches: {host.megabytes():.1f} MB")


if __name__ == "__main__":
    with headless("serve", "--seats", 4, "--bots", 3, "--pace", 0) as running:
        asyncio.run(measure(running))
