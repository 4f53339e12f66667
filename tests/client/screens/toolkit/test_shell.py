"""The game's screens run on any display. This one is a few lines, and has no terminal."""

import asyncio
from contextlib import asynccontextmanager

from tests.support.clients.staged import StagedSession
from tests.support.clients.terminal import FakeClock
from tests.support.hosts import until
from tests.support.positions import position
from unoflip_client.profile import Profile
from unoflip_client.screens.toolkit.keys import Stroke
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import ColorDepth, theme_for
from unoflip_client.screens.visiting import stay
from unoflip_client.visit import Visit
from unoflip_net.config.settings import Settings
from unoflip_net.engine.actions import DRAW


class BareDisplay:
    encoding, unused_columns, controls = "utf-8", 0, "terminal"

    def __init__(self):
        self.closed = asyncio.Event()
        self.is_stale = False
        self.rings = 0

    async def run(self, shell, on_open):
        self.shell = shell
        on_open()
        await self.closed.wait()

    def close(self):
        self.closed.set()

    def invalidate(self):
        self.is_stale = True

    def ring(self):
        self.rings += 1

    def theme(self, side):
        return theme_for(side, ColorDepth.DEPTH_24_BIT)

    def paint(self):
        self.is_stale = False
        self.frame = self.shell.paint(80, 24)
        return ["".join(cell.char for cell in row) for row in self.frame.rows]


@asynccontextmanager
async def at_table():
    host = StagedSession(position("red 3", ["blue 5, blue 1", "green 2"]))
    display, clock = BareDisplay(), FakeClock()
    shell = Shell(Settings(animations=False, bell=True), display, clock)
    visit = Visit(Profile(None, shell.settings), host, "person", clock)
    display.running = asyncio.create_task(shell.run(lambda shell: stay(shell, visit)))
    await until(lambda: visit.situation.status == "connected")
    host.arrive({})
    clock.advance(1)
    yield display, host
    shell.exit()
    await display.running


async def test_a_frame_has_the_table_and_the_title_and_a_click_on_it_moves():
    async with at_table() as (display, host):
        rows = display.paint()
        assert any("Your turn: nothing fits" in row for row in rows)
        assert (display.frame.title, display.rings) == ("YOUR TURN - UNO Flip", 1)
        display.shell.click(rows[-1].index("d draw"), len(rows) - 1)
        assert host.moves == [DRAW] and display.is_stale


async def test_keys_and_the_wheel_ask_for_a_new_frame():
    async with at_table() as (display, _):
        display.paint()
        display.shell.scroll(-1)
        assert display.is_stale and any("What has happened" in row for row in display.paint())
        display.shell.press(Stroke("escape"))
        assert display.is_stale and not any("What has happened" in row for row in display.paint())


async def test_two_interrupts_end_the_shell_with_the_closing_sentence():
    async with at_table() as (display, _):
        display.shell.interrupt()
        assert any("Quit?" in row for row in display.paint())
        display.shell.clock.advance(2)
        display.shell.interrupt()
        assert (await display.running).startswith("You left the game")
