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

_CHECK_PORT = "Check the address and port."


class Unreachable(UnoflipError):
    """The wanted game couldn't be reached. Each subclass is a cause that callers tell apart."""


class NoAnswer(Unreachable):
    """Nothing came back from an address, not even a refusal."""


class WrongCertificate(Unreachable):
    def __init__(self) -> None:
        super().__init__(
            "This game's host has a different certificate now, so your seat was not handed to it.",
            advice="Ask its owner to resume the game with the original host.pem,"
            " or for a code (--code).",
        )


class UnknownName(Unreachable):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"No machine is called {name}.", advice="Type the address on the host's screen."
        )


class NotIPv4(Unreachable):
    def __init__(self, machine: str) -> None:
        super().__init__(
            f"{machine} is on IPv6, and the game uses IPv4.",
            advice="Type the address on the host's screen, such as 192.168.1.20.",
        )


@dataclass(frozen=True)
class Advert:
    """Where a game is said to be. It is only a claim: the game may be long gone."""

    game: str
    fingerprint: str
    addresses: tuple[Address, ...]


@dataclass
class Call:
    """An open connection to a host, on which nothing secret has been said yet."""

    link: Link[HostMessage]
    address: Address
    fingerprint: str
    info: Info

    @property
    def hosts(self) -> Lineage:
        """The fingerprints of every host that the game has had, ending with this one."""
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
    """Send a message and return the answer, or None if the connection ends first."""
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
    winner = None
    failures = []
    try:
        for attempt in asyncio.as_completed(attempts):
            try:
                winner = await attempt
                return winner
            except Unreachable as failure:
                failures.append(failure)
    finally:
        _hang_up_losers(attempts, winner)
    # A wrong certificate is the failure that the player most needs to hear of.
    for error in failures:
        if isinstance(error, WrongCertificate):
            raise error
    raise failures[0]


def _hang_up_losers(attempts: list[asyncio.Task[Call]], winner: Call | None) -> None:
    for attempt in attempts:
        if not attempt.done():
            attempt.cancel()
            continue
        has_failed = attempt.cancelled() or attempt.exception() is not None
        if not has_failed and attempt.result() is not winner:
            attempt.result().link.abort()


async def _dial(
    address: Address, bind: str | None, game: str | None, fingerprint: str | None
) -> Call:
    host, port = address
    place = f"{host}:{port}"
    loop = asyncio.get_running_loop()
    link = None
    is_numeric = host.replace(".", "").isdecimal()
    if not is_numeric:
        await _check_name(host)

    def connected() -> Link[HostMessage]:
        # A wrong address should fail soon, but a busy host gets more time.
        timeout.reschedule(loop.time() + limits.HANDSHAKE_SECONDS)
        return Link(update_reader(), lambda _: None)

    try:
        async with asyncio.timeout(limits.CONNECT_SECONDS) as timeout:
            _, link = await loop.create_connection(
                connected,
                host,
                port,
                family=socket.AF_INET,
                ssl=client_context(),
                local_addr=(bind, 0) if bind else None,
                ssl_shutdown_timeout=limits.CLOSE_SECONDS,
            )
            seen = fingerprint_of(link.extra("ssl_object").getpeercert(binary_form=True))
            info = await ask(link, Probe())
        if not isinstance(info, Info):
            raise Unreachable(f"What answers at {place} is no game.", advice=_CHECK_PORT)
        if game not in (None, info.game):
            raise Unreachable(f"Another game is at {place} now.")
        if fingerprint not in (None, seen):
            raise WrongCertificate
        call = Call(link, address, seen, info)
        link = None  # the caller has it now, so it stays open
        return call
    except OSError as error:
        raise _explained(error, place) from None
    finally:
        if link:
            link.abort()


async def _check_name(name: str) -> None:
    """Raise UnknownName or NotIPv4 unless the machine of this name has an IPv4 address."""
    try:
        lookup = asyncio.get_running_loop().getaddrinfo(name, None)
        found = await asyncio.wait_for(lookup, limits.CONNECT_SECONDS)
    except (OSError, UnicodeError):
        raise UnknownName(name) from None
    if all(family != socket.AF_INET for family, *_ in found):
        raise NotIPv4(name)


def _explained(error: OSError, place: str) -> Unreachable:
    if isinstance(error, ssl.SSLError | ConnectionResetError):
        problem = f"What answers at {place} is no game, or is too busy."
        return Unreachable(problem, advice=_CHECK_PORT)
    if isinstance(error, ConnectionRefusedError):
        problem = f"No game is running at {place}."
        return Unreachable(problem, advice="Check the address on the host's screen.")
    advice = "Check the address and your network, or run `unoflip doctor`."
    if system() == "macos" and error.errno == errno.EHOSTUNREACH:
        advice = system_advice()  # this is how macOS denies a program the local network
    return NoAnswer(f"Can't reach {place}.", advice=advice)
