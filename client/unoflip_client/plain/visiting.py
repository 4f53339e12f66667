"""One visit to a game: connecting, taking commands in order, and leaving."""

import asyncio
from dataclasses import replace

from unoflip_client.connection.session import Session, TurnedAway
from unoflip_client.connection.target import Target
from unoflip_client.history import keep_rounds
from unoflip_client.model.leaving import has_company, leave
from unoflip_client.model.plan import LONELY_SECONDS, Guest
from unoflip_client.plain.announcer import Announcer, starts_at_once
from unoflip_client.plain.commands import Commands
from unoflip_client.plain.console import Console
from unoflip_client.plain.plays import ForcedMoves
from unoflip_client.plain.waiting import until
from unoflip_net.commands.flags import MAX_PIN


async def visit(console: Console, guest: Guest, target: Target) -> None:
    """Play until the game or the input ends. Raises UnoflipError."""
    while True:
        try:
            console.say(await _Visit(console, Session(guest, target)).run())
            return
        except TurnedAway as refusal:
            # A pipe gets one try, so that its commands aren't spent as guesses.
            if refusal.reason != "pin" or (guest.pin and not console.interactive):
                raise
            console.say("That is not the PIN. Type it again:" if guest.pin else "Type the PIN:")
            pin = await console.read()
            if console.stopped.is_set():
                return
            if not pin:
                raise
            guest = replace(guest, pin=pin[:MAX_PIN])


class _Visit:
    def __init__(self, console: Console, session: Session) -> None:
        self._console, self._session = console, session
        announcer = Announcer(session, console)
        self._commands = Commands(session, console, announcer)
        keep_rounds(session)
        session.listeners += [
            announcer.on_news,
            self._commands.on_news,
            ForcedMoves(session).on_news,
        ]

    async def run(self) -> str:
        running = asyncio.create_task(self._session.run())
        obeying = asyncio.create_task(self._obey())
        stopped = asyncio.create_task(self._stopped())
        tasks = (running, obeying, stopped, asyncio.create_task(self._help_if_lonely()))
        try:
            await asyncio.wait((running, obeying, stopped), return_when=asyncio.FIRST_COMPLETED)
            if running.done():
                return running.result()
            if obeying.done():
                obeying.result()
            return await self._leave()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _obey(self) -> None:
        await self._arrival()
        while not self._commands.done and (line := await self._console.read()) is not None:
            await self._commands.obey(line)

    async def _stopped(self) -> None:
        await self._console.stopped.wait()
        if self._session.started_host:  # only its owner's seat can close the new host
            await until(self._session, lambda: self._session.room)

    async def _arrival(self) -> None:
        """Wait until the game is there to take commands."""
        session = self._session
        await until(session, lambda: session.room, seconds=None)
        room = session.room
        if room and room.kind == "table" and (room.phase == "playing" or starts_at_once(session)):
            await until(session, lambda: session.table)

    async def _help_if_lonely(self) -> None:
        session = self._session
        await self._arrival()
        await until(session, lambda: has_company(session), LONELY_SECONDS)
        room = session.room
        hosting = room and room.phase == "lobby" and not session.is_solo and session.is_owner
        if hosting and not has_company(session):
            from unoflip_client.connection.diagnosis import lonely_advice  # slow to import

            self._console.say(lonely_advice())

    async def _leave(self) -> str:
        session, close = self._session, self._commands.close_host
        if close is None:
            close = session.started_host and not has_company(session)
        close = close and session.is_owner and session.status == "connected"
        return await leave(session, close_host=close)
