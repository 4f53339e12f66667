"""Listening for browsers, and holding each connection to its limits."""

import asyncio
import logging
import socket
from contextlib import suppress
from functools import partial
from typing import Any, cast

import msgspec
from websockets import CloseCode, ConnectionClosed
from websockets.asyncio.server import ServerConnection, broadcast, serve

from unoflip_client.gateway import limits
from unoflip_client.gateway.connections import Connections
from unoflip_client.gateway.web.guests import Guests
from unoflip_client.gateway.web.messages import End, Enter, FromPage, Game, Ping, ToPage
from unoflip_client.gateway.web.site import Site
from unoflip_protocol.messages.guests import GatewayOrders
from unoflip_protocol.wire.allowance import Allowance

_decode = msgspec.json.Decoder(FromPage).decode
# Phones hang up in every way, and a browser may try HTTPS first. None of that is worth a line.
_quiet_log = logging.Logger("websockets", logging.CRITICAL)

log = logging.getLogger(__name__)


async def serve_web(orders: GatewayOrders, ending: asyncio.Event) -> None:
    guests = Guests(orders)
    connections = Connections[_Connection](limits.WEB_CONNECTION_RATE)
    server = await serve(
        partial(_converse, orders.game, guests),
        sock=socket.socket(fileno=orders.listener),
        create_connection=cast(Any, partial(_Connection, connections)),
        process_request=Site().answer,
        server_header=None,
        compression=None,
        open_timeout=limits.OPENING_SECONDS,
        close_timeout=limits.FAREWELL_SECONDS,
        ping_interval=limits.PROBE_SECONDS,
        ping_timeout=limits.PROBE_SECONDS * limits.MISSED_PROBES,
        max_size=limits.MAX_MESSAGE_BYTES,
        write_limit=limits.MAX_UNSENT_BYTES,
        logger=_quiet_log,
    )
    await ending.wait()
    await guests.see_off()
    server.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(server.wait_closed(), limits.FAREWELL_SECONDS)


class _Connection(ServerConnection):
    """A connection that is counted, and held to its limits, from its first byte."""

    def __init__(self, others: "Connections[_Connection]", *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.address = ""
        self._connections = others
        self._allowance = Allowance(limits.PAGE_WIRE_RATE)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if peer := transport.get_extra_info("peername"):  # None if it has hung up already
            self.address = peer[0]
        if not self._connections.admit(self, self.address):
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.remove(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._allowance.spend(self.loop.time(), len(data)):
            super().data_received(data)
        else:
            self.transport.abort()

    def pause_writing(self) -> None:
        """Drop a guest who reads too slowly, rather than keep their frames in memory."""
        super().pause_writing()
        self.transport.abort()


class _Page:
    """A page's socket, as its stay uses it."""

    def __init__(self, connection: _Connection) -> None:
        self.address = connection.address
        self._connection = connection

    def send(self, message: ToPage) -> None:
        broadcast([self._connection], msgspec.json.encode(message).decode())  # it never waits

    def end(self, last: End) -> None:
        self.send(last)
        self._connection.loop.call_later(limits.FAREWELL_SECONDS, self._connection.transport.abort)


async def _converse(game: str, guests: Guests, connection: ServerConnection) -> None:
    """Serve one page, until its socket ends or it breaks a rule."""
    page = _Page(cast(_Connection, connection))
    page.send(Game(game))
    try:
        enter = _decode(await asyncio.wait_for(connection.recv(), limits.OPENING_SECONDS))
        if isinstance(enter, Enter):
            await _pass_on_input(connection, page, guests, enter)
    except ConnectionClosed:
        return
    except (TimeoutError, msgspec.DecodeError, RecursionError):
        pass
    except Exception:
        log.exception("A guest's page failed")
    await connection.close(CloseCode.POLICY_VIOLATION)


async def _pass_on_input(
    connection: ServerConnection, page: _Page, guests: Guests, enter: Enter
) -> None:
    """Hand the page's messages to its stay, until they come too fast."""
    allowance = Allowance(limits.INPUT_RATE)
    stay = guests.enter(page, enter)
    try:
        while allowance.spend(connection.loop.time()):
            message = _decode(await connection.recv())
            if isinstance(message, Ping):
                page.send(message)
            else:
                stay.handle(page, message)
            await asyncio.sleep(0)  # a guest whose messages are queued must let the others in
    finally:
        stay.detach(page)
