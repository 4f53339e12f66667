"""Starts the host as a process of its own, which outlives this one."""

import asyncio
import json
import os
import subprocess
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from unoflip_client.connection.target import Target
from unoflip_client.model.plan import Applicant, Hosting
from unoflip_net.config.rule_files import rules_as_flags
from unoflip_net.errors import UnoflipError
from unoflip_net.processes import UNOFLIP, detached
from unoflip_net.text import clean
from unoflip_protocol.messages.courses import Course

_hosts: list[subprocess.Popen[bytes]] = []  # Popen warns when it is dropped while running


class ResumableGame(Struct):
    """A saved game on this laptop, as `unoflip serve --saved --json` lists it."""

    id: str
    title: str
    solo: bool
    players: list[str]
    round: int  # 0 in the lobby
    saved_at: float  # seconds since 1970
    running: bool  # resuming it then only takes the founder's seat again
    moved: bool = False  # it went on at another host


async def launch(hosting: Hosting, applicant: Applicant) -> Target:
    """Start or resume a table, with the applicant as its founder. Raises UnoflipError."""
    environment = dict(os.environ)
    if applicant.pin:
        environment["UNOFLIP_PIN"] = applicant.pin  # other users can read a command line
    listening, _ = await asyncio.to_thread(_run_serve, _flags(hosting, applicant), environment)
    sentences = listening.get("warnings", [])
    if hosting.resume:
        sentences = ["The game is resumed, with its saved rules and bots.", *sentences]
    return replace(
        _target(listening),
        owner_code=listening["owner_code"],
        owner=listening.get("owner"),
        greeting=clean(" ".join(sentences)),
    )


async def launch_successor(
    game: str, copy: bytes, given_up: list[Course], bind: str | None
) -> Target:
    """Host a game from another host's copy of it. Raises UnoflipError."""
    flags = ["--owned", "host", "--take-over", f"--resume={game}"]
    flags.append(f"--given-up={msgspec.json.encode(given_up).decode()}")
    if bind:
        flags.append(f"--bind={bind}")
    environment = {key: value for key, value in os.environ.items() if key != "UNOFLIP_PIN"}
    try:
        listening, _ = await asyncio.to_thread(_run_serve, flags, environment, copy)
    except OSError as error:
        raise UnoflipError(f"Can't start a host on this laptop ({error.strerror}).") from None
    return _target(listening)


def _target(listening: dict[str, Any]) -> Target:
    """The target for a new host, from the line of JSON that it prints once it is listening."""
    address = (listening["address"], listening["port"])
    return Target([address], listening["game"], listening["fingerprint"], advertised=False)


async def saved_games() -> tuple[list[ResumableGame], list[str]]:
    """The tables that can be resumed, newest first, and a sentence for each damaged one."""
    listing, damage = await asyncio.to_thread(_run_serve, ["--saved"], dict(os.environ))
    games = msgspec.convert(listing, list[ResumableGame])
    return [game for game in games if not game.moved], damage


def _flags(hosting: Hosting, applicant: Applicant) -> list[str]:
    """The flags of `unoflip serve` that start or resume this table."""
    title = hosting.title or None
    if title is None and not hosting.resume:
        title = applicant.usual_title
    values = {
        "resume": hosting.resume,
        "title": title,
        "bind": applicant.bind,
        "port": hosting.port,
        "ssh-port": hosting.ssh_port,
        "web-port": hosting.web_port,
        "bots": hosting.bots,
        "bot-level": hosting.bot_level,
        "pace": hosting.pace,
        "turn-time": hosting.turn_time,
    }
    flags = ["--owned", "solo" if hosting.solo else "host"]
    switches = {"ssh": hosting.ssh, "web": hosting.web, "hints": hosting.hints}
    for flag, is_on in switches.items():
        if is_on is not None:
            flags.append(f"--{flag}" if is_on else f"--no-{flag}")
    flags += [f"--{flag}={value}" for flag, value in values.items() if value is not None]
    if hosting.resume:
        flags += rules_as_flags(hosting.typed_rules)
    elif hosting.rules:
        flags += rules_as_flags(msgspec.structs.asdict(hosting.rules))
    return flags


def _run_serve(
    flags: list[str], environment: dict[str, str], standard_input: bytes = b""
) -> tuple[Any, list[str]]:
    """Start `unoflip serve`, and leave it running.

    Returns the first line of JSON that it prints, and the complaints that it printed before that.
    Raises UnoflipError, with its last complaint, if it stops without printing any JSON.
    """
    process = subprocess.Popen(
        [*UNOFLIP, "serve", "--json", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment | {"PYTHONUTF8": "1"},
        **detached(),
    )
    _hosts[:] = [host for host in _hosts if host.poll() is None] + [process]
    complaints: list[str] = []
    assert process.stdin is not None and process.stdout is not None
    with suppress(OSError), process.stdin as pipe:  # it may have stopped, and says why below
        pipe.write(standard_input)
    with process.stdout as lines:
        for line in lines:
            if line.startswith((b"{", b"[")):
                return json.loads(line), complaints
            if complaint := clean(line.decode(errors="replace")):
                complaints.append(complaint)
    process.wait()
    silence = "The host stopped as it started: run `unoflip serve` to see why."
    raise UnoflipError(complaints[-1] if complaints else silence)
