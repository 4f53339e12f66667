"""One connection, from either end: frames, heartbeats and a capped send buffer."""

import asyncio
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Message, Ping
from unoflip_protocol.messages.updates import Bye
from unoflip_protocol.wire.framing import FrameReader, ProtocolError, encode

M = TypeVar("M")
_PING = encode(Ping())


class Link(asyncio.Protocol, Generic[M]):
    """One end of a connection. It never waits for the other end.

    `on_message` gets each message that arrives, and may raise ProtocolError to drop the connection.
    """

    def __init__(self, reader: FrameReader[M], on_message: Callable[[M], None]) -> None:
        self.on_message = on_message
        # Its result says what went wrong, if this end gave up on the other.
        self.closed: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self.closing = False
        self.broke_protocol = False
        self._reader = reader
        self._problem: str | None = None
        # These count ticks, not clock time, so that a stall here isn't taken for silence there.
        self._seconds_unheard = 0
        self._seconds_unsent = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = asyncio.get_running_loop().call_later(1, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closing = True
        self._timer.cancel()
        if not self.closed.done():
            self.closed.set_result(self._problem)

    def data_received(self, data: bytes) -> None:
        if self.closing:
            return
        try:
            for message in self._reader.feed(data):
                self._seconds_unheard = 0
                self.on_message(message)
                if self.closing:
                    return
        except ProtocolError as error:
            self._problem = str(error)
            self.broke_protocol = True
            self.send(Bye("protocol", f"The connection was closed ({error})."))
            self.close()

    @property
    def seconds_unheard(self) -> int:
        return self._seconds_unheard

    def extra(self, name: str) -> Any:
        """A fact about the transport, such as "peername" or "ssl_object"."""
        return self._transport.get_extra_info(name)

    def send(self, message: Message) -> None:
        self.write(encode(message))

    def write(self, frames: bytes) -> None:
        if self.closing or self._transport.is_closing():
            return
        self._seconds_unsent = 0
        self._transport.write(frames)
        if self._transport.get_write_buffer_size() > limits.MAX_SEND_BUFFER:
            self.abort("it stopped reading")

    def close(self, linger: float = limits.LINGER_SECONDS) -> None:
        """Give the other end time to read the Bye and hang up first.

        Closing while its messages are on their way resets the connection, which can lose the Bye.
        """
        if not self.closing:
            self.closing = True
            asyncio.get_running_loop().call_later(linger, self._hang_up)

    def abort(self, problem: str | None = None) -> None:
        """Drop the connection at once. The first problem given becomes the result of `closed`."""
        self.closing = True
        self._problem = self._problem or problem
        self._transport.abort()

    def _hang_up(self) -> None:
        if not self.closed.done():
            self._transport.close()

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(1, self._tick)
        self._seconds_unheard += 1
        self._seconds_unsent += 1
        if self._seconds_unheard >= limits.SILENCE_SECONDS:
            self.abort("it fell silent")
        elif self._seconds_unsent >= limits.PING_SECONDS:
            self.write(_PING)
