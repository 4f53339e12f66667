"""Advertising a game over mDNS, and browsing for games. zeroconf is slow to import."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from ipaddress import IPv4Address

from zeroconf import (  # type: ignore[attr-defined]  # its `__all__` leaves DNSIncoming out
    DNSIncoming,
    DNSQuestionType,
    Error,
    IPVersion,
    ServiceStateChange,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from unoflip_net.errors import UnoflipError
from unoflip_protocol.limits import MAX_ADDRESSES, VERSION
from unoflip_protocol.network.dialing import Advert
from unoflip_protocol.network.inquiry import SERVICE, Inquiry
from unoflip_protocol.network.interfaces import attachments

POLL_SECONDS = 2
RESOLVE_MILLISECONDS = 1500
INQUIRY_POLL_SECONDS = 0.01
MAX_ADVERTS = 64
WAKE_SECONDS = 3  # a poll that is this late means that the machine slept
RENEW_SECONDS = 60  # sockets are reopened this often, as multicast can stop without a sign

log = logging.getLogger(__name__)
logging.getLogger("zeroconf").propagate = False  # it logs tracebacks when Wi-Fi drops


class NoDiscovery(UnoflipError):
    def __init__(self) -> None:
        super().__init__(
            "Can't look for games on this network.",
            advice="Join by the address on the host's screen, or run `unoflip doctor`.",
        )


class _Network:
    """This machine's addresses as they were when the mDNS sockets were opened."""

    def __init__(self, bind: str | None) -> None:
        self._bind = bind
        self._attachments = attachments(bind)
        # The wall clock is the only one that runs during sleep on every system.
        self._opened_at = self._checked_at = time.time()
        self.addresses = [address for address, _ in self._attachments]

    def is_current(self) -> bool:
        """Whether the sockets can be kept, or must be reopened. Ask after each poll."""
        now = time.time()
        since_last_check = now - self._checked_at
        self._checked_at = now
        stayed_awake = 0 <= since_last_check < POLL_SECONDS + WAKE_SECONDS
        is_recent = now - self._opened_at < RENEW_SECONDS
        return stayed_awake and is_recent and attachments(self._bind) == self._attachments


@asynccontextmanager
async def _mdns(addresses: list[str]) -> AsyncIterator[AsyncZeroconf]:
    try:
        mdns = AsyncZeroconf(interfaces=addresses, ip_version=IPVersion.V4Only)
        async with mdns:
            # If its start were cancelled halfway, its sockets would never be closed.
            await asyncio.shield(mdns.zeroconf.async_wait_for_start())
            yield mdns
    except (OSError, RuntimeError, Error) as error:
        raise NoDiscovery from error


async def advertise(game: str, title: str, fingerprint: str, port: int, bind: str | None) -> None:
    """Advertise until cancelled, through failures, sleep and changes of network."""
    # These never change, because browsers miss quick changes. Live state comes from a probe.
    properties = {"v": str(VERSION), "id": game, "fp": fingerprint, "title": title}
    warned = False
    while True:
        network = _Network(bind)
        name = f"unoflip-{secrets.token_hex(6)}"
        service = AsyncServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=port,
            properties=properties,
            server=f"{name}.local.",
            parsed_addresses=network.addresses,
        )
        try:
            async with _mdns(network.addresses) as mdns:
                announcing = await mdns.async_register_service(service, cooperating_responders=True)
                await announcing
                while network.is_current():  # noqa: ASYNC110 - nothing signals it
                    await asyncio.sleep(POLL_SECONDS)
        except NoDiscovery as error:
            if not warned:
                log.warning(
                    "Can't advertise (%s), so players must join by address", error.__cause__
                )
            warned = True
            await asyncio.sleep(POLL_SECONDS)


async def browse(
    bind: str | None, on_advert: Callable[[Advert], None], inquiry: Inquiry | None = None
) -> None:
    """Report every advert, again every few seconds, until cancelled. Raises NoDiscovery.

    Those that have answered an earlier `inquiry` are reported at once.
    """
    while True:
        network = _Network(bind)
        async with _mdns(network.addresses) as mdns:
            learning = asyncio.create_task(_learn_answers(mdns, inquiry))
            try:
                while network.is_current():
                    await _browse_briefly(mdns, network.addresses[0], on_advert)
            finally:
                learning.cancel()


async def _learn_answers(mdns: AsyncZeroconf, inquiry: Inquiry | None) -> None:
    """Pass an inquiry's answers to zeroconf, as if it had heard them, until all are due."""
    if inquiry is None:
        return
    with closing(inquiry):
        while True:
            for message in map(DNSIncoming, inquiry.take_answers()):
                if message.valid and message.is_response():
                    inquiry.was_answered = True
                    mdns.zeroconf.record_manager.async_updates_from_response(message)
            if time.monotonic() >= inquiry.answers_due_at:
                return
            await asyncio.sleep(INQUIRY_POLL_SECONDS)


async def _browse_briefly(
    mdns: AsyncZeroconf, own_address: str, on_advert: Callable[[Advert], None]
) -> None:
    """Browse for one poll. zeroconf's browser soon stops asking, so each poll gets a new one."""
    lookups: dict[str, asyncio.Task[None]] = {}

    def on_change(name: str, state_change: ServiceStateChange, **_: object) -> None:
        wanted = state_change is not ServiceStateChange.Removed and name not in lookups
        if wanted and len(lookups) < MAX_ADVERTS:
            lookups[name] = asyncio.create_task(_resolve(mdns, name, own_address, on_advert))

    browser = AsyncServiceBrowser(
        mdns.zeroconf, SERVICE, handlers=[on_change], question_type=DNSQuestionType.QM
    )
    try:
        await asyncio.sleep(POLL_SECONDS)
    finally:
        for lookup in lookups.values():
            lookup.cancel()
        await browser.async_cancel()


async def _resolve(
    mdns: AsyncZeroconf, name: str, own_address: str, on_advert: Callable[[Advert], None]
) -> None:
    try:
        service = AsyncServiceInfo(SERVICE, name)
        await service.async_request(mdns.zeroconf, RESOLVE_MILLISECONDS, DNSQuestionType.QM)
    except Error:
        return  # somebody else's malformed name
    properties = service.decoded_properties
    game = properties.get("id")
    fingerprint = properties.get("fp")
    port = service.port
    hosts = nearest(service.parsed_addresses(IPVersion.V4Only), own_address)
    if game and fingerprint and port and hosts:
        on_advert(Advert(game, fingerprint, tuple((host, port) for host in hosts)))


def nearest(addresses: list[str], own_address: str) -> list[str]:
    """The addresses that share the longest prefix with our own, nearest first.

    An advert lists them in any order, and a host of the first release lists all that it has.
    """
    ours = int(IPv4Address(own_address))
    return sorted(addresses, key=lambda other: int(IPv4Address(other)) ^ ours)[:MAX_ADDRESSES]
