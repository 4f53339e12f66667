"""This laptop as a successor: it offers to take over as the host, and does so when asked."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from unoflip_client.connection.launcher import launch_successor
from unoflip_client.connection.seat import Seat
from unoflip_client.connection.target import Target
from unoflip_client.model.news import News
from unoflip_client.model.plan import FIREWALL, LOOPBACK
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import private_folder
from unoflip_protocol.limits import DEFAULT_PORT
from unoflip_protocol.messages.requests import CanHost, Request, TookOver
from unoflip_protocol.messages.succession import fingerprint_of
from unoflip_protocol.messages.updates import Handover, HostMessage, Said, Welcome
from unoflip_protocol.network.certificate import CERTIFICATE_FILE, server_context
from unoflip_protocol.network.interfaces import free_port
from unoflip_protocol.wire.link import Link


class Successor:
    def __init__(
        self, seat: Seat, tell: Callable[[News], None], send: Callable[[Request], object]
    ) -> None:
        self.fingerprint: str | None = None  # of the certificate that this laptop has offered
        self._seat = seat
        self._tell = tell
        self._send = send
        self._tasks: set[asyncio.Task[None]] = set()

    def offer_to_host(
        self, link: Link[HostMessage], host: str, welcome: Welcome, home: Path, bind: str | None
    ) -> None:
        """Tell the host with the fingerprint `host` that this laptop could take over, if it can."""
        beside_host = link.extra("sockname")[0] == link.extra("peername")[0]

        async def prepare_and_send() -> None:
            offer = await asyncio.to_thread(
                _make_offer, home, bind, host, welcome, beside_host=beside_host
            )
            if offer:
                self.fingerprint = fingerprint_of(offer.certificate)
                link.send(offer)

        self._in_background(prepare_and_send())

    def accept(self, handover: Handover, bind: str | None) -> None:
        """Start the game that was handed over, and tell the old host whether that worked."""

        async def start_and_report() -> None:
            try:
                target = await self.start_host(handover.game, bind)
            except UnoflipError as error:
                self._tell(Said(None, str(error), prominent=True))
                self._send(TookOver())
            else:
                _, port = target.addresses[0]
                self._send(TookOver(port))

        self._in_background(start_and_report())

    async def start_host(self, copy: bytes, bind: str | None) -> Target:
        """Start a host on this laptop from a copy of the game. Raises UnoflipError."""
        if bind != LOOPBACK:
            self._tell(Said(None, FIREWALL))
        return await launch_successor(self._seat.game, copy, self._seat.copies.given_up, bind)

    def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _make_offer(
    home: Path, bind: str | None, host: str, welcome: Welcome, *, beside_host: bool
) -> CanHost | None:
    """The certificate and port that this laptop would host with, or None if it can't host.

    It may have to make the certificate, so it is too slow for the event loop.
    """
    from unoflip_protocol.network.proofs import prove  # cryptography is slow to import

    try:
        path = private_folder(home) / CERTIFICATE_FILE
        if not os.access(home, os.W_OK):
            return None  # a host must save its game
        server_context(path)  # this makes the certificate if there is none
        certificate, signature = prove(path.read_bytes(), welcome.game, host, welcome.member)
        return CanHost(certificate, signature, _port_to_offer(bind, beside_host=beside_host))
    except (UnoflipError, OSError, ValueError):
        return None


def _port_to_offer(bind: str | None, *, beside_host: bool) -> int:
    # On the host's own laptop, every client would otherwise offer the same port.
    if not beside_host:
        with suppress(OSError):
            return free_port(bind, DEFAULT_PORT)
    return free_port(bind, 0)
