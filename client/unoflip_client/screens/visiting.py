"""One stay at a game, from knocking to the closing sentence."""

import asyncio
from dataclasses import replace
from typing import Any

from unoflip_client.connection.session import Session, TurnedAway
from unoflip_client.connection.target import Target
from unoflip_client.history import keep_rounds
from unoflip_client.model.leaving import leave
from unoflip_client.model.plan import Guest
from unoflip_client.screens.pages.game import Game
from unoflip_client.screens.pages.router import Router
from unoflip_client.screens.toolkit.dialogs import Question
from unoflip_client.screens.toolkit.page import Field, Waiting
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.commands.flags import MAX_PIN
from unoflip_net.text import checked


async def visit(shell: Shell, guest: Guest, target: Target) -> str:
    """Returns a closing sentence, or raises UnoflipError."""
    while True:
        session = Session(guest, target)
        keep_rounds(session)
        try:
            return await stay(shell, session)
        except TurnedAway as refusal:
            if refusal.reason != "pin":
                raise
            pin = await _ask_for_pin(shell, wrong=guest.pin is not None)
            if pin is None:
                raise
            guest = replace(guest, pin=pin)


async def _ask_for_pin(shell: Shell, wrong: bool) -> str | None:
    answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
    shell.show(Waiting("", shell.exit))
    shell.open(
        Question(
            shell,
            "This table is private",
            "That PIN was wrong. Try again." if wrong else "Type its PIN.",
            Field(MAX_PIN),
            lambda text: answer.set_result(checked(text, "PIN", MAX_PIN)),
            lambda: answer.set_result(None),
        )
    )
    return await answer


async def stay(shell: Shell, session: Session) -> str:
    game = Game(shell, session)
    router = Router(game)
    shell.show(router)
    running = asyncio.create_task(session.run())
    try:
        endings: list[asyncio.Future[Any]] = [running, game.quitting]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        if not running.done():
            shell.show(Waiting("Leaving…", shell.exit))
            return await leave(session, close_host=game.quitting.result())
        closing = running.result()
        if session.room and session.room.phase == "over":
            shell.redraw()
            await game.quitting  # the standings stay until then
        return closing
    finally:
        router.stop()
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
