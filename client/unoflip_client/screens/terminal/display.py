"""A shell's display on a terminal: the one adapter to prompt_toolkit's application."""

import asyncio
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.key_binding.bindings.mouse import load_mouse_bindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandler, MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth, Output

from unoflip_client.screens.terminal import internals
from unoflip_client.screens.terminal.keyboard import Keyboard
from unoflip_client.screens.toolkit.canvas import Controls
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import Theme, theme_for
from unoflip_client.terminal_input.dialects import LEFT_BUTTON, WHEEL_DOWN, WHEEL_UP, MouseReport
from unoflip_client.terminal_input.reader import ESCAPE_SECONDS, InputReader, KeyOrPaste
from unoflip_net.engine.cards import Side

SAVE_TITLE, RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
_DEC_TERMINAL = re.compile(r"vt\d+")


class TerminalDisplay:
    """A `Display` that leaves the terminal as it found it, however the shell ends."""

    controls: Controls = "terminal"
    owns_process = True  # so Ctrl-Z suspends the process, and SIGINT is a key
    unused_columns = 1 if sys.platform == "win32" else 0  # prompt_toolkit keeps off the last one
    escape_seconds = ESCAPE_SECONDS

    def __init__(self, input: Input, output: Output, depth: ColorDepth | None = None) -> None:
        self._output = output
        self._depth = depth or color_depth(output, os.environ)
        self._reader = InputReader()
        self._keyboard = Keyboard()
        self.pause_timer: asyncio.TimerHandle | None = None  # runs while an Escape is in doubt
        self._title = ""
        self._rows: list[list[Char]] = []  # as the terminal shows them
        self.application: Application[None] = _Application(
            self.invalidate,
            Layout(_WholeScreen(self._paint)),
            key_bindings=self._bindings(),
            full_screen=True,
            mouse_support=True,
            color_depth=self._depth,
            include_default_pygments_style=False,
            max_render_postpone_time=None,
            erase_when_done=True,
            input=input,
            output=output,
        )
        internals.leave_unparsed(input)
        internals.keep_columns(output)

    @property
    def encoding(self) -> str:
        return self._output.encoding() or "ascii"

    def theme(self, side: Side) -> Theme:
        return theme_for(side, self._depth)

    async def run(self, shell: Shell, on_open: Callable[[], None]) -> None:
        self._shell = shell
        internals.write_escape(self._output, SAVE_TITLE)
        try:
            with suppress(EOFError):  # the terminal has gone
                await self.application.run_async(
                    on_open, set_exception_handler=False, handle_sigint=self.owns_process
                )
        finally:
            self._stop_pause_timer()
            self._output.clear_title()
            internals.write_escape(self._output, RESTORE_TITLE)
            self._output.flush()

    def close(self) -> None:
        if self.application.future and not self.application.future.done():
            self.application.exit()

    def invalidate(self) -> None:
        Application.invalidate(self.application)

    def ring(self) -> None:
        self._output.bell()

    def type(self, text: str) -> None:
        """Handle text that has arrived from the terminal."""
        self._stop_pause_timer()
        self._report(self._reader.feed(text, self._shell.clock.time()))
        if self._reader.awaits_pause:
            loop = asyncio.get_running_loop()
            self.pause_timer = loop.call_later(self.escape_seconds, self._on_pause)

    def _on_pause(self) -> None:
        self.pause_timer = None
        self._report(self._reader.pause())

    def _stop_pause_timer(self) -> None:
        if self.pause_timer:
            self.pause_timer.cancel()
            self.pause_timer = None

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        # Eager bindings hide all of prompt_toolkit's own, so the one for clicks is added again.
        bindings.add(Keys.Any, eager=True)(
            lambda event: self.type(internals.take_whole_read(event))
        )
        bindings.add(Keys.SIGINT, eager=True)(lambda _: self._shell.interrupt())
        for binding in load_mouse_bindings().get_bindings_for_keys((Keys.WindowsMouseEvent,)):
            bindings.add(*binding.keys, eager=True)(binding.handler)
        return bindings

    def _report(self, inputs: list[KeyOrPaste]) -> None:
        for event in self._keyboard.read(inputs):
            if isinstance(event, MouseReport):
                self._report_mouse(event)
            elif event.name == Keys.ControlC:
                self._shell.interrupt()
            elif event.name == Keys.ControlL:
                self._shell.end_typing()
                self.application.renderer.clear()
                self.invalidate()
            elif event.name == Keys.ControlZ and self.owns_process:
                self._shell.end_typing()  # or a held move would wait for the process to go on
                self.application.suspend_to_background()
            else:
                self._shell.press(event)

    def _report_mouse(self, report: MouseReport) -> None:
        if report.button == LEFT_BUTTON:
            self._shell.click(report.x, report.y)
        elif report.button == WHEEL_UP:
            self._shell.scroll(-1)
        elif report.button == WHEEL_DOWN:
            self._shell.scroll(1)

    def _on_mouse(self, event: MouseEvent) -> Any:
        """Handle the mouse of a classic Windows console, which sends no sequences."""
        if event.event_type == MouseEventType.SCROLL_UP:
            self._shell.scroll(-1)
        elif event.event_type == MouseEventType.SCROLL_DOWN:
            self._shell.scroll(1)
        elif event.event_type == MouseEventType.MOUSE_DOWN and event.button == MouseButton.LEFT:
            self._shell.click(*event.position)
        else:
            return NotImplemented  # so that moving the mouse redraws nothing
        return None

    def _paint(self, screen: Screen, mouse: MouseHandlers, position: WritePosition) -> None:
        frame = self._shell.paint(position.width, position.height)
        if frame.title and frame.title != self._title:
            self._title = frame.title
            self._output.set_title(frame.title)
        last_screen = self.application.renderer.last_rendered_screen
        internals.write_changed_rows(screen, frame.rows, last_screen, self._rows)
        self._rows = frame.rows
        screen.height = position.height
        whole_row = defaultdict[int, MouseHandler](lambda: self._on_mouse)
        for y in range(len(frame.rows)):
            mouse.mouse_handlers[y] = whole_row
        if frame.cursor:
            screen.show_cursor = True
            screen.set_cursor_position(self.application.layout.current_window, Point(*frame.cursor))


