"""The checks behind `unoflip doctor`. They talk only to this machine and to games."""

import asyncio
import secrets
import socket
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from unoflip_client.connection.target import Target
from unoflip_client.model.lobby.advice import BY_ADDRESS, ISOLATION, VPN
from unoflip_net.config.settings import load_settings
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import private_folder
from unoflip_net.text import clean
from unoflip_protocol import limits
from unoflip_protocol.network.dialing import Advert, NoAnswer, Unreachable, dial
from unoflip_protocol.network.discovery import MAX_ADVERTS, NoDiscovery, advertise, browse
from unoflip_protocol.network.interfaces import (
    EVERYWHERE,
    LOOPBACK,
    free_port,
    only_ipv6,
    own_addresses,
)
from unoflip_protocol.network.systems import MDNS_PORT, system, system_advice

LISTEN_SECONDS = 2.5
TEST_GAME = "doctor-"  # the start of a test advert's id; no real game's id starts like this


@dataclass(frozen=True)
class Finding:
    """The result of one check, and the things to try if it is not "ok"."""

    level: Literal["ok", "note", "problem"]
    text: str
    advice: tuple[str, ...] = ()


async def diagnose(home: Path, bind: str | None, target: Target | None) -> AsyncIterator[Finding]:
    yield check_folder(home)
    if bind and (error := _bind_error(socket.SOCK_STREAM, bind, 0)):
        advice = "Leave out --bind, or give one of this machine's addresses."
        yield Finding("problem", f"Can't use the address {bind} ({error}).", (advice,))
        return
    if only_ipv6(bind):
        advice = "Use another Wi-Fi or a cable. Some phones' hotspots have only IPv6: try another."
        yield Finding("problem", "This network has only IPv6, and the game uses IPv4.", (advice,))
    else:
        yield check_addresses(own_addresses(bind), chosen=bind not in (None, EVERYWHERE))
    if system() == "wsl":
        yield Finding("note", "This is WSL.", (system_advice(),))
    yield check_game_port(bind, limits.DEFAULT_PORT)
    yield check_mdns_port(bind, MDNS_PORT)
    for finding in await check_discovery(bind):
        yield finding
    if target:
        yield await check_address(target, bind)


def check_folder(home: Path) -> Finding:
    try:
        with tempfile.TemporaryFile(dir=private_folder(home), buffering=0) as file:
            file.write(b"unoflip")
        load_settings(home)
    except UnoflipError as error:
        return Finding("problem", str(error))
    except OSError as error:
        advice = "Free some space, or set UNOFLIP_HOME to a folder that you can write."
        return Finding("problem", f"Can't write in {home} ({error.strerror}).", (advice,))
    return Finding("ok", f"Settings and games are kept in {home}.")


def check_addresses(addresses: list[str], *, chosen: bool) -> Finding:
    """Judge this machine's addresses. `chosen` says that the one address came from --bind."""
    first, *others = addresses
    if first.startswith("127.") and chosen:
        return Finding("note", f"With --bind {first}, only this machine is checked.")
    if first == LOOPBACK:
        advice = "Connect to the same Wi-Fi as the others. `unoflip solo` needs no network."
        return Finding("problem", "This machine is on no network.", (advice,))
    if first.startswith("169.254."):
        advice = "Unless the laptops are cabled to each other, connect to the Wi-Fi again."
        return Finding("note", f"No router gave this machine its address, {first}.", (advice,))
    if others:
        return Finding("note", f"This machine has the addresses {', '.join(addresses)}.", (VPN,))
    return Finding("ok", f"This machine's address is {first}.")


def check_game_port(bind: str | None, port: int) -> Finding:
    if error := _bind_error(socket.SOCK_STREAM, bind, port):
        advice = "A new host takes another port, so whoever joins by address must type that too."
        return Finding("note", f"Port {port} is taken, perhaps by a game ({error}).", (advice,))
    return Finding("ok", f"Port {port} is free for hosting.")


def check_mdns_port(bind: str | None, port: int) -> Finding:
    if error := _bind_error(socket.SOCK_DGRAM, bind, port):
        advice = ("Close the program that keeps that port to itself.", BY_ADDRESS)
        return Finding("problem", f"Discovery can't use UDP port {port} ({error}).", advice)
    return Finding("ok", f"Discovery can use UDP port {port}.")


