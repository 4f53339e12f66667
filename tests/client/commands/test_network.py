"""`list` and `doctor`, on loopback."""

import asyncio
import json
import socket

import pytest

from tests.support.hosts import LOOPBACK, running_host, unique_title
from tests.support.processes import wait_until
from unoflip_client.connection import diagnosis
from unoflip_net.cli import run
from unoflip_protocol.network import systems
from unoflip_protocol.network.discovery import Advert, NoDiscovery


async def test_list_and_doctor_find_a_game(programs):
    title = f"[/b] {unique_title()}"

    def output_with_the_game(*command):
        """Each listens only for a moment, which on a busy machine can be too short."""
        return wait_until(
            lambda: title in (out := programs.run(*command, "--bind", LOOPBACK).out) and out
        )

    async with running_host(title=title, pin="1", bots=2) as host:
        commands = (["list", "--json"], ["list"], ["doctor"])
        as_json, as_table, doctor = [
            await asyncio.to_thread(output_with_the_game, *command) for command in commands
        ]
    (game,) = [game for game in json.loads(as_json) if game["title"] == title]
    assert (game["address"], game["port"]) == (LOOPBACK, host.port)
    assert (game["players"], game["private"]) == (2, True)
    (row,) = [line for line in as_table.splitlines() if title in line]
    assert f"{LOOPBACK}:{host.port}" in row and "needs a PIN" in row
    assert "ok       This machine hears its own advert." in doctor
    assert f'ok       "{title}" answers at {LOOPBACK}:{host.port}.' in doctor


@pytest.fixture
def heard(monkeypatch):
    """Takes the place of mDNS: only the adverts put into this list are heard."""
    adverts = []

    async def browse(bind, on_advert):
        for advert in adverts:
            if isinstance(advert, Exception):
                raise advert
            on_advert(advert)

    monkeypatch.setattr(diagnosis, "browse", browse)
    monkeypatch.setattr(diagnosis, "advertise", lambda *_: asyncio.sleep(0))
    return adverts


@pytest.fixture
def dead_port():
    with socket.socket() as holder:
        holder.bind((LOOPBACK, 0))
        yield holder.getsockname()[1]


def doctor(capsys, *args):
    assert run(["doctor", "--bind", LOOPBACK, *args]) == 1
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("system", "hint"), [("macos", "Local Network"), ("windows", "Firewall"), ("wsl", "WSL2")]
)
def test_blocked_multicast_gets_this_systems_advice(heard, capsys, monkeypatch, system, hint):
    monkeypatch.setattr(systems, "system", lambda: system)
    out = doctor(capsys)
    assert "problem  This machine doesn't hear its own advert" in out
    assert hint in out and "client isolation" in out


def test_discovery_that_cannot_start_is_a_problem(heard, capsys):
    heard.append(NoDiscovery())
    assert "problem  Discovery can't start" in doctor(capsys)


def test_games_and_addresses_that_do_not_answer_are_problems(heard, capsys, dead_port):
    heard.append(Advert("0123456789ab", "none", ((LOOPBACK, dead_port),)))
    out = doctor(capsys, f"{LOOPBACK}:{dead_port}")
    assert f"advertised at {LOOPBACK}:{dead_port}, but can't be reached" in out
    assert f"problem  No game is running at {LOOPBACK}:{dead_port}" in out


def test_an_unusable_data_folder_is_a_problem(heard, capsys, home):
    home.write_bytes(b"a file")
    assert doctor(capsys).startswith(f"problem  Can't use {home}")


def test_taken_ports_are_noticed():
    with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        tcp.bind((LOOPBACK, 0))
        tcp.listen()
        udp.bind((LOOPBACK, 0))
        assert diagnosis.check_game_port(LOOPBACK, tcp.getsockname()[1]).level == "note"
        assert diagnosis.check_mdns_port(LOOPBACK, udp.getsockname()[1]).level == "problem"
    assert diagnosis.check_game_port(LOOPBACK, 0).level == "ok"


@pytest.mark.parametrize(
    ("addresses", "level", "words"),
    [
        (["127.0.0.1"], "problem", "no network"),
        (["169.254.3.4"], "note", "No router"),
        (["192.168.1.20", "10.8.0.2"], "note", "VPN"),
        (["192.168.1.20"], "ok", "192.168.1.20"),
    ],
)
def test_what_the_addresses_mean(addresses, level, words):
    finding = diagnosis.check_addresses(addresses, chosen=False)
    assert finding.level == level and words in " ".join([finding.text, *finding.advice])
