"""What keyboards and terminals send, as bytes, through a pseudo-terminal and the gateway."""

import sys
from functools import partial

import pytest

from tests.support.clients.wired import on_pseudo_terminal, through_gateway
from tests.support.positions import position
from unoflip_net.engine.actions import DRAW, PASS
from unoflip_protocol.messages.requests import Chat

REPLIES = [
    b"\x1b]11;rgb:0000/0000/0000\x1b\\",
    b"\x1b]10;rgb:ffff/ffff/ffff\x07",
    b"\x1bP>|tmux 3.4\x1b\\",
    b"\x9d11;rgb:0000/0000/0000\x9c\x9b?62;4c",
    "\x90>|tmux 3.4\x9c".encode(),
    b"\x1b_Gi=1;OK\x1b\\",
    b"\x1b^private\x1b\\\x1bXstring\x1b\\",
    b"\x1b]52;c;" + b"QUJD" * 400 + b"\x07",
    b"\x1b[?62;4c\x1b[>1;10;0c\x1b[12;40R\x1b[?2026;2$y\x1b[?1u\x1b[I\x1b[O\x1b[8;24;80t",
    b"\x1b[" + b"1;" * 400 + b"7m",
    b"\x1b[;M\x1b[M\xff\x00!\x1b[201~\x1b[99999999999u",
]


@pytest.fixture(params=["pseudo-terminal", "gateway"])
def wired(request, monkeypatch):
    if request.param == "gateway":
        table, ssh = request.getfixturevalue("table"), request.getfixturevalue("ssh")
        return partial(through_gateway, table=table, ssh=ssh, monkeypatch=monkeypatch)
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    return on_pseudo_terminal


def with_a_seven():
    return position("red 3", ["red 7, blue 1, blue 2", "green 2, green 3"])


def drawing_a_card_that_fits():
    return position("red 3", ["blue 1, blue 2", "green 2"], draw="red 9")


def playing_on_and_on():
    """With two players, each skip brings the next prompt at once."""
    return position("red 3", ["red skip, red skip, red skip, red skip, blue 1", "green 2"])


@pytest.mark.parametrize(("delay", "interval"), [(0.25, 0.033), (0.66, 0.04), (1, 0.09)])
async def test_a_held_key_makes_one_move(wired, delay, interval):
    async with wired(drawing_a_card_that_fits()) as wire:
        await wire.hold(b"d", delay=delay, seconds=1.5, interval=interval)
        assert wire.host.moves == [DRAW] and wire.draft is None
    async with wired(playing_on_and_on()) as wire:
        await wire.hold(b"\r", delay=delay, seconds=1.5, interval=interval)
        assert len(wire.host.moves) == 1


async def test_a_held_key_answers_no_question_that_it_opened(wired):
    async with wired(with_a_seven()) as wire:
        await wire.hold(b"\x03", delay=0.5, seconds=1)
        assert "Quit?" in wire.text
        await wire.hold(b"\x1b", delay=0.5, seconds=1)
        assert "Quit?" not in wire.text and "Menu" not in wire.text


@pytest.mark.parametrize("gap", [0.25, 0.66])
async def test_deliberate_presses_all_count(wired, gap):
    async with wired(playing_on_and_on()) as wire:
        await wire.send(b"\r")
        await wire.wait(gap)
        await wire.press(b"\r")
        assert len(wire.host.moves) == 2
    async with wired(drawing_a_card_that_fits()) as wire:
        await wire.send(b"d")
        await wire.wait(0.25 + gap)
        await wire.press(b"d")
        assert wire.host.moves == [DRAW, PASS]


async def test_letters_arrows_and_backspace_repeat_in_a_line(wired):
    async with wired(with_a_seven()) as wire:
        await wire.press(b"t")
        held = {"delay": 0.25, "interval": 0.05}
        await wire.hold(b"o", seconds=0.7, **held)
        await wire.hold(b"\x1b[D", seconds=0.35, **held)
        await wire.hold(b"\x7f", seconds=0.4, **held)
        await wire.press(b"|")
        assert wire.draft == "ooo|ooo"


async def test_a_terminals_replies_are_no_typing(wired):
    async with wired(with_a_seven()) as wire:
        before = wire.text
        for reply in REPLIES:
            await wire.press(reply)
            assert wire.text == before, reply
        for part in (b"\x1b]", b"11;rgb:00", b"00/0000\x1b", b"\\"):  # over a slow link
            await wire.send(part)
            await wire.wait(0.2)
        await wire.send(REPLIES[0] + b"\r")
        assert [move.do for move in wire.host.moves] == ["play"] and len(wire.host.requests) == 1


@pytest.mark.parametrize(
    ("escape", "ctrl_c", "enter"),
    [
        (b"\x1b[27u", b"\x1b[99;5u", b"\r"),
        (b"\x1b[27;129:1u\x1b[27;129:3u", b"\x1b[99;133u", b"\x1b[57414u"),  # with Num Lock
        (b"\x1b[27;1;27~", b"\x1b[27;5;99~", b"\x1b[27;1;13~"),  # xterm's modifyOtherKeys
    ],
)
async def test_keys_work_in_a_mode_that_was_left_on(wired, escape, ctrl_c, enter):
    async with wired(with_a_seven()) as wire:
        await wire.press(b"t", b"\x1b[104;2ui", enter, escape)
        assert wire.host.requests == [Chat("Hi")] and wire.draft is None
        await wire.press(ctrl_c)
        assert "Quit?" in wire.text


async def test_an_unmarked_paste_waits_in_the_chat(wired):
    async with wired(with_a_seven()) as wire:
        for paste in ("private note\r", "77\r", "7\n", "77\r\n", "the end\r", "one\rtwo\r"):
            await wire.press(paste.encode())
            assert wire.draft.split() == paste.split()
            await wire.press(b"\x15", b"\x1b")
        for paste in ("private note\r", "77\r"):  # some terminals send a paste slowly
            for char in paste:
                await wire.send(char.encode())
                await wire.wait(0.005)
            await wire.wait(2)
            assert wire.draft == f"{paste.strip()} "
            await wire.press(b"\x15", b"\x1b")
        await wire.press(b"t", b"private note\r")
        assert wire.host.requests == []
        await wire.press(b"\r")
        assert wire.host.requests == [Chat("private note")]


@pytest.mark.parametrize("start", [b"\x1b[200~note", b"\x1b]11;rgb", b"\x1b[1;"])
async def test_what_never_ends_swallows_neither_ctrl_c_nor_later_keys(wired, start):
    async with wired(with_a_seven()) as wire:
        await wire.send(start)
        await wire.press(b"\x03")
        assert "Quit?" in wire.text
        await wire.press(b"n", b"t", b"\x15", start, b"!")
        assert wire.draft == ("note!" if b"note" in start else "!")


@pytest.mark.parametrize("style", ["old", "rxvt", "sgr"])
async def test_a_click_counts_far_to_the_right(wired, style):
    async with wired(with_a_seven()) as wire:
        column, row = 150, 10  # on the log
        reports = {
            "old": b"\x1b[M" + bytes([32, 32 + column, 32 + row]),
            "rxvt": b"\x1b[32;%d;%dM" % (column, row),
            "sgr": b"\x1b[<0;%d;%dM" % (column, row),
        }
        clicks = []
        wire.shell.click = lambda *cell: clicks.append(cell)
        await wire.press(reports[style])
        assert clicks == [(column - 1, row - 1)] and wire.draft is None
