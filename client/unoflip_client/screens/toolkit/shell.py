"""The terminal: it draws the top page, hands it keys and clicks, and is always restored."""

import asyncio
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from itertools import zip_longest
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

from unoflip_client.model.clock import Clock, Timer
from unoflip_client.screens.toolkit.canvas import (
    GLYPHS,
    Canvas,
    Frame,
    can_encode,
    cell,
    columns,
    wrap,
)
from unoflip_client.screens.toolkit.keyboard import Keyboard, Stroke
from unoflip_client.screens.toolkit.output import keep_columns, write_escape
from unoflip_client.screens.toolkit.page import Key, Page, footer_keys
from unoflip_client.screens.toolkit.prose import ProseGuard
from unoflip_client.screens.toolkit.theme import Theme, color_depth, theme_for
from unoflip_net.config.settings import Settings
from unoflip_net.engine.cards import Side

MIN_WIDTH, MIN_HEIGHT = 80, 24
UNUSED_COLUMNS = int(sys.platform == "win32")  # prompt_toolkit keeps off the last one there
SAVE_TITLE, RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
NOTICE_SECONDS = 5
_MOUSE = (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.ScrollUp, Keys.ScrollDown)
_NO_KEYS = (Keys.CPRResponse, Keys.Ignore)
_WHITESPACE = ("enter", "tab")
_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}


