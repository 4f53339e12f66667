"""Hands each typed line to the open question or the command that it is for."""

from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.commands.arranging import Arranging
from unoflip_client.plain.commands.looking import Looking
from unoflip_client.plain.commands.playing import Playing
from unoflip_client.plain.commands.questions import command_for_question
from unoflip_client.plain.commands.running import Running
from unoflip_client.plain.console import Console
from unoflip_client.plain.typed import (
    first_word,
    not_understood,
)
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_net.text import name_key

ALIASES = {
    "d": "draw",
    "h": "hand",
    "playable": "fits",
    "moves": "fits",
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "chat": "say",
    "rename": "name",
    "colour": "color",
    "standings": "scores",
    "pairs": "seats",
    "stand-in": "standin",
    "auto-uno": "auto_uno",
    "autouno": "auto_uno",
    "approve": "yes",
}


class Commands:
    def __init__(self, visit: Visit, console: Console, announcer: Announcer) -> None:
        self._visit = visit
        self._say = console.say
        self._announcer = announcer
        self.running = Running(visit, console)
        self.looking = Looking(visit, console, announcer)
        self._playing = Playing(visit, console)
        groups = (self._playing, self.running, self.looking, Arranging(visit, console))
        self._with_text = {word: obey for each in groups for word, obey in each.with_text.items()}
        self._bare = {word: obey for each in groups for word, obey in each.bare.items()}

    async def obey(self, line: str) -> None:
        """Do what the line says, and return once it is answered."""
        try:
            if back := self._visit.client.moves.take_back():
                await self._visit.send(back)
            is_for_replay = self.looking.steps_replay(line)
            if line and not is_for_replay and not await self._is_answer(line):
                await self._dispatch(line)
        except UnoflipError as error:
            self._say(str(error))
        self._announcer.say_any_new_offer()  # an answer may have made way for the next question

    async def _is_answer(self, line: str) -> bool:
        """Take a line as the answer to an open question. Any other line drops the question."""
        if name_key(line) == "repeat":  # the question stays, as it may be what wasn't heard
            return False
        return await self._playing.finishes_play(line) or await self.running.answers_question(line)

    async def _dispatch(self, line: str) -> None:
        word, text = first_word(line)
        word = word.removeprefix("/").rstrip("!")
        word = ALIASES.get(word, word)
        if word not in ("handover", "repeat"):
            self.running.asked_to_quit = False
        await self._playing.wait_for_held_move(word)
        pending = None
        if word in self._with_text:
            pending = self._with_text[word](text)
        elif word in self._bare and not text:
            pending = self._bare[word]()
        elif await self._playing.takes(line):
            return
        elif command := command_for_question(line):
            await self._dispatch(command)
        else:
            raise not_understood(line, [*self._with_text, *self._bare])
        if pending:
            await pending