class _Application(Application[None]):
    """An application that asks its display for each redraw, so that a display can queue them."""

    def __init__(self, on_invalid: Callable[[], None], layout: Layout, **options: Any) -> None:
        self._on_invalid = on_invalid
        super().__init__(layout, **options)

    def invalidate(self) -> None:
        self._on_invalid()


class _WholeScreen(Window):
    """The whole screen as one window, which skips prompt_toolkit's slower text layout."""

    def __init__(self, paint: Callable[[Screen, MouseHandlers, WritePosition], None]) -> None:
        super().__init__()
        self._paint_frame = paint

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        self._paint_frame(screen, mouse_handlers, write_position)


def is_dec_terminal(term: str) -> bool:
    """Whether TERM names a VT100 or one of its successors, which have no colours or Unicode."""
    return _DEC_TERMINAL.match(term) is not None


def color_depth(output: Output, environment: Mapping[str, str]) -> ColorDepth:
    """How many colours a terminal has, going by its environment variables."""
    if environment.get("NO_COLOR"):
        return ColorDepth.DEPTH_1_BIT
    if (chosen := environment.get("PROMPT_TOOLKIT_COLOR_DEPTH")) in set(ColorDepth):
        return ColorDepth(chosen)
    term = environment.get("TERM", "")
    if environment.get("COLORTERM") in ("truecolor", "24bit"):
        return ColorDepth.DEPTH_24_BIT
    if is_dec_terminal(term):
        return ColorDepth.DEPTH_1_BIT
    if term == "ansi" or term.endswith(("-16color", "-color")):
        return ColorDepth.DEPTH_4_BIT
    return output.get_default_color_depth()
