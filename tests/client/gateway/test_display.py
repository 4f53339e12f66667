"""A guest's display, without ssh."""

import asyncio

from tests.support.hosts import until
from unoflip_client.gateway.ssh.display import GuestDisplay, RedrawQueue
from unoflip_client.gateway.ssh.terminal import GuestTerminal
from unoflip_client.screens.toolkit.page import Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.settings import Settings


async def test_typing_that_is_dropped_before_the_shell_runs_is_still_told():
    async def program(shell):
        shell.show(Waiting("Ready", shell.exit))
        await asyncio.Event().wait()

    written = bytearray()
    display = GuestDisplay(GuestTerminal(written.extend, {}, "xterm"), RedrawQueue())
    shell = Shell(Settings(), display)
    display.type("x")
    display.drop_typing("Dropped")
    running = asyncio.create_task(shell.run(program))
    await until(lambda: b"Ready" in written)
    shell.exit()
    await running
    assert b"Dropped" in written
