"""The lesson's words in lines: each step once, and what to type after every line."""

from unoflip_client.model.client import Client
from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.console import Console
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import spoken
from unoflip_net.engine.view import View


class Coach:
    def __init__(self, client: Client, console: Console, announcer: Announcer) -> None:
        self._client = client
        self._console = console
        self._log = announcer.log
        self._heading = ""  # of the step that was said last

    def speak(self) -> None:
        lesson, moves = self._client.lesson, self._client.moves
        if not (lesson and (coaching := lesson.coaching)):
            return
        heading, text, move = coaching
        if heading != self._heading:
            self._heading = heading
            self._log.append(f"{heading}. {text}")  # so that it can be heard again
            self._console.say(self._log[-1])
        if move:
            command = _typed(moves.table.view, move)
            if move.uno and not moves.will_call_uno:
                command += " uno"
            self._console.say_last(f"Type {command}, and press Enter.")


def _typed(view: View, move: Action) -> str:
    """What a player types to make a move."""
    if move.do != "play":
        return move.do
    card = spoken(view.face(move.card))
    return f"{card} {move.color}" if move.color else card
