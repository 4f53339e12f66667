"""A shell's display on a terminal: the one adapter to prompt_toolkit's application."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.mouse import load_mouse_bindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandler, MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth, Output

from unoflip_client.screens.terminal import internals
from unoflip_client.screens.terminal.keyboard import Keyboard
from unoflip_client.screens.toolkit.keys import Stroke
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import Theme, theme_for
from unoflip_net.engine.cards import Side

SAVE_TITLE, RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
ESCAPE_SECONDS = 0.05  # to wait for the rest of a sequence, before Escape counts as a key
_NOT_KEYS = (Keys.CPRResponse, Keys.Ignore)
_WHITESPACE = ("enter", "tab")


class TerminalDisplay:
    """A `Display` that leaves the terminal as it found it, however the shell ends."""

    owns_process = True  # so Ctrl-Z suspends the process, and SIGINT is a key
    unused_columns = 1 if sys.platform == "win32" else 0  # prompt_toolkit keeps off the last one

    def __init__(self, input: Input, output: Output, depth: ColorDepth | None = None) -> None:
        self._output = output
        self._depth = depth or color_depth(output, os.environ)
        self._keyboard = Keyboard()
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
        self.application.ttimeoutlen = ESCAPE_SECONDS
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

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        # Eager bindings hide all of prompt_toolkit's own, so those of the mouse are added again.
        bindings.add(Keys.Any, eager=True)(self._on_keys)
        for binding in load_mouse_bindings().bindings:
            bindings.add(*binding.keys, eager=True)(binding.handler)
        return bindings

    def _on_keys(self, event: KeyPressEvent) -> None:
        presses = internals.take_whole_read(event)
        strokes = self._keyboard.read([press for press in presses if press.key not in _NOT_KEYS])
        for place, stroke in enumerate(strokes):
            if stroke.name in (Keys.ControlC, Keys.SIGINT):
                self._shell.interrupt()
            elif stroke.name == Keys.ControlL:
                self._shell.end_typing()
                self.application.renderer.clear()
            elif stroke.name == Keys.ControlZ and self.owns_process:
                self._shell.end_typing()  # or a held move would wait for the process to go on
                self.application.suspend_to_background()
            elif not self._shell.press(stroke, pasted=_is_inside_paste(strokes, place)):
                break

    def _on_mouse(self, event: MouseEvent) -> Any:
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


def _is_inside_paste(strokes: list[Stroke], place: int) -> bool:
    """Whether a stroke is an Enter or a Tab that more text follows in the same read.

    That is how a paste looks when the terminal doesn't mark it.
    """
    if strokes[place].name not in _WHITESPACE or place + 1 == len(strokes):
        return False
    following = strokes[place + 1]
    return bool(following.text) or following.name in _WHITESPACE


def color_depth(output: Output, environment: Mapping[str, str]) -> ColorDepth:
    """How many colours a terminal has, going by its environment variables."""
    if environment.get("NO_COLOR"):
        return ColorDepth.DEPTH_1_BIT
    if (chosen := environment.get("PROMPT_TOOLKIT_COLOR_DEPTH")) in set(ColorDepth):
        return ColorDepth(chosen)
    term = environment.get("TERM", "")
    if environment.get("COLORTERM") in ("truecolor", "24bit"):
        return ColorDepth.DEPTH_24_BIT
    if term.startswith("vt"):
        return ColorDepth.DEPTH_1_BIT
    if term == "ansi" or term.endswith(("-16color", "-color")):
        return ColorDepth.DEPTH_4_BIT
    return output.get_default_color_depth()
