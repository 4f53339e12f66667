"""Moves bytes between sockets and a room, runs its timer, and saves before it tells."""

import asyncio
import logging
import socket
import ssl
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from unoflip_host.model.peers import Peer
from unoflip_host.rooms.dispatch import Dispatcher
from unoflip_host.storage.store import Store
from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.messages.requests import ClientMessage, Message
from unoflip_protocol.messages.updates import Bye
from unoflip_protocol.wire.framing import encode, request_reader
from unoflip_protocol.wire.link import Link

# A gap this long between two inputs means that the machine slept, and its clients have given it up.
SLEEP_SECONDS = limits.SILENCE_SECONDS
ACCEPT_RETRY_SECONDS = 0.05

log = logging.getLogger(__name__)


class Server:
    def __init__(
        self,
        dispatcher: Dispatcher,
        store: Store,
        tls: ssl.SSLContext,
        report: Callable[[dict[str, Any]], None],
    ) -> None:
        self._dispatcher = dispatcher
        self._room = dispatcher.room
        self._store = store
        self._tls = tls
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._links: dict[Peer, Link[ClientMessage]] = {}
        self._connections: set[asyncio.Task[None]] = set()
        self._per_address: Counter[str] = Counter()
        self._timer: asyncio.Handle | None = None
        self._timer_at = 0.0
        # What the two system clocks said at the latest input.
        self._last_monotonic = time.monotonic()
        self._last_wall = time.time()
        self._done: asyncio.Future[None] = self._loop.create_future()

    async def serve(self, listener: socket.socket) -> None:
        """Serve until the room closes. Raises UnoflipError if the game can't be saved."""
        accepting = asyncio.create_task(self._accept(listener))
        try:
            self._run(self._dispatcher.tick)
            await self._done
        finally:
            if self._timer:
                self._timer.cancel()
            accepting.cancel()
            await asyncio.wait([accepting])
            listener.close()
            await self._hang_up()

    def stop(self) -> None:
        self._run(lambda _: self._room.stop())

    def run(self, work: Callable[[], None]) -> None:
        """Do something to the room that no connection asked for."""
        self._run(partial(self._dispatcher.run, work))

    async def _hang_up(self) -> None:
        """Say goodbye on every connection, and give the messages a moment to get out."""
        bye = self._room.farewell or Bye("suspended", "The host has failed; the game is saved.")
        for peer, link in self._links.items():
            if not peer.dismissed:
                link.send(bye)
            link.close(limits.CLOSE_SECONDS)
        if closing := [link.closed for link in self._links.values()]:
            await asyncio.wait(closing, timeout=limits.CLOSE_SECONDS)
        for connection in self._connections:
            connection.cancel()
        if self._connections:
            await asyncio.wait(self._connections)

    async def _accept(self, listener: socket.socket) -> None:
        """Accept each connection here, so that it is counted before TLS costs anything."""
        while True:
            try:
                sock, (address, _) = await self._loop.sock_accept(listener)
            except OSError:  # out of descriptors, or the caller gave up
                await asyncio.sleep(ACCEPT_RETRY_SECONDS)
                continue
            if (
                len(self._connections) >= limits.MAX_CONNECTIONS
                or self._per_address[address] >= limits.MAX_CONNECTIONS_PER_ADDRESS
            ):
                sock.close()
            else:
                self._per_address[address] += 1
                connection = asyncio.create_task(self._keep_connection(sock, address))
                self._connections.add(connection)
                connection.add_done_callback(partial(self._forget_connection, address))
            await asyncio.sleep(0)  # a crowd at the door must not stop the tables

    def _forget_connection(self, address: str, connection: asyncio.Task[None]) -> None:
        self._connections.remove(connection)
        self._per_address[address] -= 1
        if not self._per_address[address]:
            del self._per_address[address]

    async def _keep_connection(self, sock: socket.socket, address: str) -> None:
        """See one connection through, from its TLS handshake until it closes."""
        peer = Peer(address)

        def on_message(message: ClientMessage) -> None:
            # The link is noted here, as a message can come before the handshake's await returns.
            self._links[peer] = link
            self._run(partial(self._dispatcher.receive, peer, message))

        link = Link(request_reader(), on_message)
        deadline = self._loop.time() + limits.HANDSHAKE_SECONDS
        try:
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            peer.local = address.startswith("127.") or address == sock.getsockname()[0]
            await self._loop.connect_accepted_socket(
                lambda: link,
                sock,
                ssl=self._tls,
                ssl_handshake_timeout=limits.HANDSHAKE_SECONDS,
                ssl_shutdown_timeout=limits.CLOSE_SECONDS,
            )
        except OSError:
            sock.close()
            return
        try:
            await asyncio.wait([link.closed], timeout=deadline - self._loop.time())
            if peer.member is None and not link.closing:  # it has not joined in time
                link.abort()
            problem = await asyncio.shield(link.closed)
            if problem and peer.member:
                log.info("%s was dropped: %s", self._room.members[peer.member].called, problem)
        finally:
            link.abort()
            self._links.pop(peer, None)
            self._run(partial(self._dispatcher.disconnect, peer))

    def _run(self, work: Callable[[float], None]) -> None:
        """Give the room one input, and carry out what comes of it."""
        if self._done.done():
            return
        try:
            work(self._now())
            self._deliver()
        except Exception as error:
            # What is in memory can't be trusted now, and what is on disk can be resumed.
            self._room.farewell = None
            if isinstance(error, UnoflipError):
                error = UnoflipError(str(error), advice="Then continue with --resume.")
            self._done.set_exception(error)
            return
        if self._room.farewell:
            self._done.set_result(None)
        else:
            self._set_timer()

    def _now(self) -> float:
        """The room's time, which leaves out any time that this machine was asleep."""
        monotonic = time.monotonic()
        wall = time.time()
        elapsed = monotonic - self._last_monotonic
        # Only some systems' monotonic clocks run during sleep, so the wall clock is asked too.
        has_slept = max(elapsed, wall - self._last_wall) >= SLEEP_SECONDS
        self._last_monotonic = monotonic
        self._last_wall = wall
        before = self._room.clock.real
        if not has_slept:
            return before + elapsed
        log.info("This machine slept, so everybody must connect again")
        for link in self._links.values():
            link.abort()
        self._dispatcher.wake(self._links, before)
        return before

    def _deliver(self) -> None:
        """Empty the room's outbox: save first, then send, then report."""
        batch = self._room.outbox.take()
        self._store.save(batch.writes)
        by_peer: dict[Peer, list[Message]] = {}
        for peer, message in batch.messages:
            by_peer.setdefault(peer, []).append(message)
        frames: dict[int, bytes] = {}  # by the id of the message, since one may go to many
        # Encoding goes peer by peer, so that the first can read while the rest are being made.
        for peer, messages in by_peer.items():
            link = self._links.get(peer)
            if link is None:
                continue
            if peer.dismissed:  # the Bye goes after the reply to the request that caused it
                messages.sort(key=lambda message: isinstance(message, Bye))
            data = b""
            for message in messages:
                if id(message) not in frames:
                    frames[id(message)] = encode(message)
                data += frames[id(message)]
            link.write(data)
            # Once the room has closed, `_hang_up` closes every link instead.
            if peer.dismissed and not self._room.farewell:
                link.close()
        for report in batch.reports:
            self._report(report)

    def _set_timer(self) -> None:
        """See that the room is ticked at its deadline. A timer that is early does no harm."""
        deadline = self._dispatcher.deadline
        if self._timer:
            if self._timer_at <= deadline:
                return
            self._timer.cancel()
        delay = deadline - self._room.clock.real
        self._timer_at = deadline
        self._timer = self._loop.call_later(max(delay, 0), self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self._run(self._dispatcher.tick)
