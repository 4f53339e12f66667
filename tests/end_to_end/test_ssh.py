"""A real host, its gateway's process, and real ssh clients."""

import asyncio
import re
import socket
import subprocess
import sys
from contextlib import closing

import asyncssh

from tests.end_to_end.keystrokes import finish_match
from tests.support.clients.real_terminal import RealTerminal
from tests.support.processes import PATIENCE, UNOFLIP, gateway_of, is_open, wait_until


def greeting_at(port):
    """The first bytes from the ssh port, with one attempt to connect."""
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as guest:
        return guest.recv(8)


def test_the_port_takes_guests_once_it_is_shown_and_while_the_gateway_starts_again(programs):
    host = programs.host("serve", "--ssh-port", 0)
    port = host.event("listening")["ssh_port"]
    assert greeting_at(port) == b"SSH-2.0-"
    gateway_of(host).kill()
    host.wait_for(lambda: "starts again" in host.err)
    assert greeting_at(port) == b"SSH-2.0-"
    host.kill()
    wait_until(lambda: not is_open(port))


async def test_a_guests_window_is_measured_as_it_is_on_every_system(programs):
    port = programs.host("serve", "--ssh-port", 0).event("listening")["ssh_port"]
    own_settings = {"config": None, "known_hosts": None, "client_keys": None, "gss_host": None}
    async with (
        asyncio.timeout(PATIENCE),
        asyncssh.connect("127.0.0.1", port, username="Bo", password="", **own_settings) as guest,
    ):
        screen = await guest.create_process(term_type="xterm", term_size=(39, 24))
        complaint = await screen.stdout.readuntil("x24,")
    assert complaint.endswith("39x24,")


def test_a_guest_finishes_a_round_beside_an_installed_client(programs, ssh):
    flags = ("--seats", 2, "--scoring", "single", "--rule", "hand_size=3", "--turn-time", 0)
    host = programs.host("serve", *flags, "--ssh-port", 0, seed=5)
    ssh.port = host.event("listening")["ssh_port"]

    guest = ssh.screen("Bo")
    wait_until(lambda: "play as Bo" in guest.text)
    guest.press("\r")
    with closing(
        RealTerminal([*UNOFLIP, "join", host.address, "--bind", "127.0.0.1", "--name", "Cy"])
    ) as installed:
        over = finish_match(host, [guest, installed])
    assert sorted(row["name"] for row in over["standings"]) == ["Bo", "Cy"]
    assert b"\a" in re.sub(rb"\x1b\].*?\a", b"", guest.written)


def test_the_gateway_starts_again_ends_with_its_host_and_comes_back_with_it(programs, ssh):
    host = programs.host("serve", "--seats", 2, "--bots", 1, "--ssh-port", 0, "--turn-time", 0)
    ssh.port = port = host.event("listening")["ssh_port"]
    first = ssh.plain("Bo", key="bo")
    first.type("")
    first.says("Your hand")
    gateway_of(host).kill()
    second = ssh.plain("Bo", key="bo")
    second.says("as Bo. Type help")
    host.kill()
    assert second.wait() == 1
    wait_until(lambda: not is_open(port))
    host = programs.host("serve", "--resume", "--ssh-port", port)
    ssh.plain("Bo", key="bo").says("Your hand")  # with the host key that it knows
    host.process.terminate()
    assert host.wait() == 0 and not is_open(port)


def test_a_busy_port_stops_no_game(programs):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        flags = ("--seats", 2, "--bots", 2, "--matches", 1, "--pace", 0, "--scoring", "single")
        host = programs.host("serve", *flags, "--ssh", "--ssh-port", busy.getsockname()[1])
        listening = host.event("listening")
    assert listening["ssh_port"] is None and "--ssh-port" in listening["warnings"][0]
    assert host.wait() == 0 and host.events("match_over")


def test_ssh_is_turned_on_in_the_lobby_and_comes_back_after_a_handover(on, ssh):
    ann = on(1, "host", "--plain", "--name", "Ann", stdin=subprocess.PIPE)
    ann.says("You are at")
    cy = on(2, "join", "10.77.0.1", "--plain", "--name", "Cy", stdin=subprocess.PIPE)
    cy.says("You are at")
    ann.type("ssh")
    cy.says("ssh -p 47122 NAME@10.77.0.1")
    ssh.port, laptop = 47122, {"key": "bo", "prefix": on.lan.prefix(3)}
    bo = ssh.plain("Bo", address="10.77.0.1", **laptop)
    bo.type("")
    cy.wait_for(lambda: cy.type("who") or ("you, can host" in cy.out and "Bo joined" in cy.out))
    ann.type("handover Cy")
    cy.says("Type yes")
    cy.type("yes")
    bo.says("ssh -p 47122 Bo@10.77.0.2")
    ssh.plain("Bo", address="10.77.0.2", **laptop).says("as Bo. Type help")


def test_only_the_gateway_imports_asyncssh():
    modules = "unoflip_host.commands.serve, unoflip_client.commands.gateway"
    check = f"import sys, {modules}; sys.exit('asyncssh' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
