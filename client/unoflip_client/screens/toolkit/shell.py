"""The shell holds the open pages, hands them keys and clicks, and paints them into frames.

It knows nothing of terminals. A `Display` shows its frames, and tells it what the player does.
"""

import asyncio
import math
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from unoflip_client.model.clock import Clock, Timer
from unoflip_client.screens.toolkit.buttons import Buttons, captioned
from unoflip_client.screens.toolkit.canvas import (
    GLYPHS,
    Canvas,
    Click,
    Controls,
    Frame,
    can_encode,
    cell,
    wrap,
)
from unoflip_client.screens.toolkit.dialogs import more_keys
from unoflip_client.screens.toolkit.footer import draw_footer, footer_rows, labelled, more_key
from unoflip_client.screens.toolkit.guards.prose import BURST_SECONDS, ProseGuard
from unoflip_client.screens.toolkit.guards.repeats import RepeatGuard
from unoflip_client.screens.toolkit.keys import Key, Stroke
from unoflip_client.screens.toolkit.page import Page
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_client.screens.toolkit.too_small import TooSmall, is_too_small
from unoflip_net.config.settings import Settings
from unoflip_net.engine.cards import Side

NOTICE_SECONDS = 5

# What runs on a shell: it shows pages until it is done, and returns a closing sentence.
Program = Callable[["Shell"], Coroutine[Any, Any, str]]
_T = TypeVar("_T")


class Moment(NamedTuple):
    time: float
    frames: int  # painted so far; a clock may be too coarse to tell which came first


class Sight(NamedTuple):
    """The frame that a player was looking at when they acted."""

    painted: Moment
    seconds_shown: float


class Display(Protocol):
    """Where a shell is shown. It calls the shell's `paint`, `press`, `click` and `scroll`."""

    @property
    def encoding(self) -> str:
        """The encoding of the characters that it can show."""

    @property
    def unused_columns(self) -> int:
        """How many columns of its window it can't draw on."""

    @property
    def controls(self) -> Controls: ...

    async def run(self, shell: "Shell", on_open: Callable[[], None]) -> None:
        """Show the shell until `close` is called or the player is gone, and then tidy up."""

    def close(self) -> None: ...

    def invalidate(self) -> None:
        """Have a new frame painted soon."""

    def ring(self) -> None: ...

    def theme(self, side: Side) -> Theme: ...


