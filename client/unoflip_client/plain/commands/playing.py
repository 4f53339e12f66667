"""The moves of a round."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from unoflip_client.plain.commands.group import Group
from unoflip_client.plain.commands.plays import Incomplete, cards_in_line, play_action, with_color
from unoflip_client.plain.console import Console
from unoflip_client.plain.fitting import fitting_lines, names_a_sort
from unoflip_client.plain.typed import (
    TypedPlay,
    find_named,
    parse_color,
    parse_play,
)
from unoflip_client.visit import Visit
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Action
from unoflip_net.engine.cards import COLOR_OF
from unoflip_net.errors import UnoflipError
from unoflip_net.text import name_key
from unoflip_protocol.messages.updates import Reply


class Playing(Group):
    def __init__(self, visit: Visit, console: Console) -> None:
        super().__init__(visit, console)
        self._moves = visit.client.moves
        self._held: asyncio.Future[Reply] | None = None  # for a move that the host is holding
        self._unfinished: TypedPlay | None = None  # a play that lacks its colour or its target
        self.with_text = {
            "play": self._play,
            "color": self._name_color,
            "catch": self._catch,
            "auto_uno": partial(
                self._switch,
                "auto_uno",
                on="UNO will be called for you.",
                off="You call UNO yourself.",
            ),
        }
        self.bare = {
            "draw": partial(self._move, DRAW),
            "pass": partial(self._move, PASS),
            "accept": partial(self._move, ACCEPT),
            "challenge": partial(self._move, CHALLENGE),
            "uno": self._uno,
            "fits": self._say_what_fits,
        }

    async def finishes_play(self, line: str) -> bool:
        """Finish a play if the line is the colour or the player that it lacks.

        Returns whether it was. Either way, the question is no longer open.
        """
        play, self._unfinished = self._unfinished, None
        if play is None:
            return False
        is_wild = COLOR_OF[play.face] is None
        if name_key(line) == "uno":
            await self._play_card(replace(play, uno=True))
        elif is_wild and (color := parse_color(line)):
            await self._play_card(replace(play, color=color))
        elif not is_wild and self._is_player(line):
            await self._play_card(replace(play, rest=line))
        else:
            return False
        return True

    async def takes(self, line: str) -> bool:
        """Take a line that is a card, or only its colour or symbol. Returns whether it was one."""
        if play := self._parse(line):
            await self._play_card(play)
        elif self._is_naming_color and parse_color(line):
            await self._name_color(line)
        elif names_a_sort(line):
            self._say_what_fits(line)
        else:
            return False
        return True

    def _say_what_fits(self, sort: str = "") -> None:
        self._say(*fitting_lines(self._moves.table, sort))

    def _parse(self, text: str) -> TypedPlay | None:
        table = self._situation.table
        return parse_play(with_color(table.view, text) if table else text)

    def _is_player(self, name: str) -> bool:
        with suppress(UnoflipError):
            return find_named(name, {player.name: True for player in self._table.players})
        return False

    async def _move(self, action: Action, *, uno: bool = False) -> None:
        move, exposed = self._moves.make(action, uno=uno), self._table.view.exposed
        if exposed is None or action in (UNO, CATCH) or not self._console.interactive:
            await self._ask(move)
        else:
            self._held = self._visit.send(move)
            self._held.add_done_callback(self._say_any_refusal)

    async def wait_for_held_move(self, word: str) -> None:
        """Wait for a move that the host holds while somebody is open to a catch.

        A call or a catch doesn't wait, since that is the race for which the move is held.
        """
        table = self._situation.table
        races = [race.do for race in (UNO, CATCH) if table and race in table.view.actions]
        if self._held and word not in races:
            await asyncio.wait([self._held])
            self._held = None

    def _say_any_refusal(self, reply: asyncio.Future[Reply]) -> None:
        if reply.result().error:
            self._say(reply.result().message)

    async def _play(self, text: str) -> None:
        view = self._moves.table.view
        if view.drawn is not None:  # the card that was just drawn needn't be named
            if text.lower() in ("", "it"):
                text = view.face(view.drawn)
            elif text.lower() == "uno":
                text = f"{view.face(view.drawn)} uno"
        if not await self.takes(text):
            raise UnoflipError("Name a card, as in play red 7, play teal skip or play wild blue.")

    async def _play_card(self, play: TypedPlay) -> None:
        *earlier, play = cards_in_line(self._moves.table, play)
        for card in earlier:
            await self._ask(self._moves.make(play_action(self._moves.table, card, more=True)))
        try:
            action = play_action(self._moves.table, play)
        except Incomplete:
            self._unfinished = play
            raise
        await self._move(action, uno=play.uno)

    async def _name_color(self, text: str) -> None:
        await self._move(Action("color", color=parse_color(text)))

    async def _catch(self, name: str) -> None:
        if name and not self._is_player(name):  # as in "catch you later"
            raise UnoflipError("Type catch by itself to catch somebody, or say and then your text.")
        await self._move(CATCH)

    async def _uno(self) -> None:
        if late_call := self._moves.call_uno():
            await self._ask(late_call)
        else:
            self._say("UNO will be called with your next card.")
