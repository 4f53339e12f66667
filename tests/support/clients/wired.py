"""A staged table behind a real pseudo-terminal or the real gateway, on a clock that tests move."""

import asyncio
import os
from contextlib import asynccontextmanager
from functools import partial

import asyncssh
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_input
from prompt_toolkit.output import DummyOutput

from tests.support.clients.staged import StagedSession
from tests.support.clients.terminal import FakeClock
from tests.support.hosts import LOOPBACK, until
from unoflip_client.gateway.ssh import channel
from unoflip_client.profile import Profile
from unoflip_client.screens.terminal.display import TerminalDisplay
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.visiting import stay
from unoflip_client.visit import Visit
from unoflip_net.config.settings import Settings

SIZE = (160, 40)


class Wire:
    """Sends bytes to a shell, and waits until its display has read them."""

    def __init__(self, game):
        self.clock, self.host = FakeClock(), StagedSession(game)
        self.shell = self.write = None
        self._received = bytearray()

    def visit(self):
        return Visit(Profile(None, Settings(animations=False)), self.host, "person", self.clock)

    def make_shell(self, settings, display):
        handle = display.type

        def count_and_handle(text):
            self._received += text.encode("utf-8", "surrogateescape")
            handle(text)

        display.type, self._display = count_and_handle, display
        self.shell = Shell(settings, display, self.clock)
        return self.shell

    async def arrive(self):
        await until(lambda: self.host._status == "connected")
        self.host.arrive({"owner": 0})
        await self.wait(2)

    @property
    def text(self):
        rows = self.shell.paint(*SIZE).rows
        return "\n".join("".join(cell.char for cell in row) for row in rows)

    @property
    def draft(self):
        """What stands in the chat, or None while it is closed."""
        field = self.shell.pages[0].field()
        return field and field.text

    async def send(self, data, *, then_pause=True):
        self._display.escape_seconds = 0 if then_pause else 60
        self._received.clear()
        self.write(data)
        await until(lambda: self._received == data)
        if then_pause:
            await until(lambda: not self._display.pause_timer)

    async def wait(self, seconds):
        """Let time pass in small steps, so that the host can answer in between."""
        steps = max(round(seconds / 0.01), 1)
        for _ in range(steps):
            self.clock.advance(seconds / steps)
            await asyncio.sleep(0)

    async def press(self, *keys):
        for key in keys:
            await self.send(key)
            await self.wait(1.5)

    async def hold(self, key, *, delay, seconds, interval=0.033):
        """Send a key as a keyboard does while it is held down."""
        await self.send(key)
        await self.wait(delay)
        for _ in range(round((seconds - delay) / interval)):
            await self.send(key)
            await self.wait(interval)
        await self.wait(1.5)


@asynccontextmanager
async def on_pseudo_terminal(game):
    wire = Wire(game)
    ours, theirs = os.openpty()
    wire.write = partial(os.write, ours)
    with open(ours, "wb"), open(theirs, encoding="utf-8") as keyboard:  # noqa: PTH123
        display = TerminalDisplay(create_input(keyboard), DummyOutput())
        shell = wire.make_shell(Settings(animations=False), display)
        with create_app_session(display.application.input, display.application.output):
            running = asyncio.create_task(shell.run(partial(stay, visit=wire.visit())))
        try:
            await wire.arrive()
            yield wire
        finally:
            shell.exit()
            await running


@asynccontextmanager
async def through_gateway(game, table, ssh, monkeypatch):
    wire = Wire(game)
    monkeypatch.setattr(channel, "Shell", wire.make_shell)
    monkeypatch.setattr(channel.GuestChannel, "_new_visit", lambda _: wire.visit())
    monkeypatch.setattr(channel.limits, "TYPING_RATE", (1_000_000, 1.0))  # time is squeezed here
    no_files = {"client_keys": None, "agent_path": None, "config": None, "known_hosts": None}
    async with (
        table(),
        asyncssh.connect(LOOPBACK, ssh.port, username="Bo", password="", **no_files) as client,
    ):
        guest = await client.create_process(term_type="xterm", term_size=SIZE, encoding=None)
        wire.write = guest.stdin.write
        await wire.arrive()
        yield wire
