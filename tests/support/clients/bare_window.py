"""A window with no terminal, which is quick enough to try many sizes, and is worked by clicks."""

import asyncio
import re
from contextlib import asynccontextmanager

from tests.support.clients.terminal import FakeClock
from tests.support.hosts import until
from unoflip_client.profile import Profile
from unoflip_client.screens.toolkit.footer import footer_rows
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import ColorDepth, theme_for
from unoflip_client.screens.visiting import stay
from unoflip_client.visit import Visit
from unoflip_net.config.settings import Settings
from unoflip_net.storage import paths

MOST_PAGES = 50


class BareWindow:
    """It leaves its last column unused, as Windows does."""

    encoding, unused_columns, controls = "utf-8", 1, "terminal"

    def __init__(self, size):
        self.size = size
        self.clock = FakeClock()
        self.shell = Shell(Settings(animations=False), self, self.clock)
        self.profile = Profile(paths.home(), self.shell.settings)
        self._closed = asyncio.Event()

    # As a display

    async def run(self, shell, on_open):
        on_open()
        await self._closed.wait()

    def close(self):
        self._closed.set()

    def invalidate(self):
        pass

    def ring(self):
        pass

    def theme(self, side):
        return theme_for(side, ColorDepth.DEPTH_24_BIT)

    # As a player

    def _paint(self):
        width, height = self.size
        self._frame = self.shell.paint(width - self.unused_columns, height)
        assert not self._closed.is_set(), self.shell._outcome
        return [[cell.char for cell in row] for row in self._frame.rows]

    @property
    def lines(self):
        return ["".join(row) for row in self._paint()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def footer(self):
        return "\n".join(self.lines[-footer_rows(self._frame) :])

    def _button(self, text, *, in_footer=False):
        """The last place where a text can be clicked, or None."""
        rows = self._paint()
        body_rows = len(rows) - footer_rows(self._frame)
        for y in reversed(range(body_rows, len(rows)) if in_footer else range(body_rows)):
            if text in "".join(rows[y]):
                for x in reversed(range(len(rows[y]))):
                    if "".join(rows[y][x:]).startswith(text) and self._frame.click_at(x, y):
                        return x, y
        return None

    def try_click(self, text, *, in_footer=False):
        """Click a text if it can be clicked, and return whether it could."""
        self.clock.advance(1)
        place = self._button(text, in_footer=in_footer)
        if place:
            self.shell.click(*place)
        return place is not None

    def click(self, text):
        """Click a text, after scrolling down to it if need be."""
        for _ in range(MOST_PAGES):
            if self.try_click(text):
                return
            assert self.try_click("▼"), f"{text!r} can't be clicked:\n{self.text}"
        raise AssertionError(f"{text!r} is on no page")

    def click_key(self, label):
        """Click a key in the footer, or else in the menu of those that it has no room for."""
        if not self.try_click(label, in_footer=True):
            assert self.try_click(". more", in_footer=True), self.text
            self.click(label[0].upper() + label[1:])

    def pages(self, arrow="▼", *, in_footer=False):
        """The text now, and after each click on an arrow that brings something new."""
        seen = [self.text]
        while self.try_click(arrow, in_footer=in_footer):
            text = self.text
            if _without_clocks(text) in map(_without_clocks, seen):
                break
            seen.append(text)
        return seen


def _without_clocks(text):
    return re.sub(r" *\d+:\d\d ", "", text)


@asynccontextmanager
async def bare_window(size, program):
    """Run `program(window)` until the block ends."""
    window = BareWindow(size)
    running = asyncio.create_task(window.shell.run(lambda shell: program(window)))
    try:
        await until(lambda: window.shell.pages or running.done())
        yield window
    finally:
        window.shell.exit()
        await running


@asynccontextmanager
async def visiting(size, host):
    """A window on a staged host, which has said nothing yet."""

    def program(window):
        return stay(window.shell, Visit(window.profile, host, "person", window.clock))

    async with bare_window(size, program) as window:
        await until(lambda: host._status == "connected")
        yield window
