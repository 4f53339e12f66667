"""The full screen on a guest's terminal."""

from collections.abc import Callable
from typing import TextIO, cast

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.gateway.redraws import RedrawQueue, Redraws
from unoflip_client.gateway.ssh.terminal import GuestTerminal
from unoflip_client.screens.terminal.display import TerminalDisplay, color_depth
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.terminal_input.reader import InputReader


class GuestDisplay(TerminalDisplay):
    """A terminal display that takes its keys from an ssh channel, and queues its redraws."""

    owns_process = False
    unused_columns = 0

    def __init__(self, terminal: GuestTerminal, redraws: RedrawQueue) -> None:
        output = _Output(terminal)
        super().__init__(_NoInput(), output, color_depth(output, terminal.environment))
        self.application.terminal_size_polling_interval = None
        self._redraws = Redraws(redraws, self._draw_now)
        self._early_notice = ""  # about typing that was dropped before the shell ran

    async def run(self, shell: Shell, on_open: Callable[[], None]) -> None:
        if self._early_notice:
            shell.notify(self._early_notice)
        with create_app_session(self.application.input, self.application.output):
            await super().run(shell, on_open)

    def type(self, text: str) -> None:
        if not self.application.is_running:
            return  # there is no page yet that the keys could be meant for
        with self._shell.guarded():
            super().type(text)
        self._redraws.after_input()

    def drop_typing(self, notice: str) -> None:
        self._reader = InputReader()
        if self.application.is_running:
            self._shell.notify(notice)
        else:
            self._early_notice = notice

    def resized(self) -> None:
        self.invalidate()

    def invalidate(self) -> None:
        self._redraws.after_news()

    def _draw_now(self) -> None:
        """Render at once. Asking the application would take two more turns of the loop."""
        app = self.application
        if not (app.is_running and app.context):
            return
        with self._shell.guarded():
            app.context.copy().run(app.renderer.render, app, app.layout)


class _NoInput(DummyInput):
    """The application's input, which never gives a key or ends: keys come from the channel."""

    @property
    def closed(self) -> bool:
        return False


class _UnwrappedFile:
    """A file that turns line wrapping off only for the length of each write."""

    def __init__(self, terminal: GuestTerminal) -> None:
        self._terminal = terminal
        self.encoding = terminal.encoding

    def write(self, text: str) -> None:
        self._terminal.write(f"\x1b[?7l{text}\x1b[?7h")

    def flush(self) -> None:
        pass


class _Output(Vt100_Output):
    """prompt_toolkit's output, with as few terminal modes as possible.

    If this laptop dies, every mode stays set on the guest's terminal.
    """

    def __init__(self, terminal: GuestTerminal) -> None:
        def size() -> Size:
            return Size(terminal.rows, terminal.columns)

        term = terminal.environment.get("TERM")
        super().__init__(cast(TextIO, _UnwrappedFile(terminal)), size, term, enable_cpr=False)

    def disable_autowrap(self) -> None:
        pass  # `_UnwrappedFile` does it

    def enable_mouse_support(self) -> None:
        self.write_raw("\x1b[?1000h\x1b[?1006h")  # clicks only: every motion would count as typing

    def disable_mouse_support(self) -> None:
        self.write_raw("\x1b[?1000l\x1b[?1006l")
