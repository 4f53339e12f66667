"""A typed line, to whichever question or command it is for."""

from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.commands.looking import Looking
from unoflip_client.plain.commands.playing import Playing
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
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "chat": "say",
    "colour": "color",
    "standings": "scores",
    "stand-in": "standin",
    "auto-uno": "auto_uno",
    "autouno": "auto_uno",
    "approve": "yes",
}


class Commands:
    def __init__(self, visit: Visit, console: Console, announcer: Announcer) -> None:
        self._visit, self._say, self._announcer = visit, console.say, announcer
        self.running, self.looking = Running(visit, console), Looking(visit, console, announcer)
        self._playing = Playing(visit, console)
        self._with_text = self._playing.with_text | self.running.with_text | self.looking.with_text
        self._bare = self._playing.bare | self.running.bare | self.looking.bare

    async def obey(self, line: str) -> None:
        """Do what the line says, and return once it is answered."""
        try:
            if back := self._visit.client.moves.take_back():
                await self._visit.send(back)
            if not self.looking.steps_replay(line) and line and not await self._is_answer(line):
                await self._dispatch(line)
        except UnoflipError as error:
            self._say(str(error))
        self._announcer.say_any_new_offer()  # an answer may have made way for the next question

    async def _is_answer(self, line: str) -> bool:
        """Any line that is no answer drops the question, and is a command."""
        if name_key(line) == "repeat":  # but it may be the question that wasn't heard
            return False
        return await self._playing.finishes_play(line) or await self.running.answers_question(line)

    async def _dispatch(self, line: str) -> None:
        word, text = first_word(line)
        word = word.removeprefix("/").rstrip("!")
        word = ALIASES.get(word, word)
        self.running.asked_to_quit &= word in ("handover", "repeat")
        await self._playing.wait_for_held_move(word)
        pending = None
        if word in self._with_text:
            pending = self._with_text[word](text)
        elif word in self._bare and not text:
            pending = self._bare[word]()
        elif not await self._playing.takes(line):
            raise not_understood(line, [*self._with_text, *self._bare])
        if pending:
            await pending
