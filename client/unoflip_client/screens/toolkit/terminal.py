"""Running a shell on this process's own terminal."""

import asyncio
import gc
import os
from collections.abc import Callable, Coroutine
from typing import Any

from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output

from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.settings import Settings
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import report_fault, run_loop
from unoflip_net.signals import on_signals

WIDE_CODE_PAGES = ("cp932", "cp936", "cp949", "cp950")


class NoScreen(UnoflipError):
    def __init__(self) -> None:
        super().__init__("This terminal can't show a full screen: try another, or use --plain.")


def draws_glyphs_wide() -> bool:
    """A classic Windows console does with an East Asian code page, but not the newer terminals."""
    classic = not ("WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ)
    return classic and os.device_encoding(1) in WIDE_CODE_PAGES


def run_in_terminal(settings: Settings, story: Callable[[Shell], Coroutine[Any, Any, str]]) -> int:
    """Run a story on the real terminal, restore that, and print the closing sentence."""
    try:
        terminal = create_input(), create_output()
    except Exception as error:  # Git Bash's error has a class that only Windows can import
        raise NoScreen from error
    settings.ascii |= draws_glyphs_wide()
    gc.freeze()  # scanning all the imported modules in each full collection would drop a frame
    strays: list[dict[str, Any]] = []

    async def main() -> str:
        loop, shell = asyncio.get_running_loop(), Shell(settings, *terminal)
        # A library's complaint would be printed over the screen, so it waits for the end.
        loop.set_exception_handler(lambda _, context: strays.append(context))
        try:
            with on_signals(shell.exit, "SIGTERM", "SIGBREAK"):
                return await shell.run(story)
        finally:
            for context in strays:
                report_fault(loop, context)

    if closing := run_loop(main()):
        print(closing)
    return 0
