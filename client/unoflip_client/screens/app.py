"""From a plan to a closing sentence, in the full screen."""

import asyncio
import gc
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output

from unoflip_client.model.plan import FIREWALL, Guest, Hosting, Plan
from unoflip_client.screens.pages.home import Home
from unoflip_client.screens.toolkit.page import Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.settings import Settings
from unoflip_net.errors import UnoflipError
from unoflip_net.signals import on_signals


class NoScreen(UnoflipError):
    def __init__(self) -> None:
        super().__init__("This terminal can't show a full screen: try another, or use --plain.")


def run_screens(plan: Plan) -> int:
    return run_in_terminal(plan.settings, partial(follow, plan))


def run_in_terminal(settings: Settings, story: Callable[[Shell], Coroutine[Any, Any, str]]) -> int:
    """Run a story on the real terminal, restore that, and print the closing sentence."""
    try:
        terminal = create_input(), create_output()
    except Exception as error:  # Git Bash's error has a class that only Windows can import
        raise NoScreen from error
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
                loop.default_exception_handler(context)

    if closing := asyncio.run(main()):
        print(closing)
    return 0


async def follow(plan: Plan, shell: Shell) -> str:
    """Returns a closing sentence. A game asked for by a command raises its UnoflipError."""
    if plan.start == "host":
        return await _host(shell, plan.guest, plan.hosting)
    closing = ""
    while way := await Home(shell, plan, closing).choose():
        guest, where = way
        try:
            if isinstance(where, Hosting):
                closing = await _host(shell, guest, where)
            else:
                await shell.show_first(Waiting("Joining the game…", shell.exit))
                from unoflip_client.screens.visiting import visit

                closing = await visit(shell, guest, where)
        except UnoflipError as error:
            if plan.start == "join":
                raise
            closing = str(error)
        if plan.start == "join":
            return closing
    return ""


async def _host(shell: Shell, guest: Guest, hosting: Hosting) -> str:
    await shell.show_first(
        Waiting("Setting the table…", shell.exit, "" if hosting.solo else FIREWALL)
    )
    from unoflip_client.connection.launcher import launch

    if hosting.solo:
        guest = replace(guest, bind="127.0.0.1")
    launching = asyncio.create_task(launch(hosting, guest))
    await asyncio.sleep(0)  # the host starts while the game's screens are imported
    from unoflip_client.screens.visiting import visit

    return await visit(shell, guest, await launching)
