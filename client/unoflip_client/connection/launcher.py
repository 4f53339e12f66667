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
    id: str
    title: str
    solo: bool
    players: list[str]
    round: int  # 0 in the lobby
    saved_at: float  # seconds since 1970
    running: bool  # resuming it then only takes the owner's seat again
    moved: bool = False  # it went on at another host


async def launch(hosting: Hosting, applicant: Applicant) -> Target:
    """Start or resume a table, with the guest as its owner. Raises UnoflipError."""
    environment = dict(os.environ)
    if applicant.pin:
        environment["UNOFLIP_PIN"] = applicant.pin  # other users can read a command line
    listening, _ = await asyncio.to_thread(_first_line, _flags(hosting, applicant), environment)
    resumed = ["The game is resumed, with its saved rules and bots."] if hosting.resume else []
    greeting = clean(" ".join([*resumed, *listening.get("warnings", [])]))
    code, owner = listening["owner_code"], listening.get("owner")
    return replace(_target(listening), owner_code=code, owner=owner, greeting=greeting)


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
        listening, _ = await asyncio.to_thread(_first_line, flags, environment, copy)
    except OSError as error:
        raise UnoflipError(f"Can't start a host on this laptop ({error.strerror}).") from None
    return _target(listening)


def _target(listening: dict[str, Any]) -> Target:
    address = (listening["address"], listening["port"])
    return Target([address], listening["game"], listening["fingerprint"], advertised=False)


async def saved_games() -> tuple[list[ResumableGame], list[str]]:
    """The tables that can be resumed, newest first, and a sentence for each damaged one."""
    games, damage = await asyncio.to_thread(_first_line, ["--saved"], dict(os.environ))
    return [game for game in msgspec.convert(games, list[ResumableGame]) if not game.moved], damage


def _flags(hosting: Hosting, applicant: Applicant) -> list[str]:
    title = hosting.title or (None if hosting.resume else applicant.usual_title)
    values = {
        "resume": hosting.resume,
        "title": title,
        "bind": applicant.bind,
        "port": hosting.port,
        "ssh-port": hosting.ssh_port,
        "bots": hosting.bots,
        "bot-level": hosting.bot_level,
        "pace": hosting.pace,
        "turn-time": hosting.turn_time,
    }
    flags = ["--owned", "solo" if hosting.solo else "host"]
    switches = {"ssh": hosting.ssh, "hints": hosting.hints}
    flags += [f"--{'' if on else 'no-'}{flag}" for flag, on in switches.items() if on is not None]
    flags += [f"--{flag}={value}" for flag, value in values.items() if value is not None]
    rules = msgspec.structs.asdict(hosting.rules) if hosting.rules else {}
    return flags + rules_as_flags(hosting.typed_rules if hosting.resume else rules)


def _first_line(
    flags: list[str], environment: dict[str, str], given: bytes = b""
) -> tuple[Any, list[str]]:
    """The first line of JSON, and the complaints before it."""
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
        pipe.write(given)
    with process.stdout as lines:
        for line in lines:
            if line.startswith((b"{", b"[")):
                return json.loads(line), complaints
            complaints += filter(None, [clean(line.decode(errors="replace"))])
    process.wait()
    silence = "The host stopped as it started: run `unoflip serve` to see why."
    raise UnoflipError(complaints[-1] if complaints else silence)
