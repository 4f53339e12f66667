"""Each limit, against a real host, while a game goes on beside it."""

import socket
import sys
from contextlib import ExitStack, suppress

import pytest

from tests.support.wire import BareClient, frame, raw_frame
from unoflip_host.runtime.hosting import OPEN_FILES
from unoflip_net.processes import raise_file_limit
from unoflip_protocol import limits


@pytest.fixture
def busy_host(programs, request):
    flags = ("--seats", 3, "--bots", 2, "--pace", 0.005, "--rounds", 100_000)
    host = programs.host("serve", *flags, limits=getattr(request, "param", None))
    player = programs.bot(host, "Ann")
    host.wait_for(lambda: "A match begins" in host.err)
    yield host
    rounds = len(host.events("round_over"))
    host.wait_for(lambda: len(host.events("round_over")) > rounds)
    assert not player.err and "Traceback" not in host.err


def connect(host):
    return socket.create_connection(("127.0.0.1", host.event("listening")["port"]), 60)


def is_closed(sock):
    try:
        return sock.recv(1) == b""
    except ConnectionError:
        return True


def test_junk_costs_only_its_sender_the_connection(busy_host):
    deep = b"\x82\xa4type\xa4ping\xa1x" + b"\x91" * 50 + b"\x00"
    for junk, reason in [
        ((limits.MAX_REQUEST_BYTES + 1).to_bytes(4, "big"), "protocol"),
        (raw_frame(b"\xc1"), "protocol"),
        (raw_frame(deep), "protocol"),
        (frame({"type": "move", "action": 5}), "protocol"),
        (frame({"type": "ping"}) * 2 * limits.MESSAGE_RATE[0], "too_fast"),
    ]:
        with BareClient(busy_host) as client:
            client.send("hello", version=1, name="Eve", watch=True)
            client.send("chat", id=1, text="x" * (limits.MAX_CHAT + 1))
            assert client.expect("reply")["error"] == "bad_text"
            client.tls.sendall(junk)
            assert client.expect("bye")["reason"] == reason
    with connect(busy_host) as plain:
        plain.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert is_closed(plain)


def test_a_handshake_that_dawdles_is_cut_off(busy_host):
    with connect(busy_host) as mute, BareClient(busy_host) as chatty:
        with suppress(OSError):
            for _ in chatty:  # each of the host's pings gets one back, but never a hello
                chatty.send("ping")
            chatty.send("probe")
            assert not list(chatty)
        assert is_closed(mute)


# However slowly they are opened, the first connections must still count.
@pytest.mark.parametrize("busy_host", [{"HANDSHAKE_SECONDS": 170}], indirect=True)
def test_connections_from_one_address_are_limited(busy_host):
    raise_file_limit(OPEN_FILES)
    with ExitStack() as stack, BareClient(busy_host) as early:
        early.send("hello", version=1, name="Eye", watch=True)
        for _ in range(limits.MAX_CONNECTIONS_PER_ADDRESS):
            stack.enter_context(connect(busy_host))
        with pytest.raises(OSError), BareClient(busy_host):
            pass


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_the_host_raises_its_limit_on_open_files(programs):
    def few_files():
        import resource

        resource.setrlimit(
            resource.RLIMIT_NOFILE, (40, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
        )

    host = programs.host("tournament", preexec_fn=few_files)
    with ExitStack() as stack:
        for number in range(60):
            client = stack.enter_context(BareClient(host))
            client.send("hello", version=1, name=f"P{number}")
            assert client.expect("welcome")["member"] == number + 1


def test_a_client_that_stops_reading_is_dropped(programs):
    host = programs.host("serve", "--seats", 4, "--bots", 4, "--pace", 0, "--rounds", 100_000)
    with BareClient(host, receive_buffer=4096) as stalled:
        stalled.send("hello", version=1, name="Eye", watch=True)

        def dropped():
            with suppress(OSError):
                stalled.send("ping")  # alive, as far as heartbeats can tell
            return "Eye was dropped: it stopped reading" in host.err

        host.wait_for(dropped)


def test_tables_of_bots_never_starve_a_person(programs):
    flags = ("--entrants", 65, "--bots", 64, "--pace", 0, "--rounds", 100_000)
    host = programs.host("tournament", *flags)
    with BareClient(host) as client:
        client.send("hello", version=1, name="Ann")
        for update in client:
            view = update.get("view")
            if view and update["round"] == 2:
                break
            if view and view["turn"] == view["seat"] and view["actions"]:
                where = {"table": update["table"], "prompt": update["prompt"]}
                client.send("move", id=1, action=view["actions"][0], **where)
    assert update["round"] == 2 and not host.events("match_over")
