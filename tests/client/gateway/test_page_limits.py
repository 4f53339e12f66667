"""The web gateway serves the game and nothing else, and a guest who passes a limit alone pays."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress

import pytest
from websockets import ConnectionClosed, InvalidMessage, InvalidStatus

from tests.support.hosts import LOOPBACK, told, until
from unoflip_client.gateway import limits
from unoflip_client.gateway.web import guests, server
from unoflip_client.gateway.web.site import Site
from unoflip_protocol.messages import requests as rq

PAGE_BUDGET = 40_000  # bytes


@pytest.fixture
def beside_gran(web_table, caplog):
    """Whatever happens in the block, Gran plays on and nothing is logged as a fault."""

    @asynccontextmanager
    async def open_table():
        async with web_table() as ann:
            gran = await ann.new_page().join("Gran")
            yield ann
            await gran.press("Chat")
            await gran.answer("still here")
            await until(lambda: "still here" in told(ann))
        assert [record for record in caplog.records if record.exc_info] == []

    return open_table


async def fetch(port, path="/", host=None):
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    host = f"{LOOPBACK}:{port}" if host is None else host
    writer.write(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
    answer = await reader.read()
    writer.close()
    return answer.decode()


def test_all_the_pages_files_fit_its_budget():
    assert sum(len(body) for _, body in Site().files.values()) < PAGE_BUDGET


async def test_only_the_pages_own_files_are_served_and_only_under_this_machines_names(beside_gran):
    async with beside_gran() as ann:
        page = await fetch(ann.port, "/?from=camera")
        assert page.startswith("HTTP/1.1 200") and "<canvas" in page
        assert "default-src 'none'" in page and "unsafe" not in page
        assert "text/javascript" in await fetch(ann.port, "/main.js", host="LOCALHOST")
        for path in ("/../site.py", "/%2e%2e/site.py", "//main.js", "/page", "/__pycache__"):
            assert (await fetch(ann.port, path)).startswith("HTTP/1.1 404")
        for host in ("games.example", f"{LOOPBACK}.example", f"{LOOPBACK}:1; script-src *", ""):
            assert (await fetch(ann.port, host=host)).startswith("HTTP/1.1 403")


@pytest.mark.parametrize("origin", [None, "null", "http://games.example", "http://127.0.0.1:1"])
async def test_another_sites_page_gets_no_socket(beside_gran, origin):
    async with beside_gran() as ann:
        with pytest.raises(InvalidStatus, match="403"):
            await ann.new_page().connect(origin=origin)


@pytest.mark.parametrize(
    "message",
    [
        "nonsense",
        b"\xff\x00",
        "[" * 4000,
        '{"type": "resize", "width": -1, "height": 1e99}',
        '{"type": "command", "text": "\\ud800"}',
        " " * (limits.MAX_MESSAGE_BYTES + 1) + '{"type": "ping"}',
    ],
    ids=["text", "bytes", "nested", "size", "surrogate", "too long"],
)
async def test_a_message_that_is_wrong_or_too_long_ends_that_socket(beside_gran, message):
    async with beside_gran() as ann:
        page = await ann.new_page().join("Max")
        await page.socket.send(message)
        await page.reading
        await (await page.open()).shows("Max you")


async def test_gestures_that_point_nowhere_do_nothing(beside_gran):
    async with beside_gran() as ann:
        page = await ann.new_page().join("Max")
        await page.gesture("tap", x=-5, y=1e300, touch=True)
        await page.gesture("press", place=99, touch=True)
        await page.gesture("keystroke", key="Dead")
        await page.send("press", frame=10**12, secondsShown=0, place=4, touch=True)
        await page.send("edit", revision=0, text="no field is open")
        await page.send("resize", width=100_000, height=100_000)
        await until(lambda: page.screen["columns"] > 40)
        assert page.screen["rows"] <= limits.MAX_ROWS and not ann.situation.room.members[2].ready


@pytest.mark.parametrize("flood", ["messages", "bytes"])
async def test_input_that_comes_too_fast_ends_that_socket(beside_gran, flood):
    async with beside_gran() as ann:
        page = await ann.new_page().join("Max")
        with suppress(ConnectionClosed):
            for _ in range(2000):
                await (page.send("ping") if flood == "messages" else page.socket.pong(b"x" * 125))
        await page.reading


async def test_a_page_that_reads_nothing_is_dropped_before_its_frames_pile_up(
    beside_gran, monkeypatch
):
    unsent, send = [], server._Page.send

    def send_and_measure(page, message):
        transport = page._connection.transport
        if not transport.is_closing():
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        send(page, message)
        unsent.append(transport.get_write_buffer_size())

    monkeypatch.setattr(server._Page, "send", send_and_measure)
    monkeypatch.setattr(limits, "MISSED_PROBES", 1000)  # so that silence is not what ends it
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 32_000)
    async with beside_gran() as ann:
        page = await ann.new_page().join("Max")
        page.socket.transport.pause_reading()
        with suppress(ConnectionClosed):
            while not ann.situation.room.locked_phones:
                await page.send("resize", width=3000, height=2000)
                await asyncio.sleep(2 / limits.INPUT_RATE[1])
        assert 0 < max(unsent) <= limits.MAX_UNSENT_BYTES


async def test_a_page_that_goes_silent_counts_as_locked(web_table, monkeypatch):
    monkeypatch.setattr(limits, "PROBE_SECONDS", 0.3)
    async with web_table() as ann:
        page = await ann.new_page().join("Max")
        page.socket.transport.pause_reading()
        await until(lambda: ann.situation.room.locked_phones)


@pytest.mark.parametrize(
    "limit",
    [
        {"MAX_CONNECTIONS": 3},
        {"MAX_CONNECTIONS_PER_ADDRESS": 3},
        {"WEB_CONNECTION_RATE": (3, 0.0)},
    ],
    ids=lambda limit: next(iter(limit)),
)
async def test_one_connection_too_many_is_refused(beside_gran, monkeypatch, limit):
    monkeypatch.setattr(limits, *limit.popitem())
    async with beside_gran() as ann:
        await ann.new_page().open(), await ann.new_page().open()
        with pytest.raises((InvalidMessage, ConnectionError)):
            await ann.new_page().open()


async def test_whoever_doesnt_ask_enter_or_get_in_is_sent_away_in_time(web_table, monkeypatch):
    monkeypatch.setattr(limits, "OPENING_SECONDS", 1)
    monkeypatch.setattr(limits, "SEATING_SECONDS", 1)
    async with web_table() as ann:
        reader, writer = await asyncio.open_connection(LOOPBACK, ann.port)
        silent, nameless = await ann.new_page().connect(), await ann.new_page().open()
        await silent.socket.wait_closed()
        await nameless.reading
        assert await reader.read() == b"" and "in time" in nameless.end["lines"][0]
        writer.close()


@pytest.mark.parametrize("limit", ["MAX_STAYS", "MAX_STAYS_PER_ADDRESS"])
async def test_abandoned_stays_make_room_for_new_ones(beside_gran, monkeypatch, limit):
    stays, new_stay = [], guests.Stay
    monkeypatch.setattr(guests, "Stay", lambda *args: stays.append(new_stay(*args)) or stays[-1])
    monkeypatch.setattr(limits, limit, 3)
    async with beside_gran() as ann:
        for _ in range(6):
            page = await ann.new_page().open()
            await page.shows("Type your name")
            await page.close()
            await until(lambda: stays[-1].page is None)
        await ann.send(rq.Ready(False))
        assert [stay.task.done() for stay in stays] == [False, *[True] * 4, False, False]
