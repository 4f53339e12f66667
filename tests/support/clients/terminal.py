"""The real full-screen client on pipe input, a pyte screen, and a clock that tests move."""

import asyncio
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import pyte
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.screens.terminal.display import TerminalDisplay
from unoflip_client.screens.toolkit.guards.prose import HOLD_SECONDS, PAUSE_SECONDS
from unoflip_client.screens.toolkit.guards.repeats import STREAM_SECONDS
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.settings import Settings
from unoflip_net.errors import UnoflipError

PATIENCE = 60  # only ever used up by a failing test
KEYS = {
    "enter": "\r",
    "escape": "\x1b",
    "tab": "\t",
    "backspace": "\x7f",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "ctrl-c": "\x03",
    "ctrl-u": "\x15",
}


@dataclass
class _Timer:
    due: float
    callback: object

    def cancel(self):
        self.callback = None


class FakeClock:
    def __init__(self):
        self.now, self._timers = 0.0, []

    def time(self):
        return self.now

    def call_later(self, delay, callback):
        self._timers.append(_Timer(self.now + delay, callback))
        return self._timers[-1]

    @property
    def pending(self):
        return [timer for timer in self._timers if timer.callback]

    def advance(self, seconds):
        self.now += seconds
        due = [timer for timer in self.pending if timer.due <= self.now]
        self._timers = [timer for timer in self.pending if timer.due > self.now]
        for timer in due:
            if timer.callback:
                timer.callback()


class _Glass:
    """A file that is a pyte screen."""

    def __init__(self, screen, encoding):
        self.encoding, self.written = encoding, []
        self._stream = pyte.Stream(screen)

    def write(self, text):
        self.written.append(text)
        self._stream.feed(text)

    def flush(self):
        pass


class Terminal:
    def __init__(self, pipe, size, encoding, depth, settings):
        self.screen, self.clock = pyte.Screen(*size), FakeClock()
        self._pipe, self._glass = pipe, _Glass(self.screen, encoding)
        self.output = Vt100_Output(self._glass, self._size, "xterm", enable_cpr=False)
        self.display = TerminalDisplay(pipe, self.output, depth)
        self.shell = Shell(settings, self.display, self.clock)
        self.app = self.display.application
        self.task = None
        self._keys_handled = 0
        self.display.escape_seconds = 0
        self.app.key_processor.after_key_press += self._count_key

    def _size(self):
        return Size(self.screen.lines, self.screen.columns)

    def _count_key(self, _):
        self._keys_handled += 1

    @property
    def lines(self):
        rows = [self.screen.buffer[y] for y in range(self.screen.lines)]
        return ["".join([row[x].data for x in range(self.screen.columns)]) for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def footer(self):
        return self.lines[-1]

    @property
    def written(self):
        """Everything that was sent to the terminal, escape sequences included."""
        return "".join(self._glass.written)

    def find(self, text):
        """The column and row where the text last appears."""
        for y in reversed(range(self.screen.lines)):
            cells = [self.screen.buffer[y][x].data for x in range(self.screen.columns)]
            for x in range(len(cells)):
                if cells[x] and "".join(cells[x:]).startswith(text):
                    return x, y
        raise AssertionError(f"{text!r} is not on the screen:\n{self.text}")

    def cell(self, text):
        x, y = self.find(text)
        return self.screen.buffer[y][x]

    async def until(self, condition, pause=0.005):
        try:
            async with asyncio.timeout(PATIENCE):
                while not (result := condition()):
                    if self.task.done():
                        raise AssertionError(f"the screen closed: {self.task.result()!r}")
                    await asyncio.sleep(pause)
        except TimeoutError:
            raise AssertionError(f"the condition never held:\n{self.text}") from None
        return result

    async def shows(self, text):
        await self.until(lambda: text in self.text)

    async def drawn(self):
        """Wait until the screen is up to date."""
        await asyncio.sleep(0)
        await self.until(lambda: self.task.done() or not self.app.invalidated, pause=0)

    async def wait(self, seconds):
        self.clock.advance(seconds)
        await self.drawn()

    async def send(self, sequence):
        """One key or click, with no time passing."""
        handled = self._keys_handled
        self._pipe.send_text(sequence)
        await self.until(lambda: self._keys_handled > handled or self.task.done(), pause=0)
        await self.until(lambda: not self.display.pause_timer, pause=0)
        await self.drawn()

    async def press(self, *keys):
        """Press keys as a person does, who takes a moment to read the screen first."""
        for key in keys:
            self.clock.advance(PAUSE_SECONDS + 0.05)
            await self.send(KEYS.get(key, key))
            if self.shell.repeats.is_waiting:
                await self.wait(STREAM_SECONDS)
            if self.shell.prose._held:
                await self.wait(HOLD_SECONDS)

    async def type(self, text, gap=0):
        for character in text:
            self.clock.advance(gap)
            await self.send(character)

    async def click(self, text):
        x, y = self.find(text)
        await self.press(f"\x1b[<0;{x + 1};{y + 1}M")

    async def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.shell.redraw()
        await self.drawn()

    async def closed(self):
        """The closing sentence."""
        async with asyncio.timeout(PATIENCE):
            return await self.task


@asynccontextmanager
async def terminal(
    program,
    size=(80, 24),
    encoding="utf-8",
    depth=ColorDepth.DEPTH_24_BIT,
    settings=None,
    unused_columns=0,
):
    """Run a program, such as `partial(follow, plan, own_profile())`, until the block ends."""
    with create_pipe_input() as pipe:
        opened = Terminal(pipe, size, encoding, depth, settings or Settings(animations=False))
        opened.display.unused_columns = unused_columns

        async def run():
            with create_app_session(pipe, opened.output):
                return await opened.shell.run(program)

        opened.task = asyncio.create_task(run())
        try:
            await opened.until(lambda: opened.shell.pages, pause=0)
            await opened.drawn()
            yield opened
        finally:
            if not opened.task.done():
                opened.shell.exit()
                with suppress(UnoflipError):
                    await opened.task