class Shell:
    owns_process = True  # so Ctrl-Z suspends it, and SIGINT is a key

    def __init__(
        self,
        settings: Settings,
        input: Input,
        output: Output,
        clock: Clock | None = None,
        depth: ColorDepth | None = None,
    ) -> None:
        self.settings = settings
        self.clock: Clock = clock or asyncio.get_running_loop()
        self.pages: list[Page] = []  # a screen, then the dialogs on top of it
        self._output, self._depth = output, depth or color_depth(output, os.environ)
        self.prose, self._keyboard = ProseGuard(self), Keyboard()
        self._frame: Frame | None = None
        self._expiry: Timer | None = None
        self._notice, self._notice_until = "", 0.0
        self.notice_seconds: float = NOTICE_SECONDS
        self._title = ""
        self._too_small = False
        self._tasks: set[asyncio.Task[Any]] = set()
        self._drawn = asyncio.Event()
        self.application: Application[str] = Application(
            Layout(_Surface(self)),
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
        self.application.ttimeoutlen = 0.05
        self._own_keys: dict[str, Callable[[], object]] = {
            Keys.ControlC: self._interrupt,
            Keys.SIGINT: self._interrupt,
            Keys.ControlL: self.application.renderer.clear,
        }
        if self.owns_process:
            self._own_keys[Keys.ControlZ] = self.application.suspend_to_background
        keep_columns(output)

    async def run(self, story: Callable[["Shell"], Coroutine[Any, Any, str]]) -> str:
        """Keep the terminal until `story` gives a closing sentence, or anything fails."""

        async def tell() -> None:
            self.exit(await story(self))

        def begin() -> None:
            self.spawn(tell())

        write_escape(self._output, SAVE_TITLE)
        try:
            return await self.application.run_async(
                begin, set_exception_handler=False, handle_sigint=self.owns_process
            )
        except EOFError:
            return ""
        finally:
            self._output.clear_title()
            write_escape(self._output, RESTORE_TITLE)
            self._output.flush()
            if self._expiry:
                self._expiry.cancel()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def exit(self, outcome: str | BaseException = "") -> None:
        if self.application.future and not self.application.future.done():
            if isinstance(outcome, str):
                self.application.exit(result=outcome)
            else:
                self.application.exit(exception=outcome)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """For callbacks: a failure ends `run`, instead of being printed over the screen."""
        try:
            yield
        except Exception as error:
            self.exit(error)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self.exit(error)

        task = asyncio.create_task(work)
        task.add_done_callback(finished)
        self._tasks.add(task)
        return task

    def later(self, delay: float, callback: Callable[[], object]) -> Timer:
        def call() -> None:
            with self.guarded():
                callback()
            self.redraw()

        return self.clock.call_later(delay, call)

    def show(self, page: Page) -> None:
        self.pages = [page]
        self.redraw()

    async def show_first(self, page: Page) -> None:
        """Show a page, and wait until it is on the screen: slow imports come after."""
        self._drawn.clear()
        self.show(page)
        await self._drawn.wait()

    def open(self, dialog: Page) -> None:
        self.pages.append(dialog)
        self.redraw()

    def close(self, dialog: Page) -> None:
        if dialog in self.pages:
            self.pages.remove(dialog)
            self.redraw()

    def redraw(self) -> None:
        if self._frame:
            self._frame.clicks.clear()  # what they point at may be gone
        self.application.invalidate()

    def notify(self, sentence: str) -> None:
        """Show a sentence above the footer, until the next key or for a few seconds."""
        self._notice, self._notice_until = sentence, self.clock.time() + self.notice_seconds
        self.redraw()

    def ring(self) -> None:
        if self.settings.bell:
            self._output.bell()

    def theme(self, side: Side) -> Theme:
        return theme_for(side, self._depth)

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        # Eager bindings hide all of prompt_toolkit's own, so those of the mouse are added again.
        bindings.add(Keys.Any, eager=True)(self._on_key)
        for binding in load_mouse_bindings().bindings:
            bindings.add(*binding.keys, eager=True)(binding.handler)
        return bindings

    def _on_key(self, event: KeyPressEvent) -> None:
        """It takes the whole read up to any click, since only that tells Escape from Alt."""
        presses, waiting = list(event.key_sequence), event.key_processor.input_queue
        while waiting and waiting[0].key not in _MOUSE:
            presses.append(waiting.popleft())
        strokes = self._keyboard.read([press for press in presses if press.key not in _NO_KEYS])
        with self.guarded():
            for stroke, following in zip_longest(strokes, strokes[1:], fillvalue=Stroke("")):
                if stroke.name in self._own_keys:
                    self.prose.release()
                    self._own_keys[stroke.name]()
                elif self._hears_input():
                    # A paste that the terminal doesn't mark has its line breaks in the same read.
                    more = bool(following.text) or following.name in _WHITESPACE
                    self._press(stroke, pasted=more and stroke.name in _WHITESPACE)
                else:
                    break

    def _interrupt(self) -> None:
        if not (self.pages and self.pages[0].interrupt()):
            self.exit()

    def _press(self, stroke: Stroke, *, pasted: bool = False) -> None:
        page = self.pages[-1]
        field = page.field()
        if self._too_small and len(self.pages) == 1 and stroke.name != "q":
            return  # no move is made blind
        if field and (stroke.text or pasted):
            field.type(stroke.text or " ")
            return
        keys = page.keys() + (field.keys() if field else [])
        key = next((key for key in keys if stroke.name in key.names.split()), None)
        self.prose.press(stroke, key, text_follows=pasted)

    def on_mouse(self, event: MouseEvent) -> Any:
        clicked = (event.event_type, event.button) == (MouseEventType.MOUSE_DOWN, MouseButton.LEFT)
        if not clicked and event.event_type not in _WHEEL:
            return NotImplemented  # so that moving the mouse redraws nothing
        with self.guarded():
            if not self._hears_input():
                return None
            self.prose.release()
            if not clicked:
                self._press(Stroke(_WHEEL[event.event_type]))
            elif self._frame and (click := self._frame.click_at(*event.position)):
                self.redraw()
                click()
        return None

    def _hears_input(self) -> bool:
        self._notice = ""
        return bool(self.pages) and not self.pages[0].intercept()

    @property
    def _in_view(self) -> list[Page]:
        """The topmost screen, then the dialogs on it."""
        screens = [place for place, page in enumerate(self.pages) if page.fills_window]
        return self.pages[max(screens, default=0) :]

    def paint(self, width: int, height: int) -> Frame:
        encoding = self._output.encoding() or "ascii"
        ascii = self.settings.ascii or not can_encode(GLYPHS, encoding)
        theme = self.theme(self._in_view[0].side() if self.pages else "dark")
        blank = cell(" ", f"{theme.paper} " if self.pages else "")
        rows = [[blank] * max(width, 1) for _ in range(max(height, 1))]
        frame = self._frame = Frame(rows, self.clock.time(), ascii, encoding)
        if self.pages:
            with self.guarded():
                self._draw(Canvas(frame, theme))
            self._drawn.set()
        if self._expiry:
            self._expiry.cancel()
        if frame.expires is not None:
            delay = frame.expires - frame.now
            self._expiry = self.clock.call_later(delay, self.application.invalidate)
        return frame

    def _draw(self, canvas: Canvas) -> None:
        if (title := self.pages[0].title()) != self._title:
            self._title = title
            self._output.set_title(title)
        width = canvas.width + UNUSED_COLUMNS
        self._too_small = width < MIN_WIDTH or canvas.height < MIN_HEIGHT
        if self._too_small:
            sizes = f"it is {width}x{canvas.height}, and needs {MIN_WIDTH}x{MIN_HEIGHT}"
            canvas.paragraph(0, f"This window is too small: {sizes}. Make it larger.", "bold")
            for dialog in self._in_view[1:]:  # such as the question before quitting
                dialog.draw(canvas)
            return
        body = canvas.area(0, 0, canvas.width, canvas.height - 1)
        for page in self._in_view:
            canvas.frame.clicks.clear()  # only the top page takes clicks and has the cursor
            canvas.frame.cursor = None
            page.draw(body)
        if self.pages[1:]:
            self.pages[0].draw_reminder(body.area(0, body.height - 1, body.width, 1))
        if self._notice and canvas.frame.now < self._notice_until:
            canvas.frame.expire_in(self._notice_until - canvas.frame.now)
            lines = wrap(self._notice, body.width - 2)
            body.banner(body.height - len(lines), lines, canvas.theme.alert)
        footer = canvas.area(0, body.height, canvas.width, 1, canvas.theme.panel)
        _draw_footer(footer, self.pages[-1].keys())


def _draw_footer(bar: Canvas, keys: list[Key]) -> None:
    keys = footer_keys(keys)
    for extra in reversed([key for key in keys if key.extra]):
        if sum(columns(f"{key.cap} {key.label}") + 2 for key in keys) > bar.width:
            keys.remove(extra)
    widths = [columns(f"{key.cap} {key.label}") for key in keys]
    spare = bar.width - sum(widths) - 2 * (len(keys) - 1)
    x, gap = int(spare > 0), 2 if spare >= 0 else 1
    for key, width in zip(keys, widths, strict=True):
        button = bar.area(x, 0, width, 1, bar.theme.alert if key.urgent else None)
        button.spans(0, 0, [(key.cap, "" if key.urgent else bar.theme.key), (f" {key.label}", "")])
        button.on_click(key.press)
        x += width + gap


class _Surface(Window):
    """The whole screen as one window, which skips prompt_toolkit's slower text layout."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._rows: list[list[Char]] = []  # as the terminal shows them

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        width, height = write_position.width, write_position.height
        frame = self._shell.paint(width, height)
        handlers = defaultdict[int, MouseHandler](lambda: self._shell.on_mouse)
        before = self._shell.application.renderer.last_rendered_screen
        if before:
            before.data_buffer.clear()
        for y, row in enumerate(frame.rows):
            mouse_handlers.mouse_handlers[y] = handlers
            # It compares the two screens cell by cell, so neither gets a row that is the same.
            if before is None or row != self._rows[y]:
                screen.data_buffer[y].update(enumerate(row))
                if before:
                    before.data_buffer[y].update(enumerate(self._rows[y]))
        self._rows = frame.rows
        screen.height = height
        if frame.cursor:
            screen.show_cursor = True
            screen.set_cursor_position(self, Point(*frame.cursor))
