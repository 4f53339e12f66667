"""Fitting the table to the room: the seats, the pairs, the match's length, and hints."""

from contextlib import suppress

from unoflip_client.model.learning.hints import possible_learners
from unoflip_client.model.lobby import match_length, seating
from unoflip_client.plain.commands.group import Group
from unoflip_client.plain.console import Console
from unoflip_client.plain.typed import find_named
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import MemberView


class Arranging(Group):
    def __init__(self, visit: Visit, console: Console) -> None:
        super().__init__(visit, console)
        self.with_text = {"pair": self._pair, "swap": self._swap, "hints": self._hints}
        self.bare = {"seats": self._seats, "shuffle": self._shuffle, "rounds": self._rounds}

    def _seats(self) -> None:
        if self._room.kind != "table" or self._room.phase != "lobby":
            raise UnoflipError("Type table to hear who sits where.")
        self._say(seating.seats_text(self._room))

    async def _pair(self, text: str) -> None:
        await self._ask(seating.paired(self._room, *self._two_players("pair", text)))

    async def _swap(self, text: str) -> None:
        await self._ask(seating.swapped(self._room, *self._two_players("swap", text)))

    async def _shuffle(self) -> None:
        await self._ask(rq.Arrange(shuffle=True))

    def _two_players(self, command: str, text: str) -> tuple[MemberView, MemberView]:
        """The two players whom a text names. A name may have spaces, so every split is tried."""
        if self._room.phase != "lobby":
            raise UnoflipError("Seats are changed in the lobby, before a match.")
        players = {member.name: member for member in seating.seats(self._room)}
        words = text.replace(",", " ").split()
        for split in range(1, len(words)):
            second = (
                words[split + 1 :]
                if words[split].lower() in ("and", "with", "&")
                else words[split:]
            )
            with suppress(UnoflipError):
                one = find_named(" ".join(words[:split]), players)
                other = find_named(" ".join(second), players)
                if one != other:
                    return one, other
        raise UnoflipError(f"Type {command} and the names of two players, as in {command} Ann Bo.")

    async def _rounds(self) -> None:
        rules = match_length.longer_match(self._situation)
        if rules is None:
            raise UnoflipError("To choose the number of rounds, type set rounds and that number.")
        await self._ask(self._visit.client.set_rules(rules))

    async def _hints(self, text: str) -> None:
        """Obey "hints on" for everybody, or "hints on NAME" for one player."""
        switch, _, name = text.partition(" ")
        if switch.lower() not in ("on", "off"):
            raise UnoflipError(
                "Type hint for a hint, or hints on to allow them among people."
                " Add a name to allow them for one player."
            )
        is_on = switch.lower() == "on"
        if not name:
            await self._ask(rq.Adjust(hints=is_on))
            return
        people = {member.name: member for member in possible_learners(self._room)}
        await self._ask(rq.AllowHints(find_named(name.removeprefix("for "), people).id, is_on))
