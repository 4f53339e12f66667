"""Advertising a game over mDNS, and browsing for games. zeroconf is slow to import."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import IPv4Address

from zeroconf import DNSQuestionType, Error, IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from unoflip_net.errors import UnoflipError
from unoflip_protocol.limits import MAX_ADDRESSES, VERSION
from unoflip_protocol.network.dialing import Advert
from unoflip_protocol.network.interfaces import attachments

SERVICE = "_unoflip._tcp.local."
POLL_SECONDS = 2
RESOLVE_MILLISECONDS = 1500
MAX_ADVERTS = 64
WAKE_SECONDS = 3  # a poll that is this late means that the machine slept
RENEW_SECONDS = 60  # for a loss of the multicast group that leaves no sign

log = logging.getLogger(__name__)
logging.getLogger("zeroconf").propagate = False  # it logs tracebacks when Wi-Fi drops


class NoDiscovery(UnoflipError):
    def __init__(self) -> None:
        super().__init__(
            "Can't look for games on this network: join by the address on the host's screen,"
            " or run `unoflip doctor`."
        )


class _Network:
    """This machine's place on it just now. mDNS sockets last no longer than that."""

    def __init__(self, bind: str | None) -> None:
        self._bind, self._attachments = bind, attachments(bind)
        self._since = self._seen = time.time()  # the only clock that runs in sleep everywhere
        self.addresses = [address for address, _ in self._attachments]

    def lasts(self) -> bool:
        """To be asked after each poll."""
        before, self._seen = self._seen, time.time()
        awake = 0 <= self._seen - before < POLL_SECONDS + WAKE_SECONDS
        fresh = self._seen - self._since < RENEW_SECONDS
        return awake and fresh and attachments(self._bind) == self._attachments


@asynccontextmanager
async def _mdns(addresses: list[str]) -> AsyncIterator[AsyncZeroconf]:
    try:
        mdns = AsyncZeroconf(interfaces=addresses, ip_version=IPVersion.V4Only)
        async with mdns:
            await mdns.zeroconf.async_wait_for_start()
            yield mdns
    except (OSError, RuntimeError, Error) as error:
        raise NoDiscovery from error


async def advertise(game: str, title: str, fingerprint: str, port: int, bind: str | None) -> None:
    """Advertise until cancelled, through failures, sleep and changes of network."""
    # Static, because browsers miss quick changes. Live state comes from a probe.
    text = {"v": str(VERSION), "id": game, "fp": fingerprint, "title": title}
    warned = False
    while True:
        network = _Network(bind)
        name = f"unoflip-{secrets.token_hex(6)}"
        service = AsyncServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=port,
            properties=text,
            server=f"{name}.local.",
            parsed_addresses=network.addresses,
        )
        try:
            async with _mdns(network.addresses) as mdns:
                await (await mdns.async_register_service(service, cooperating_responders=True))
                while network.lasts():  # noqa: ASYNC110 - nothing signals it
                    await asyncio.sleep(POLL_SECONDS)
        except NoDiscovery as error:
            if not warned:
                log.warning(
                    "Can't advertise (%s), so players must join by address", error.__cause__
                )
            warned = True
            await asyncio.sleep(POLL_SECONDS)


async def browse(bind: str | None, on_advert: Callable[[Advert], None]) -> None:
    """Report every advert, again every few seconds, until cancelled. Raises NoDiscovery."""
    while True:
        network = _Network(bind)
        async with _mdns(network.addresses) as mdns:
            while network.lasts():
                await _browse_briefly(mdns, network.addresses[0], on_advert)


async def _browse_briefly(
    mdns: AsyncZeroconf, own: str, on_advert: Callable[[Advert], None]
) -> None:
    """A browser soon stops asking, so each one lives only for a moment."""
    lookups: dict[str, asyncio.Task[None]] = {}

    def on_change(name: str, state_change: ServiceStateChange, **_: object) -> None:
        wanted = state_change is not ServiceStateChange.Removed and name not in lookups
        if wanted and len(lookups) < MAX_ADVERTS:
            lookups[name] = asyncio.create_task(_resolve(mdns, name, own, on_advert))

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
    mdns: AsyncZeroconf, name: str, own: str, on_advert: Callable[[Advert], None]
) -> None:
    try:
        service = AsyncServiceInfo(SERVICE, name)
        await service.async_request(mdns.zeroconf, RESOLVE_MILLISECONDS, DNSQuestionType.QM)
    except Error:
        return  # somebody else's malformed name
    text = service.decoded_properties
    game, fingerprint, port = text.get("id"), text.get("fp"), service.port
    hosts = nearest(service.parsed_addresses(IPVersion.V4Only), own)
    if game and fingerprint and port and hosts:
        on_advert(Advert(game, fingerprint, tuple((host, port) for host in hosts)))


def nearest(addresses: list[str], own: str) -> list[str]:
    """Those most like our own. They come in any order, and the first hosts send all they have."""
    ours = int(IPv4Address(own))
    return sorted(addresses, key=lambda other: int(IPv4Address(other)) ^ ours)[:MAX_ADDRESSES]
