"""Each of prompt_toolkit's internals that the screens rely on still behaves as they expect."""

import asyncio
from importlib.resources import files

from prompt_toolkit import renderer

from tests.support.clients.terminal import terminal
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page


class TwoRows(Page):
    """A fixed row, and under it the name of the latest key."""

    def __init__(self, fixed):
        self.fixed, self.pressed = fixed, []

    def draw(self, canvas):
        canvas.put(0, 0, self.fixed)
        canvas.put(0, 1, " ".join(self.pressed[-1:]))

    def keys(self):
        names = ("escape", "alt-b", "b", "up")
        return [Key(name, "", lambda name=name: self.pressed.append(name)) for name in names]


def showing(page):
    async def program(shell):
        shell.show(page)
        await asyncio.Event().wait()

    return terminal(program)


async def test_keys_that_arrive_together_are_read_together():
    async with showing(page := TwoRows("")) as screen:
        await screen.press("\x1bb")
        assert page.pressed == ["alt-b"]


async def test_the_renderer_is_spared_the_rows_that_have_not_changed(monkeypatch):
    compared, compare = [], renderer._output_screen_diff

    def spy(app, output, screen, *rest, **options):
        compared.append([y for y, row in screen.data_buffer.items() if row])
        return compare(app, output, screen, *rest, **options)

    async with showing(TwoRows("Stays")) as screen:
        monkeypatch.setattr(renderer, "_output_screen_diff", spy)
        await screen.press("\x1bb", "up")
        assert [row.strip() for row in screen.lines[:2]] == ["Stays", "up"]
        assert {y for rows in compared for y in rows} == {1}


async def test_the_renderer_writes_each_joined_character_by_itself():
    async with showing(TwoRows("a👍🏽b")) as screen:
        assert "\x1b[4X\x1b7👍🏽\x1b8\x1b[4C" in screen.written


def test_a_newer_windows_console_keeps_its_parser_under_the_known_names():
    """Only Windows can import that module, so this reads it."""
    source = files("prompt_toolkit.input").joinpath("win32.py").read_text(encoding="utf-8")
    assert "self.console_input_reader = Vt100ConsoleInputReader()" in source
    assert "self._vt100_parser = Vt100Parser(" in source


def test_a_newer_windows_console_keeps_its_vt100_output_under_the_known_name():
    """Only Windows can import that module, so this reads it."""
    source = files("prompt_toolkit.output").joinpath("windows10.py").read_text(encoding="utf-8")
    assert "self.vt100_output = Vt100_Output(" in source
