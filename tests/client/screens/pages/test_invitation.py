"""The code for phones: where it is shown, and that it is whole."""

import pytest
import segno

from tests.support.clients.staged import staged
from tests.support.positions import position
from unoflip_client.screens.drawing.qr_code import BORDER
from unoflip_net.config.settings import Settings
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Progress

ADDRESS = "http://192.168.100.200:47180"
HOSTING = {"owner": 0, "founder": 0, "addresses": ["192.168.100.200:47112"]}
OPEN = HOSTING | {"web_port": 47180, "ssh_port": 47122, "private": True}
CHECK_IN = Progress(0, 4, "Check-in is open.", None, [], entry_open=True)
PROJECTED = OPEN | {"kind": "tournament", "progress": CHECK_IN, "owner": None, "founder": None}
BLACK, WHITE = "14101c", "ffffff"


def has_whole_code(screen):
    """Whether the screen has the address's code, square by square, in black on white."""
    wanted = segno.make_qr(ADDRESS, error="L").matrix_iter(border=BORDER)
    wanted = ["".join(map(str, row)) for row in wanted]
    rows = []
    for y in range(screen.screen.lines):
        cells = [screen.screen.buffer[y][x] for x in range(screen.screen.columns)]
        for half in "▀▄":
            colours = [cell.fg if cell.data == half else cell.bg for cell in cells]
            rows.append("".join({BLACK: "1", WHITE: "0"}.get(colour, "?") for colour in colours))
    return any(
        [row[x : x + len(wanted)] for row in rows[y : y + len(wanted)]] == wanted
        for y in range(len(rows))
        for x in range(screen.screen.columns)
    )


@pytest.mark.parametrize("size", [(79, 24), (80, 24), (120, 34)])
@pytest.mark.parametrize("watch", [False, True], ids=["lobby", "projector"])
async def test_the_lobby_and_the_projector_show_the_code_and_its_address(size, watch):
    async with staged(room=PROJECTED if watch else OPEN, watch=watch, size=size) as screen:
        assert has_whole_code(screen) and ADDRESS in screen.text and "unoflip join" in screen.text


@pytest.mark.parametrize("size", [(80, 24), (40, 24)])
@pytest.mark.parametrize("top", ["red 3", "teal 3"])
async def test_invite_shows_it_on_both_sides_of_the_cards(size, top):
    game = position(top, [top, top], turn=1)
    async with staged(game, room=OPEN | {"owner": 1}, size=size) as screen:
        await screen.press("m", "v")
        assert has_whole_code(screen)
        await screen.press("end")
        assert ADDRESS in screen.text


async def test_ascii_shows_the_address_alone():
    async with staged(room=OPEN, settings=Settings(ascii=True)) as screen:
        assert ADDRESS in screen.text and "scan" not in screen.text and "#" not in screen.text


async def test_a_table_that_waits_for_a_phone_shows_the_code():
    room = OPEN | {"paused": "waiting", "missing_phones": [1]}
    async with staged(position("red 3", ["red 1", "red 2"]), room=room, size=(80, 24)) as screen:
        assert has_whole_code(screen) and "Bo is missing" in screen.text
        screen.host.show_room(paused=None, missing_phones=[])
        await screen.drawn()
        assert not has_whole_code(screen)


async def test_one_key_lets_phones_in_and_shutting_them_out_asks_first():
    async with staged(room=HOSTING) as screen:
        assert "p phones" in screen.text
        await screen.press("p")
        screen.host.show_room(web_port=47180)
        await screen.press("p")
        assert screen.host.requests == [rq.Web(True)]
        await screen.press("y")
        assert screen.host.requests == [rq.Web(True), rq.Web(False)]
