"""The game and nothing else, and limits that cost only the guest who passes them."""

import asyncio
import signal

import asyncssh
import pytest

from tests.support.hosts import LOOPBACK, connected, ends, says, until
from unoflip_client.gateway import limits
from unoflip_client.gateway.ssh import server
from unoflip_client.gateway.ssh.display import RedrawQueue
from unoflip_client.gateway.ssh.terminal import GuestTerminal
from unoflip_protocol.messages import requests as rq


def library_client(ssh, user="Mal", **options):
    """For what OpenSSH won't do."""
    options = {"client_keys": None, "agent_path": None, "config": None, "password": ""} | options
    return asyncssh.connect(LOOPBACK, ssh.port, username=user, known_hosts=None, **options)


async def seated(ssh, name):
    guest = ssh.plain(name)
    guest.type("")
    await says(guest, "You are at")
    return guest


async def still_plays(guest):
    guest.type("say still here")
    await says(guest, "> still here")


async def test_no_shell_file_transfer_or_forwarding(table, ssh, tmp_path):
    async with table() as ann:
        game, marker = f"{LOOPBACK}:{ann.host.port}", tmp_path / "marker"
        strict = ["-oExitOnForwardFailure=yes", "-N"]
        commands = [ssh.plain("Mal", words) for words in (f"touch {marker}", "sh", "plain; id")]
        others = [
            ssh.plain("Mal", "sftp", flags=["-s"]),
            ssh.run(["scp", "-O", *ssh.options(), f"Mal@{LOOPBACK}:{tmp_path}/known", marker]),
            ssh.plain("Mal", flags=["-W", game]),
            ssh.plain("Mal", flags=[*strict, "-R", f"0:{game}"]),
            ssh.plain("Mal", flags=[*strict, "-R", f"{marker}:{game}"]),
        ]
        assert all([await ends(program) for program in commands + others])
        assert all("This is a game" in program.err for program in commands)
        assert not marker.exists() and connected(ann) == ["Ann"]


async def test_no_agent_no_x11_and_no_second_session(table, ssh):
    async with table(), library_client(ssh) as client:
        channel = asyncssh.SSHClientChannel(
            client, asyncio.get_running_loop(), "strict", None, "strict", 2**21, 2**15
        )
        channel._session = asyncssh.SSHClientSession()
        await channel._open(b"session")
        assert not await channel._make_request(b"auth-agent-req@openssh.com")
        x11 = b"\0" + b"".join(b"\0\0\0\2" + part for part in (b"ab", b"00")) + b"\0" * 4
        assert not await channel._make_request(b"x11-req", x11)
        with pytest.raises(asyncssh.ChannelOpenError):
            await client.create_process()


async def test_a_key_counts_only_with_its_signature(table, ssh):
    async with table() as ann:
        bo = ssh.plain("Bo", key="bo")
        bo.type("")
        await says(bo, "You are at")
        mal = ssh.plain("Bo", key=ssh.public_half("bo"), flags=["-v"])
        await says(mal, "play as Bo")
        assert "Server accepts key" in mal.err and connected(ann) == ["Ann", "Bo"]


@pytest.mark.parametrize("flag", ["-T", "-tt"])
async def test_a_megabyte_paste_is_dropped(table, ssh, flag):
    async with table() as ann:
        bo, mal = await seated(ssh, "Bo"), ssh.plain("Mal", flags=[flag, "-oSetEnv=TERM=xterm"])
        await says(mal, "play as Mal")
        mal.process.stdin.write(b"\r")
        mal.process.stdin.flush()
        await until(lambda: connected(ann) == ["Ann", "Bo", "Mal"])
        await asyncio.to_thread(mal.type, "\x1b[200~" + "quit\nyes\n" * 120_000 + "\x1b[201~")
        await says(mal, "dropped")
        await still_plays(bo)
        assert connected(ann) == ["Ann", "Bo", "Mal"]


async def test_a_flood_on_the_wire_is_cut_off(table, ssh, monkeypatch):
    monkeypatch.setattr(limits, "WIRE_RATE", (50_000, 1.0))
    async with table() as ann:
        bo, mal = await seated(ssh, "Bo"), await seated(ssh, "Mal")
        mal.type("x" * 60_000)
        await until(lambda: connected(ann) == ["Ann", "Bo"])
        await still_plays(bo)


async def test_a_guest_that_stops_reading_is_cut_off(table, ssh, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 16_000)
    async with table() as ann, library_client(ssh) as client:
        bo = await seated(ssh, "Bo")
        mal = await client.create_process(window=1000, input=None)
        mal.channel.pause_reading()
        mal.stdin.write("\n" + "rules\n" * 30)
        await client.wait_closed()
        await until(lambda: connected(ann) == ["Ann", "Bo"])
        await still_plays(bo)


async def test_a_frozen_ssh_is_noticed_and_counts_as_a_lost_remote_player(table, ssh, monkeypatch):
    assert limits.PROBE_SECONDS * (limits.MISSED_PROBES + 1) < 10
    monkeypatch.setattr(limits, "PROBE_SECONDS", 0.3)
    async with table() as ann:
        bo = await seated(ssh, "Bo")
        await ann.send(rq.Start())
        bo.process.send_signal(signal.SIGSTOP)
        await until(lambda: ann.situation.room.paused == "waiting")


@pytest.mark.parametrize("limit", ["MAX_CONNECTIONS", "MAX_CONNECTIONS_PER_ADDRESS"])
async def test_connections_are_counted_and_given_back(table, ssh, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    async with table() as ann:
        bo, cy = await seated(ssh, "Bo"), await seated(ssh, "Cy")
        assert await ends(ssh.plain("Dee")) == 255
        cy.kill()
        await until(lambda: "Cy" not in connected(ann))
        await seated(ssh, "Dee")
        await still_plays(bo)


async def test_logging_in_and_giving_a_name_have_their_time(table, ssh, monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 0.2)
    async with table():
        reader, writer = await asyncio.open_connection(LOOPBACK, ssh.port)
        assert (await reader.read()).startswith(b"SSH-2.0")
        writer.close()
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 60)
    logins, made = [], server._Login.connection_made
    monkeypatch.setattr(
        server._Login, "connection_made", lambda *a: (logins.append(a[0]), made(*a))
    )
    async with table():
        bo, idler = await seated(ssh, "Bo"), ssh.plain("Idler")
        await says(idler, "play as")
        for login in logins:
            login._expire()
        await says(idler, "in time")
        await still_plays(bo)


def test_a_window_is_never_larger_than_the_limit():
    terminal = GuestTerminal(print, {}, "xterm")
    terminal.resize(2**32 - 1, 2**32 - 1)
    assert (terminal.columns, terminal.rows) == (limits.MAX_COLUMNS, limits.MAX_ROWS)


async def test_an_endless_escape_sequence_is_dropped_and_the_keys_after_it_count(table, ssh):
    async with table() as ann:
        mal = ssh.screen("Mal")
        await until(lambda: "play as Mal" in mal.text)
        mal.press("\x1b[" + "1" * 1500 + "\x15Bo\r")
        await until(lambda: "LOBBY" in mal.text)
        assert connected(ann) == ["Ann", "Bo"]


async def test_a_screen_that_is_always_due_keeps_no_other_waiting():
    queue, drawn = RedrawQueue(), []

    def hog():
        drawn.append("hog")
        if len(drawn) < 10:
            queue.add(hog, len(drawn))

    queue.add(lambda: drawn.append("other"), 2.5)
    queue.add(hog, 0)
    await until(lambda: len(drawn) == 10)
    assert drawn.index("other") == 3
