"""Every use of prompt_toolkit's private names and undocumented behaviour, each with its reason.

tests/client/screens/terminal/test_internals.py notices when one of them changes, and
pyproject.toml allows only the versions that have passed those tests.
"""

from prompt_toolkit.input import Input
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout.screen import Char, Screen
from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.screens.toolkit.canvas import columns
from unoflip_net.text import MODIFIERS


class _NoParser:
    """Stands in for an input's parser, and passes the text on as one press that isn't a key."""

    def __init__(self, parser: Vt100Parser) -> None:
        self._give = parser.feed_key_callback

    def feed(self, text: str) -> None:
        self._give(KeyPress(Keys.Ignore, text))

    def flush(self) -> None:
        pass


def leave_unparsed(input: Input) -> None:
    """Make an input give text as it arrives, for `InputReader`. It has no option for that.

    A classic Windows console has no parser. Its presses carry xterm's codes as their data.
    """
    owner = getattr(input, "console_input_reader", input)
    for name in ("vt100_parser", "_vt100_parser"):
        if parser := getattr(owner, name, None):
            setattr(owner, name, _NoParser(parser))


def take_whole_read(event: KeyPressEvent) -> str:
    """Take a press's text together with all that arrived with it.

    Only what arrived together tells a paste from typing. A binding is handed one press at a time,
    so this takes the others out of the key processor's queue.
    """
    presses = list(event.key_sequence)
    waiting = event.key_processor.input_queue
    while waiting and waiting[0].key not in (Keys.WindowsMouseEvent, Keys.SIGINT):
        presses.append(waiting.popleft())
    # A classic Windows console gives Shift-Tab the data of Tab.
    return "".join("\x1b[Z" if press.key == Keys.BackTab else press.data for press in presses)


def write_changed_rows(
    screen: Screen, rows: list[list[Char]], last_screen: Screen | None, last_rows: list[list[Char]]
) -> None:
    """Put a frame's rows on a screen, leaving out those that the terminal already shows.

    The renderer compares the new screen with its last one cell by cell, which takes most of a
    key's time. A row that is missing from both screens costs nothing, and is left as it is.
    """
    if last_screen:
        last_screen.data_buffer.clear()
    for y, row in enumerate(rows):
        if last_screen is None:
            screen.data_buffer[y].update(enumerate(row))
        elif row != last_rows[y]:
            screen.data_buffer[y].update(enumerate(row))
            last_screen.data_buffer[y].update(enumerate(last_rows[y]))


def write_escape(output: Output, sequence: str) -> None:
    """Send an escape sequence, except to a classic Windows console, which would print it.

    A newer Windows console's output keeps a `Vt100_Output` in its `vt100_output`.
    """
    if isinstance(getattr(output, "vt100_output", output), Vt100_Output):
        output.write_raw(sequence)


def keep_columns(output: Output) -> None:
    """Make an output place the cursor itself after each emoji or other joined character.

    Terminals disagree on how wide those are. The renderer has no hook for a cell, but it calls
    `write` once for each, so this replaces that method.
    """
    write = output.write

    def write_cell(data: str) -> None:
        if len(data) == 1 or MODIFIERS.isdisjoint(data):
            write(data)
            return
        width = columns(data)
        write_escape(output, f"\x1b[{width}X\x1b7")  # erase its columns, and save the cursor
        write(data)
        write_escape(output, f"\x1b8\x1b[{width}C")  # restore the cursor, and step over them

    output.write = write_cell  # type: ignore[method-assign]
