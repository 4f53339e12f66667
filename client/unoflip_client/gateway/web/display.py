"""The full screen in a browser: frames go to the page, and its taps and keys come to the shell."""

import asyncio
from collections.abc import Callable

from prompt_toolkit.layout.screen import Char
from prompt_toolkit.output import ColorDepth

from unoflip_client.gateway.redraws import RedrawQueue, Redraws
from unoflip_client.gateway.web import messages
from unoflip_client.gateway.web.cells import grid_for, look_of, runs_of
from unoflip_client.gateway.web.field import FieldMirror
from unoflip_client.gateway.web.messages import (
    Bell,
    Button,
    Edit,
    Enter,
    FromPage,
    Keystroke,
    Press,
    Resize,
    Screen,
    Swipe,
    Tap,
)
from unoflip_client.gateway.web.taps import DoubleTaps, Offered, SentFrame, SentFrames, action_named
from unoflip_client.screens.toolkit.canvas import Controls, Frame
from unoflip_client.screens.toolkit.keys import Key, Stroke
from unoflip_client.screens.toolkit.shell import Shell, Sight
from unoflip_client.screens.toolkit.theme import Theme, theme_for
from unoflip_net.engine.cards import Side

# The screens' names for the keys that type nothing, by a browser's.
KEY_NAMES = {
    "ArrowLeft": "left",
    "ArrowRight": "right",
    "ArrowUp": "up",
    "ArrowDown": "down",
    "Enter": "enter",
    "Escape": "escape",
    "Backspace": "backspace",
    "PageUp": "pageup",
    "PageDown": "pagedown",
    "Home": "home",
    "End": "end",
}


class BrowserDisplay:
    """A display whose page may come and go. While there is none, nothing is painted."""

    encoding = "utf-8"
    unused_columns = 0

    def __init__(self, queue: RedrawQueue) -> None:
        self.controls: Controls = "browser"
        self._redraws = Redraws(queue, self._send_frame)
        self._send: messages.Send | None = None
        self._shell: Shell | None = None
        self._closed = asyncio.Event()
        self._size = (0, 0)
        self._rows: list[list[Char]] = []  # as the page shows them
        self._frames = SentFrames()
        self._double_taps = DoubleTaps()
        self._field = FieldMirror()

    # For the shell

    async def run(self, shell: Shell, on_open: Callable[[], None]) -> None:
        self._shell = shell
        try:
            on_open()
            await self._closed.wait()
        finally:
            self._shell = None

    def close(self) -> None:
        self._closed.set()

    def invalidate(self) -> None:
        if self._send:
            self._redraws.after_news()

    def ring(self) -> None:
        if self._send:
            self._send(Bell())

    def theme(self, side: Side) -> Theme:
        return theme_for(side, ColorDepth.DEPTH_24_BIT)

    # For the page

    def attach(self, send: messages.Send, enter: Enter) -> None:
        self._send = send
        self.controls = "touch" if enter.touch else "browser"
        self._field.start_afresh()
        self._resize(enter.width, enter.height)
        self._redraws.after_input()

    def detach(self) -> None:
        self._send = None

    def handle(self, message: FromPage) -> None:
        shell = self._shell
        if isinstance(message, Resize):
            self._resize(message.width, message.height)
        elif shell and shell.pages:
            with shell.guarded():
                self._hand_to(shell, message)
        self._redraws.after_input()

    def _resize(self, width: int, height: int) -> None:
        self._size = grid_for(width, height)
        self._rows = []

    def _hand_to(self, shell: Shell, message: FromPage) -> None:
        page = shell.pages[-1]
        match message:
            case Edit():
                self._field.edit(page.field(), message)
            case Swipe():
                # Only a list scrolls both ways. On the table, a stray swipe would open the log.
                keys = page.keys()
                if any("wheel-down" in key.names.split() for key in keys):
                    shell.scroll(message.step)
            case Tap() | Press() | Keystroke():
                if sent := self._frames.under(message):
                    with shell.in_sight_of(Sight(sent.painted, message.seconds_shown)):
                        self._carry_out(shell, message, sent)

    def _carry_out(self, shell: Shell, gesture: Tap | Press | Keystroke, sent: SentFrame) -> None:
        if isinstance(gesture, Keystroke):
            if not shell.pages[-1].field():  # a phone's own keyboard types only into a field
                self.controls = "browser"
            if stroke := _stroke_for(gesture.key):
                shell.press(stroke)
            return
        self.controls = "touch" if gesture.touch else "browser"
        action = None
        is_stray = self._double_taps.is_stray(gesture, sent)
        if sent.offered.page is shell.pages[-1] and not is_stray:
            action = action_named(sent.offered.name_hit_by(gesture), shell.paint(*self._size))
        shell.activate(action)

    def _send_frame(self) -> None:
        shell, send = self._shell, self._send
        if not (shell and shell.pages and send):
            return
        with shell.guarded():
            send(self._screen(shell, shell.paint(*self._size)))

    def _screen(self, shell: Shell, frame: Frame) -> Screen:
        before, self._rows = self._rows, frame.rows
        changed = {
            y: runs_of(row) for y, row in enumerate(frame.rows) if not before or row != before[y]
        }
        page, theme = shell.pages[-1], self.theme(shell.side)
        self._frames.add(shell.moment, Offered.of(frame, page))
        return Screen(
            shell.moment.frames,
            *self._size,
            changed,
            [_button(key, theme) if key else None for key in frame.buttons],
            self._field.describe(page),
            look_of(theme.panel),
            frame.title,
        )


def _stroke_for(key: str) -> Stroke | None:
    if len(key) == 1:
        return Stroke("space" if key == " " else key.lower(), key)
    return Stroke(KEY_NAMES[key]) if key in KEY_NAMES else None


def _button(key: Key, theme: Theme) -> Button:
    if key.urgent:
        style = theme.alert
    elif key.cap == "Enter":
        style = theme.accent
    else:
        style = key.paper or theme.felt
    return Button(key.label[0].upper() + key.label[1:], key.cap, look_of(style))