def _bind_error(kind: socket.SocketKind, address: str | None, port: int) -> str | None:
    """The system's reason why this port can't be bound, or None if it can."""
    try:
        free_port(address, port, kind)
    except OSError as error:
        return error.strerror or str(error)
    return None


async def check_discovery(bind: str | None) -> list[Finding]:
    """Advertise a test game, listen for it, and call every real game that is heard."""
    test_game = TEST_GAME + secrets.token_hex(6)
    system_tip = system_advice()
    try:
        adverts = await _listen_while_advertising(test_game, bind)
    except NoDiscovery as error:
        text = f"Discovery can't start ({clean(str(error.__cause__))})."
        return [Finding("problem", text, (system_tip, BY_ADDRESS))]
    if any(advert.game == test_game for advert in adverts):
        self_test = Finding("ok", "This machine hears its own advert.")
    else:
        text = "This machine doesn't hear its own advert, so multicast is blocked here."
        self_test = Finding("problem", text, (system_tip, VPN, BY_ADDRESS))
    games = [advert for advert in adverts if not advert.game.startswith(TEST_GAME)]
    if not games:
        same_wifi = "If somebody is hosting, check that you are on the same Wi-Fi."
        advice = (same_wifi, system_tip, ISOLATION, BY_ADDRESS)
        return [self_test, Finding("note", "No game is advertised nearby.", advice)]
    return [self_test, *await asyncio.gather(*(check_advert(game, bind) for game in games))]


async def _listen_while_advertising(game: str, bind: str | None) -> list[Advert]:
    heard: dict[str, Advert] = {}

    def on_advert(advert: Advert) -> None:
        if len(heard) < MAX_ADVERTS:
            heard[advert.game] = advert

    with socket.socket() as placeholder:  # so that the advert points at nobody else's port
        placeholder.bind((bind or EVERYWHERE, 0))
        port = placeholder.getsockname()[1]
        browsing = asyncio.create_task(browse(bind, on_advert))
        advertising = asyncio.create_task(advertise(game, "unoflip doctor", "none", port, bind))
        await asyncio.wait([browsing], timeout=LISTEN_SECONDS)
        browsing.cancel()
        advertising.cancel()
        await asyncio.wait([browsing, advertising])
    if not browsing.cancelled():
        browsing.result()  # it ended early, so this raises its error
    return list(heard.values())


async def check_advert(advert: Advert, bind: str | None) -> Finding:
    try:
        call = await dial(advert.addresses, bind, advert.game, advert.fingerprint)
    except Unreachable:
        places = ", ".join(f"{host}:{port}" for host, port in advert.addresses)
        advice = (
            "The usual cause is the host's firewall, which must let Python accept connections.",
            "Unless it has just stopped, run `unoflip doctor` on its host.",
            ISOLATION,
        )
        return Finding(
            "problem", f"A game is advertised at {places}, but can't be reached.", advice
        )
    call.link.abort()
    host, port = call.address
    return _check_version(call.info.version, f'"{call.info.title}" answers at {host}:{port}.')


async def check_address(target: Target, bind: str | None) -> Finding:
    try:
        call = await dial(target.addresses, bind)
    except Unreachable as error:
        first_advice = error.advice
        if isinstance(error, NoAnswer):  # its own advice is to run the doctor
            first_advice = "Check the address and your network."
        firewall = "The host's firewall must let Python accept connections."
        advice = (first_advice, firewall, system_advice(), ISOLATION, VPN)
        return Finding("problem", error.problem, advice)
    call.link.abort()
    host, port = call.address
    text = f'"{call.info.title}" answers at the address that you gave, {host}:{port}.'
    return _check_version(call.info.version, text)


def _check_version(version: int, text: str) -> Finding:
    """The finding for a game that answered, with advice if it speaks another protocol version."""
    if version < limits.OLDEST_VERSION:
        return Finding("problem", text, ("Its unoflip is too old: the host must upgrade.",))
    if version > limits.VERSION:
        return Finding("note", text, ("Its unoflip is newer: upgrade if it turns you away.",))
    return Finding("ok", text)
