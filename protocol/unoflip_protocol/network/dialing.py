"""Reaching a host over TLS, and learning which game it runs."""

import asyncio
import errno
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Message, Ping, Probe
from unoflip_protocol.messages.succession import Lineage, fingerprint_of
from unoflip_protocol.messages.updates import HostMessage, Info
from unoflip_protocol.network.systems import system, system_advice
from unoflip_protocol.wire.framing import update_reader
from unoflip_protocol.wire.link import Link
from unoflip_protocol.wire.vetting import vet

Address = tuple[str, int]


class Unreachable(UnoflipError):
    pass


class WrongCertificate(Unreachable):
    def __init__(self) -> None:
        super().__init__(
            "This game's host has a different certificate now, so your seat was not handed to it:"
            " ask its owner to resume the game with the original host.pem, or for a code (--code)."
        )


class UnknownName(Unreachable):
    def __init__(self, name: str) -> None:
        super().__init__(f"No machine is called {name}: type the address on the host's screen.")


class NotIPv4(Unreachable):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} is on IPv6, and the game uses IPv4: type the address on the host's screen,"
            " such as 192.168.1.20."
        )


@dataclass(frozen=True)
class Advert:
    """Only a claim: the game may be long gone."""

    game: str
    fingerprint: str
    addresses: tuple[Address, ...]


@dataclass
class Call:
    """An open connection on which nothing secret has been said."""

    link: Link[HostMessage]
    address: Address
    fingerprint: str
    info: Info

    @property
    def hosts(self) -> Lineage:
        return (*self.info.former_hosts, self.fingerprint)


@cache
def client_context() -> ssl.SSLContext:
    # Hosts sign their own certificates, so fingerprints are pinned instead.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


async def ask(link: Link[HostMessage], message: Message) -> HostMessage | None:
    """The answer to a message, or None if the connection ends first."""
    answer: asyncio.Future[HostMessage] = asyncio.get_running_loop().create_future()

    def on_message(received: HostMessage) -> None:
        if not isinstance(received, Ping) and not answer.done():
            vet(received)
            answer.set_result(received)

    link.on_message = on_message
    link.send(message)
    await asyncio.wait((answer, link.closed), return_when=asyncio.FIRST_COMPLETED)
    return answer.result() if answer.done() else None


async def dial(
    addresses: Sequence[Address],
    bind: str | None = None,
    game: str | None = None,
    fingerprint: str | None = None,
) -> Call:
    """Race the addresses, and keep the first that has the right game and certificate."""
    attempts = [
        asyncio.create_task(_dial(address, bind, game, fingerprint)) for address in addresses
    ]
    winner, failures = None, []
    try:
        for attempt in asyncio.as_completed(attempts):
            try:
                return (winner := await attempt)
            except Unreachable as failure:
                failures.append(failure)
    finally:
        for task in attempts:
            if task.cancel() or task.cancelled() or task.exception():
                continue
            if task.result() is not winner:
                task.result().link.abort()
    raise max(failures, key=lambda failure: isinstance(failure, WrongCertificate))


async def _dial(
    address: Address, bind: str | None, game: str | None, fingerprint: str | None
) -> Call:
    place = f"{address[0]}:{address[1]}"
    loop, link = asyncio.get_running_loop(), None
    if not address[0].replace(".", "").isdecimal():
        await _check_name(address[0])

    def connected() -> Link[HostMessage]:
        # A wrong address should fail soon, but a busy host gets more time.
        timeout.reschedule(loop.time() + limits.HANDSHAKE_SECONDS)
        return Link(update_reader(), lambda _: None)

    try:
        async with asyncio.timeout(limits.CONNECT_SECONDS) as timeout:
            _, link = await loop.create_connection(
                connected,
                *address,
                family=socket.AF_INET,
                ssl=client_context(),
                local_addr=(bind, 0) if bind else None,
                ssl_shutdown_timeout=limits.CLOSE_SECONDS,
            )
            seen = fingerprint_of(link.extra("ssl_object").getpeercert(binary_form=True))
            info = await ask(link, Probe())
        if not isinstance(info, Info):
            raise Unreachable(f"What answers at {place} is no game: check the address and port.")
        if game not in (None, info.game):
            raise Unreachable(f"Another game is at {place} now.")
        if fingerprint not in (None, seen):
            raise WrongCertificate
        call, link = Call(link, address, seen, info), None
        return call
    except OSError as error:
        raise Unreachable(_explain(error, place)) from None
    finally:
        if link:
            link.abort()


async def _check_name(name: str) -> None:
    try:
        lookup = asyncio.get_running_loop().getaddrinfo(name, None)
        found = await asyncio.wait_for(lookup, limits.CONNECT_SECONDS)
    except (OSError, UnicodeError):
        raise UnknownName(name) from None
    if all(family != socket.AF_INET for family, *_ in found):
        raise NotIPv4(name)


def _explain(error: Exception, place: str) -> str:
    if isinstance(error, ssl.SSLError | ConnectionResetError):
        return f"What answers at {place} is no game, or is too busy: check the address and port."
    if isinstance(error, ConnectionRefusedError):
        return f"No game is running at {place}: check the address on the host's screen."
    if system() == "macos" and getattr(error, "errno", None) == errno.EHOSTUNREACH:
        return f"Can't reach {place}. {system_advice()}"
    return f"Can't reach {place}: check the address and your network, or run `unoflip doctor`."
