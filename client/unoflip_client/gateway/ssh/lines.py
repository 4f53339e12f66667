"""Plain mode's console for a guest, with the line editing that their own terminal would do."""

import asyncio
import re
from functools import partial
from typing import Any, cast

from asyncssh.editor import SSHLineEditor

from unoflip_client.gateway.ssh.terminal import GuestTerminal
from unoflip_client.plain.console import MAX_LINE, Console
from unoflip_client.terminal_input.dialects import ESCAPE
from unoflip_client.terminal_input.reader import ESCAPE_SECONDS, InputReader, KeyOrPaste, Pasted

HISTORY_LINES = 20  # that the up arrow brings back
NARROWEST = 10  # columns that the editor is told of
CTRL_W = "\x17"
JOINERS = "\u200c\u200d"  # Persian and emoji need them, but the editor takes them for unprintable
# The editor would type out the end of any other sequence.
EDITING_KEYS = re.compile(r"\x1b(O[A-D]|\[([A-DFH]|[134]~))")


class GuestLines:
    """What the console of a guest with a terminal and of one with a pipe have in common."""

    def __init__(self, terminal: GuestTerminal) -> None:
        self._terminal = terminal
        self._follows_return = False  # so that a line feed ends no second line

    def _with_line_feeds(self, text: str) -> str:
        """The text with one line feed for each line's end, however that was sent."""
        if self._follows_return:
            text = text.removeprefix("\n")
        self._follows_return = text.endswith("\r")
        return text.replace("\r\n", "\n").replace("\r", "\n")


class PipedLines(GuestLines):
    """The console of a guest whose ssh sends whole lines, as `ssh -T` does."""

    def __init__(self, terminal: GuestTerminal) -> None:
        super().__init__(terminal)
        self.console = Console(lambda line: terminal.write(f"{line}\n"), interactive=True)
        self._line = ""

    def type(self, text: str) -> None:
        *whole, rest = (self._line + self._with_line_feeds(text)).split("\n")
        for line in whole:
            self.console.feed(line[:MAX_LINE])
        self._line = rest[:MAX_LINE]

    def drop_typing(self, notice: str) -> None:
        self._line = ""
        self.console.say(notice)

    def end(self) -> None:
        if self._line:
            self.console.feed(self._line)
        self.console.feed(None)


class EditedLines(GuestLines):
    """The console of a guest whose ssh sends each key. It uses asyncssh's line editor.

    A channel gets that editor by itself only if all its sessions read text, and the full screen's
    read bytes. So this stands in for the channel and the session that the editor expects.
    """

    def __init__(self, terminal: GuestTerminal) -> None:
        super().__init__(terminal)
        self.console = Console(self._say, interactive=True, columns=lambda: terminal.columns)
        self._reader = InputReader()
        self._pause_timer: asyncio.TimerHandle | None = None
        # For any other type it scrolls a long line sideways, and then fails to erase it.
        both = cast(Any, self)
        self._editor = SSHLineEditor(
            both, both, True, HISTORY_LINES, MAX_LINE, term_type="ansi", width=self._width
        )
        self._editor.register_key(CTRL_W, _erase_word)
        for joiner in JOINERS:
            self._editor.register_key(joiner, partial(_insert, joiner))

    def type(self, text: str) -> None:
        loop = asyncio.get_running_loop()
        if self._pause_timer:
            self._pause_timer.cancel()
        self._edit(self._reader.feed(text, loop.time()))
        if self._reader.awaits_pause:
            self._pause_timer = loop.call_later(
                ESCAPE_SECONDS, lambda: self._edit(self._reader.pause())
            )

    def _edit(self, inputs: list[KeyOrPaste]) -> None:
        typed = self._with_line_feeds("".join(map(_for_editor, inputs)))
        self._editor.process_input(re.sub(r"[^\S\n]", " ", typed), None)

    @property
    def _width(self) -> int:
        return max(self._terminal.columns, NARROWEST)

    def resized(self) -> None:
        self._editor.set_width(self._width)

    def drop_typing(self, notice: str) -> None:
        self._reader = InputReader()
        self._editor.set_input("", 0)
        self.console.say(notice)

    def end(self) -> None:
        self.console.feed(None)

    def _say(self, line: str) -> None:
        self._editor.process_output(f"{line}\n")  # it draws the unfinished line again below

    # What the editor calls

    def write(self, text: str) -> None:
        self._terminal.write_raw(text)

    def data_received(self, line: str, datatype: None) -> None:
        self.console.feed(line)

    def break_received(self, milliseconds: int) -> None:
        self.console.stop()

    def soft_eof_received(self) -> None:
        self.console.feed(None)


def _for_editor(found: KeyOrPaste) -> str:
    if isinstance(found, Pasted):
        return found.text.replace(ESCAPE, "")
    if found.code.startswith(ESCAPE) and not EDITING_KEYS.fullmatch(found.code):
        return ""
    return found.code


def _erase_word(line: str, cursor: int) -> tuple[str, int]:
    before = re.sub(r"\S*\s*$", "", line[:cursor], count=1)
    return before + line[cursor:], len(before)


def _insert(char: str, line: str, cursor: int) -> tuple[str, int] | bool:
    if len(line) >= MAX_LINE:
        return False
    return line[:cursor] + char + line[cursor:], cursor + 1
