"""The terminal is understood, and always given back."""

import asyncio
import os
import select
import subprocess
import sys

import pytest
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.layout.screen import Char
from prompt_toolkit.output import ColorDepth, DummyOutput
from prompt_toolkit.output.vt100 import Vt100_Output

from tests.support.clients.terminal import terminal
from tests.support.processes import UNOFLIP, wait_until
from unoflip_client.screens.terminal.display import TerminalDisplay, color_depth
from unoflip_client.screens.terminal.keyboard import Keyboard
from unoflip_client.screens.terminal.process import draws_glyphs_wide
from unoflip_client.screens.toolkit.canvas import Canvas, Frame
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import theme_for
from unoflip_client.terminal_input.reader import Pressed
from unoflip_net.cli import run
from unoflip_net.config.settings import Settings

RESTORED = ("\x1b[?1049l", "\x1b[?1000l", "\x1b[?25h", "\x1b[23;2t")


@pytest.mark.parametrize(
    ("environment", "depth"),
    [
        ({"TERM": "xterm-256color"}, ColorDepth.DEPTH_8_BIT),
        ({"COLORTERM": "truecolor"}, ColorDepth.DEPTH_24_BIT),
        ({"COLORTERM": "truecolor", "NO_COLOR": "1"}, ColorDepth.DEPTH_1_BIT),
        ({"TERM": "xterm-16color"}, ColorDepth.DEPTH_4_BIT),
        ({"TERM": "vte-256color"}, ColorDepth.DEPTH_8_BIT),
        ({"TERM": "vt220"}, ColorDepth.DEPTH_1_BIT),
        ({"TERM": "linux"}, ColorDepth.DEPTH_4_BIT),
    ],
)
def test_the_colour_depth_follows_the_environment(environment, depth):
    output = Vt100_Output(sys.stdout, lambda: None, environment.get("TERM"))
    assert color_depth(output, environment) is depth


@pytest.mark.parametrize("where", ["key", "drawing", "task"])
async def test_a_crash_restores_the_terminal_and_is_raised(where):
    def crash(*_):
        raise ZeroDivisionError

    async def program(shell):
        async def crash_later():
            crash()

        page = Waiting("Fine so far.", shell.exit)
        actions = {
            "key": crash,
            "drawing": lambda: setattr(page, "draw", crash),
            "task": lambda: shell.spawn(crash_later()),
        }
        page.keys = lambda: [Key("x", "", actions[where])]
        shell.show(page)
        await asyncio.Event().wait()

    async with terminal(program) as screen:
        await screen.press("x")
        with pytest.raises(ZeroDivisionError):
            await screen.closed()
        ending = screen.written.rpartition("Fine so far.")[2]
        assert all(sequence in ending for sequence in RESTORED)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_sigterm_restores_the_terminal():
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes, written = termios.tcgetattr(theirs), bytearray()

    def has_written(text):
        while select.select([ours], [], [], 0)[0]:
            written.extend(os.read(ours, 65536))
        return text.encode() in written

    process = subprocess.Popen(
        [*UNOFLIP, "join", "No such game", "--name", "Ann", "--bind", "127.0.0.1"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=dict(os.environ, TERM="xterm"),
    )
    try:
        wait_until(lambda: has_written("quit"))
        assert termios.tcgetattr(theirs) != modes
        written.clear()
        process.terminate()
        wait_until(lambda: has_written("") and process.poll() is not None)
        assert all(map(has_written, RESTORED)) and not has_written("Traceback")
        assert termios.tcgetattr(theirs) == modes
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


async def test_a_console_without_escape_codes_is_sent_none():
    async def program(_):
        return "Done."

    output, written = DummyOutput(), []
    output.write_raw = written.append
    with create_pipe_input() as pipe:
        assert await Shell(Settings(), TerminalDisplay(pipe, output)).run(program) == "Done."
    assert "\x1b" not in "".join(written)


def test_a_console_that_cant_show_a_screen_gets_plain_mode(monkeypatch):
    monkeypatch.setattr("unoflip_client.commands.player.has_terminal", lambda: True)
    monkeypatch.setattr("unoflip_client.screens.terminal.process.create_output", lambda: 1 / 0)
    monkeypatch.setattr("unoflip_client.plain.app.run_plain", lambda *_: 7)
    assert run(["--bind", "127.0.0.1"]) == 7


@pytest.mark.parametrize(
    ("code_page", "environment", "wide"),
    [
        *[(f"cp{number}", {}, True) for number in (932, 936, 949, 950)],
        ("cp932", {"WT_SESSION": "1"}, False),
        ("cp437", {}, False),
        ("UTF-8", {}, False),
    ],
)
def test_east_asian_classic_consoles_get_ascii(monkeypatch, code_page, environment, wide):
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(os, "device_encoding", lambda _: code_page)
    assert draws_glyphs_wide() == wide


def test_surrogate_halves_are_joined_across_reads_and_lone_ones_dropped():
    keyboard = Keyboard()
    reads = [keyboard.read([Pressed(half)]) for half in "\ud83d\ude00\ude00\ud83da"]
    assert [stroke.text for read in reads for stroke in read] == ["😀", "a"]


@pytest.mark.parametrize("x", range(8))
def test_drawing_over_part_of_a_joined_character_blanks_the_rest(x):
    frame = Frame([[Char(" ")] * 9], 0, False, "utf-8")
    canvas = Canvas(frame, theme_for("dark", ColorDepth.DEPTH_8_BIT))
    canvas.put(1, 0, "👨\u200d👩\u200d👧")
    canvas.put(x, 0, "#")
    assert sum(cell.width for cell in frame.rows[0]) == 9
    assert any("👧" in cell.char for cell in frame.rows[0]) == (x in (0, 7))
