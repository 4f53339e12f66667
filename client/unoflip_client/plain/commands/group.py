"""What the groups of commands share."""

import asyncio
from collections.abc import Awaitable, Callable

from unoflip_client.model.play.prompts import NO_HOST
from unoflip_client.plain.console import Console
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.requests import Request
from unoflip_protocol.messages.updates import Reply, RoomUpdate, TableUpdate


async def agreed(asked: asyncio.Future[Reply]) -> Reply:
    """Wait for the host's reply, and raise UnoflipError if it is a refusal."""
    reply = await asked
    if reply.error:
        raise UnoflipError(reply.message)
    return reply


class Group:
    """Some of plain mode's commands, by their words. A command refuses by raising UnoflipError."""

    with_text: dict[str, Callable[[str], Awaitable[None] | None]]  # given the rest of the line
    bare: dict[str, Callable[[], Awaitable[None] | None]]  # with nothing after their word

    def __init__(self, visit: Visit, console: Console) -> None:
        self._visit = visit
        self._situation = visit.situation
        self._console = console
        self._say = console.say

    @property
    def _room(self) -> RoomUpdate:
        if self._situation.room is None:
            raise UnoflipError(NO_HOST)
        return self._situation.room

    @property
    def _table(self) -> TableUpdate:
        return self._situation.require_table()

    @property
    def _is_naming_color(self) -> bool:
        table = self._situation.table
        return table is not None and table.view.my_turn and table.view.phase == "color"

    async def _ask(self, request: Request) -> None:
        await agreed(self._visit.send(request))

    def _switch(self, setting: str, text: str, *, on: str, off: str) -> None:
        """Turn a setting on or off as typed, or with nothing typed, to the opposite."""
        if text.lower() not in ("", "on", "off"):
            raise UnoflipError(f"Type {setting} on, or {setting} off.")
        profile = self._visit.profile
        value = text.lower() == "on" if text else not getattr(profile.settings, setting)
        self._say(on if value else off)
        profile.change_setting(setting, value)
