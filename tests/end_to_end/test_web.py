"""A real host, its web gateway's process, and a stand-in for the page."""

import json
import socket
import subprocess
import sys

from tests.support.clients.page import SocketPage
from tests.support.hosts import until
from tests.support.processes import gateway_of, is_open
from unoflip_protocol.messages.guests import NOT_ENCRYPTED


async def test_a_seat_outlasts_the_gateway_and_the_host_at_the_same_port(programs):
    host = programs.host("serve", "--seats", 3, "--bots", 1, "--web-port", 0)
    listening = host.event("listening")
    assert listening["ssh_port"] is None and NOT_ENCRYPTED in host.err
    status = json.loads(programs.run("admin", "status", "--json").out)
    page = await SocketPage(status["web_port"]).join("Gran")
    gateway_of(host).kill()
    await page.reading
    await (await page.open()).shows("Gran you")
    assert "lost the connection" not in host.err
    host.kill()
    await page.reading
    assert page.end["then"] == "wait"
    await page.close()
    await until(lambda: not is_open(page.port))
    host = programs.host("serve", "--resume")
    assert host.event("listening")["web_port"] == listening["web_port"]
    await (await page.open()).shows("Gran you")
    await page.close()


def test_a_busy_port_stops_no_game(programs):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        flags = ("--seats", 2, "--bots", 2, "--matches", 1, "--pace", 0, "--scoring", "single")
        host = programs.host("serve", *flags, "--web-port", busy.getsockname()[1])
        listening = host.event("listening")
    assert listening["web_port"] is None and "--web-port" in listening["warnings"][0]
    assert host.wait() == 0 and host.events("match_over")


def test_nothing_of_the_page_is_imported_until_it_is_wanted():
    modules = (
        "unoflip_host.commands.serve, unoflip_client.commands.gateway,"
        " unoflip_client.screens.visiting, unoflip_client.gateway.ssh.server"
    )
    code = f"import sys, {modules}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"websockets", "segno", "unoflip_client.gateway.web"} & set(imported)
