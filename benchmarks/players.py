"""The lightest possible clients, so that a benchmark measures the host."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

import msgspec
from msgspec import Struct

from benchmarks.common import LOOPBACK
from unoflip_net.engine.actions import Action
from unoflip_protocol.limits import PING_SECONDS, VERSION
from unoflip_protocol.messages.requests import Hello, Move, Ping
from unoflip_protocol.network.dialing import client_context
from unoflip_protocol.wire.framing import HEADER, encode

PING = encode(Ping())


class Glance(Struct):
    seat: int | None
    turn: int
    actions: list[Action]


class Heard(Struct):
    """As much of a message as it takes to make a move."""

    type: str
    table: int = 0
    prompt: int = 0
    view: Glance | None = None

    def move(self) -> bytes | None:
        view = self.view
        if view and view.actions and view.seat == view.turn:
            return encode(Move(self.table, self.prompt, view.actions[0], id=1))
        return None


decode = msgspec.msgpack.Decoder(Heard).decode


class Player(asyncio.Protocol):
    """Calls `on_frames` with the whole frames that arrived together, pings left out."""

    def __init__(self, on_frames: Callable[["Player", list[bytes]], None]) -> None:
        self.on_frames = on_frames
        self.lost = False
        self._buffer = b""
        self._sent_at = 0.0

    @classmethod
    async def join(
        cls, port: int, name: str, on_frames: Callable[["Player", list[bytes]], None]
    ) -> "Player":
        loop = asyncio.get_running_loop()
        _, player = await loop.create_connection(
            lambda: cls(on_frames), LOOPBACK, port, ssl=client_context()
        )
        player.send(encode(Hello(VERSION, name)))
        loop.call_later(1, player._tick)
        return player

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost = True

    def data_received(self, data: bytes) -> None:
        buffer, frames = self._buffer + data, []
        while len(buffer) >= (end := HEADER + int.from_bytes(buffer[:HEADER], "big")):
            frames.append(buffer[:end])
            buffer = buffer[end:]
        self._buffer = buffer
        if frames := [frame for frame in frames if frame != PING]:
            self.on_frames(self, frames)

    def send(self, data: bytes) -> None:
        self._sent_at = time.monotonic()
        self.transport.write(data)

    def _tick(self) -> None:
        if not self.lost:
            if time.monotonic() - self._sent_at >= PING_SECONDS:
                self.send(PING)
            asyncio.get_running_loop().call_later(1, self._tick)
