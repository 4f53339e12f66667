"""Running a shell on this process's own terminal."""

import asyncio
import gc
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output

from unoflip_client.screens.terminal.display import TerminalDisplay
from unoflip_client.screens.toolkit.page import PlainWanted
from unoflip_client.screens.toolkit.shell import Program, Shell
from unoflip_net.config.settings import Settings
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import report_fault, run_loop
from unoflip_net.signals import on_signals

if TYPE_CHECKING:
    from unoflip_client.visit import Visit

WIDE_CODE_PAGES = ("cp932", "cp936", "cp949", "cp950")

InPlain = Callable[["Visit"], Awaitable[str]]


class NoScreen(UnoflipError):
    def __init__(self) -> None:
        super().__init__("This terminal can't show a full screen: try another, or use --plain.")


def draws_glyphs_wide() -> bool:
    """Whether this terminal gives box and block glyphs two columns.

    A classic Windows console does so with an East Asian code page. The newer terminals don't.
    """
    classic = not ("WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ)
    return classic and os.device_encoding(1) in WIDE_CODE_PAGES


def run_in_terminal(settings: Settings, program: Program, in_plain: InPlain | None = None) -> int:
    """Run a program on the real terminal, restore the terminal, and print the closing sentence.

    If the player asks for plain mode, `in_plain` goes on with their visit. Outside a visit, this
    raises NoScreen, so that the command starts again in plain mode.
    """
    try:
        keyboard, screen = create_input(), create_output()
    except Exception as error:  # Git Bash's error has a class that only Windows can import
        raise NoScreen from error
    if draws_glyphs_wide():
        settings.ascii = True
    gc.freeze()  # scanning all the imported modules in each full collection would drop a frame
    faults: list[dict[str, Any]] = []

    async def show() -> str:
        shell = Shell(settings, TerminalDisplay(keyboard, screen))
        loop = asyncio.get_running_loop()
        usual_handler = loop.get_exception_handler()
        # A library's complaint would be printed over the screen, so it waits for the end.
        loop.set_exception_handler(lambda _, fault: faults.append(fault))
        try:
            with on_signals(shell.exit, "SIGTERM", "SIGBREAK"):
                return await shell.run(program)
        finally:
            for fault in faults:
                report_fault(loop, fault)
            loop.set_exception_handler(usual_handler)

    async def main() -> str:
        try:
            return await show()
        except PlainWanted as wanted:
            if wanted.visit is None or in_plain is None:
                raise NoScreen from None
            visit = wanted.visit
        return await in_plain(visit)

    if closing := run_loop(main()):
        print(closing)
    return 0
