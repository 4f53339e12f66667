"""What is written to a terminal besides prompt_toolkit's own drawing."""

from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.screens.toolkit.canvas import columns
from unoflip_net.text import MODIFIERS


def write_escape(output: Output, sequence: str) -> None:
    """A classic Windows console would print it."""
    if isinstance(getattr(output, "vt100_output", output), Vt100_Output):
        output.write_raw(sequence)


def keep_columns(output: Output) -> None:
    """Terminals disagree on a joined character's width, so the cursor is told where it ends."""
    write = output.write

    def write_cell(data: str) -> None:
        if len(data) == 1 or MODIFIERS.isdisjoint(data):
            write(data)
            return
        width = columns(data)
        write_escape(output, f"\x1b[{width}X\x1b7")  # erase its columns, and save the cursor
        write(data)
        write_escape(output, f"\x1b8\x1b[{width}C")

    output.write = write_cell  # type: ignore[method-assign]