class Shell:
    def __init__(self, settings: Settings, display: Display, clock: Clock | None = None) -> None:
        self.settings = settings
        self.clock: Clock = clock or asyncio.get_running_loop()
        self.pages: list[Page] = []  # a screen, then the dialogs on top of it
        self.prose = ProseGuard(self)
        self.repeats = RepeatGuard(self.clock, self.later)
        self.notice_seconds: float = NOTICE_SECONDS
        self._display = display
        self._outcome: str | BaseException | None = None
        self._frame: Frame | None = None
        self._frames_painted = 0
        self._expiry: Timer | None = None  # for when that frame goes out of date
        self._notice = ""
        self._notice_until = 0.0
        self._too_small: TooSmall | None = None  # what the window shows instead of the screen
        self._left_out: list[Key] = []  # of the footer
        self._buttons = Buttons()
        self._sight: Sight | None = None  # of what is being handled, if its display reports one
        self._woken_at = -math.inf  # when a page last used up a key
        self._tasks: set[asyncio.Task[Any]] = set()
        self._drawn = asyncio.Event()

    # Running

    async def run(self, program: Program) -> str:
        """Keep the display until the program returns its closing sentence, or anything fails."""

        async def run_program() -> None:
            self.exit(await program(self))

        def begin() -> None:
            self.spawn(run_program())

        try:
            await self._display.run(self, begin)
        finally:
            if self._expiry:
                self._expiry.cancel()
            for task in self._tasks:
                task.cancel()
            outcome = self._outcome
            await asyncio.gather(*self._tasks, return_exceptions=True)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome or ""

    def exit(self, outcome: str | BaseException = "") -> None:
        """End `run` with a closing sentence or an error. The first outcome counts."""
        if self._outcome is None:
            self._outcome = outcome
        self._display.close()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Make a failure in a callback end `run`, instead of being printed over the screen."""
        try:
            yield
        except Exception as error:
            self.exit(error)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start a task that ends with the shell, and whose failure ends the shell."""

        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self.exit(error)

        task = asyncio.create_task(work)
        task.add_done_callback(finished)
        self._tasks.add(task)
        return task

    def later(self, delay: float, callback: Callable[[], object]) -> Timer:
        """Call back after a delay, and then redraw."""

        def call() -> None:
            with self.guarded():
                callback()
            self.redraw()

        return self.clock.call_later(delay, call)

    # What pages ask for

    def show(self, page: Page) -> None:
        """Make a page the screen, and close every dialog."""
        self.pages = [page]
        self.redraw()

    async def show_first(self, page: Page) -> None:
        """Show a page and wait until it is painted, so that slow imports can come after."""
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
        self._display.invalidate()

    def refresh(self) -> None:
        """Draw again, after a change that leaves every click on the last frame good."""
        self._display.invalidate()

    def notify(self, sentence: str) -> None:
        """Show a sentence above the footer, until the next key or for a few seconds."""
        self._notice = sentence
        self._notice_until = self.clock.time() + self.notice_seconds
        self.redraw()

    def ring(self) -> None:
        if self.settings.bell:
            self._display.ring()

    def theme(self, side: Side) -> Theme:
        return self._display.theme(side)

    @property
    def controls(self) -> Controls:
        return self._display.controls

    def keys_or_touch(self, for_keys: _T, for_touch: _T) -> _T:
        """Choose between words that name keys and words that name buttons."""
        return for_touch if self.controls == "touch" else for_keys

    @property
    def moment(self) -> Moment:
        return Moment(self.clock.time(), self._frames_painted)

    def has_seen(self, change: Moment, for_seconds: float) -> bool:
        """Whether a change had been in view for so long when the player did what is now handled."""
        if self._sight is None:
            return self.clock.time() >= change.time + for_seconds
        painted, seconds_shown = self._sight
        acted_at = painted.time + seconds_shown
        return painted.frames > change.frames and acted_at >= change.time + for_seconds

    # What a display reports

    @contextmanager
    def in_sight_of(self, sight: Sight) -> Iterator[None]:
        """Wrap a key or a click in this, if it may have been made on an older frame."""
        self._sight = sight
        try:
            yield
        finally:
            self._sight = None

    def press(self, stroke: Stroke) -> None:
        """Handle a key, unless it is only the repeat of one that is held down."""
        with self.guarded():
            self.repeats.press(
                stroke.name, partial(self._hand_to_page, stroke), partial(self._may_repeat, stroke)
            )

    def click(self, x: int, y: int) -> None:
        """Handle a click on a cell of the latest frame."""
        self.end_typing()  # first, because a held key may yet change what is there
        self.activate(self._frame.click_at(x, y) if self._frame else None)

    def activate(self, action: Click | None) -> None:
        """Handle a click, given what it hit."""
        self.end_typing()
        with self.guarded():
            if self._wake() and action:
                self.redraw()
                action()

    def scroll(self, step: int) -> None:
        """Handle a turn of the mouse wheel: -1 is up, and 1 is down."""
        self.end_typing()
        with self.guarded():
            self._hand_to_page(Stroke("wheel-up" if step < 0 else "wheel-down"))

    def interrupt(self) -> None:
        """Handle Ctrl-C, which quits unless the screen has a question to ask first."""

        def ask_or_quit() -> None:
            self.prose.release()
            if not (self.pages and self.pages[0].interrupt()):
                self.exit()

        with self.guarded():
            self.repeats.press("c-c", ask_or_quit, lambda: False)

    def end_typing(self) -> None:
        """Note something that is no typing. It shows that the keys before it were meant as keys."""
        with self.guarded():
            self.repeats.release()
            self.prose.release()

    def _wake(self) -> bool:
        """Note that the player did something. Returns whether a page should handle it."""
        self._notice = ""
        self._display.invalidate()
        if not self.pages:
            return False
        now = self.clock.time()
        if self.pages[0].intercept():
            self._woken_at = now
        return now > self._woken_at + BURST_SECONDS  # what came with that key is used up too

    def _key_for(self, stroke: Stroke) -> Key | None:
        page = self.pages[-1]
        if self._too_small and len(self._visible_pages) == 1:  # a dialog keeps its own keys
            page = self._too_small
        keys = page.keys()
        if field := page.field():
            keys = keys + field.keys()
        if self._left_out:
            keys = [*keys, more_key(self._show_more)]
        return next((key for key in keys if stroke.name in key.names.split()), None)

    def _may_repeat(self, stroke: Stroke) -> bool:
        """Whether a stroke only types or moves a cursor, and so answers nothing."""
        if not self.pages or stroke.name == "paste" or (stroke.text and self.pages[-1].field()):
            return True
        key = self._key_for(stroke)
        return key is None or key.repeats

    def _hand_to_page(self, stroke: Stroke) -> None:
        if self._wake():
            self.prose.press(stroke, self._key_for(stroke))

    def _show_more(self) -> None:
        page = self.pages[-1]
        offered = labelled if self.controls == "terminal" else captioned
        self.open(more_keys(self, lambda: offered(page.keys()), self._left_out))

    # Painting

    def paint(self, width: int, height: int) -> Frame:
        """Draw the pages as they are now. Clicks then refer to this frame."""
        self._frames_painted += 1
        encoding = self._display.encoding
        ascii = self.settings.ascii or not can_encode(GLYPHS, encoding)
        theme = self.theme(self.side)
        blank = cell(" ", f"{theme.paper} " if self.pages else "")
        rows = [[blank] * max(width, 1) for _ in range(max(height, 1))]
        frame = self._frame = Frame(rows, self.clock.time(), ascii, encoding, self.controls)
        if self.pages:
            with self.guarded():
                frame.title = self.pages[0].title()
                self._draw(Canvas(frame, theme))
            self._drawn.set()
        if self._expiry:
            self._expiry.cancel()
        if frame.expires is not None:
            delay = frame.expires - frame.now
            self._expiry = self.clock.call_later(delay, self._display.invalidate)
        return frame

    @property
    def side(self) -> Side:
        """The side of the cards whose colours the window has now."""
        return self._visible_pages[0].side() if self.pages else "dark"

    @property
    def _visible_pages(self) -> list[Page]:
        """The topmost page that fills the window, and then the dialogs on it."""
        filling = [place for place, page in enumerate(self.pages) if page.fills_window]
        return self.pages[max(filling, default=0) :]

    def _draw(self, canvas: Canvas) -> None:
        width = canvas.width + self._display.unused_columns
        self._too_small = None
        self._left_out = []
        if is_too_small(width, canvas.height):
            self._too_small = TooSmall(self.pages[0], (width, canvas.height), self.prose)
            self._too_small.draw(canvas)
            for dialog in self._visible_pages[1:]:  # such as the question before quitting
                canvas.frame.clicks.clear()
                dialog.draw(canvas)
            return
        has_footer = self.controls == "terminal"
        rows = footer_rows(canvas.frame) if has_footer else 0
        body = canvas.area(0, 0, canvas.width, canvas.height - rows)
        for page in self._visible_pages:
            canvas.frame.clicks.clear()  # only the top page takes clicks and has the cursor
            canvas.frame.cursor = canvas.frame.notice_end = None
            page.draw(body)
        if len(self.pages) > 1:
            self.pages[0].draw_reminder(body.area(0, body.height - 1, body.width, 1))
        self._draw_notice(body)
        keys = self.pages[-1].keys()
        if has_footer:
            footer = canvas.area(0, body.height, canvas.width, rows, canvas.theme.panel)
            self._left_out = draw_footer(footer, keys, self._show_more)
        else:
            more = more_key(self._show_more)
            canvas.frame.buttons, self._left_out = self._buttons.arrange(
                keys, more, has_field=self.pages[-1].field() is not None
            )

    def _draw_notice(self, body: Canvas) -> None:
        seconds_left = self._notice_until - body.frame.now
        if self._notice and seconds_left > 0:
            body.frame.expire_in(seconds_left)
            lines = wrap(self._notice, body.width - 2)
            end = body.frame.notice_end or body.height
            body.banner(max(end - len(lines), 0), lines, body.theme.alert)
