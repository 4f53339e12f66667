"""A recorded round in lines: all at once, or a move at a time."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from unoflip_client.model.clock import Clock
from unoflip_client.model.learning.autoplay import Autoplay
from unoflip_client.model.learning.replay import STOPPED, Replay
from unoflip_client.model.play.narration import faces_text, narrate
from unoflip_client.model.play.prompts import prompt_text
from unoflip_client.plain import describe
from unoflip_client.plain.console import Console
from unoflip_client.plain.typed import find_named, first_word, not_understood
from unoflip_net.engine.cards import sorted_faces
from unoflip_net.engine.events import Dealt, Flipped, Swapped, visible_to
from unoflip_net.errors import UnoflipError
from unoflip_net.records import play_back
from unoflip_net.text import in_sentence
from unoflip_protocol.messages.updates import TableUpdate

HELP = (
    "Enter or next: one move on. back: one move back. first, last: the deal, the end.",
    "auto: play by itself, until you type anything. next round, back round: another round.",
    "diff, diff back: the next or the previous move that the hard bot would not make.",
    "table, hand, seat NAME, open (all hands), repeat, help. quit closes the replay.",
)


def retell(replay: Replay) -> Iterator[str]:
    """The whole round at once, as the replay's seat saw it."""
    record, seat, players = replay.record, replay.seat, replay.players
    names = [in_sentence(player.name) for player in players]
    for game, events in play_back(record):
        told = [event for event in events if not isinstance(event, Dealt)]  # it has no number here
        seen = tuple(told) if seat is None else visible_to(told, seat)
        update = TableUpdate(0, 1, 0, "playing", players, game.view(seat), seen)
        if not game.history:
            yield from describe.differences_lines(game.state.rules)
            yield f"{names[record.dealer]} deals."
        yield from map(str, narrate(update))
        hands_are_new = any(isinstance(event, Dealt | Flipped | Swapped) for event in events)
        if hands_are_new and not game.over:
            for place, name in enumerate(names):
                if seat in (None, place):
                    yield f"  {name} holds {faces_text(sorted_faces(game.state.faces(place)))}."
    if game.over:
        if record.stopped:
            yield STOPPED
        yield from describe.held_lines(update)
    else:
        yield f"The record stops here. {prompt_text(update)}"


async def step_through(replay: Replay, console: Console) -> None:
    """Step through a replay until the player closes it, or the input ends."""
    stepper = Stepper(replay, console, asyncio.get_running_loop())
    while not stepper.closed:
        if (line := await console.read()) is None:
            stepper.close()
        elif not stepper.obey(line):
            console.say(str(not_understood(line, stepper.commands)))


class Stepper:
    """Takes the commands of an open replay, and says each step."""

    def __init__(self, replay: Replay, console: Console, clock: Clock) -> None:
        self.closed = False
        self._replay = replay
        self._say = console.say
        self._autoplay = Autoplay(replay, clock.call_later, self._say_autoplayed)
        self.commands: dict[str, Callable[[], None]] = {
            "next": partial(self._go, 1),
            "back": partial(self._go, -1),
            "first": lambda: self._go(-replay.last),
            "last": lambda: self._go(replay.last),
            "auto": self._autoplay.start,
            "diff": partial(self._jump, 1),
            "diff back": partial(self._jump, -1),
            "next round": partial(self._change_round, 1),
            "back round": partial(self._change_round, -1),
            "table": self._say_table,
            "hand": self._say_hands,
            "open": partial(self._sit, None),
            "repeat": console.repeat,
            "help": lambda: self._say(*HELP),
            "quit": self.close,
        }
        self._say("Replay. Press Enter for each move, or type auto, diff, help or quit.")
        self._say_step()
        self._say_hands()

    def obey(self, line: str) -> bool:
        """Carry out a line if it is one of a replay's commands. Returns whether it was."""
        word, text = first_word(line)
        was_playing = self._autoplay.is_running
        self._autoplay.stop()
        try:
            if was_playing and not line:
                self._say(f"Stopped at move {self._replay.step}.")
            elif word == "seat":
                seats = {player.name: player.member for player in self._replay.players}
                self._sit(find_named(text, seats))
            elif command := self.commands.get(f"{word} {text.lower()}".strip() or "next"):
                command()
            else:
                return False
        except UnoflipError as error:
            self._say(str(error))
        return True

    def close(self) -> None:
        self._autoplay.stop()
        self.closed = True
        self._say("The replay is closed.")

    def _say_autoplayed(self) -> None:
        self._say_step(with_cards=self._replay.step == 0)

    def _go(self, steps: int) -> None:
        self._replay.go(steps)
        self._say_step()

    def _jump(self, direction: int) -> None:
        self._replay.jump(direction)
        self._say_step(with_cards=True)

    def _change_round(self, direction: int) -> None:
        self._replay.change_round(direction)
        self._say_step(with_cards=True)

    def _sit(self, seat: int | None) -> None:
        self._replay.seat = seat
        self._say_hands()

    def _say_step(self, *, with_cards: bool = False) -> None:
        replay = self._replay
        update = replay.told(replay.step)
        story = replay.story(replay.step)
        self._say(f"Move {replay.step} of {replay.last}. {story}" if replay.step else story)
        if with_cards:
            self._say(describe.top_line(update.view))
            self._say_hands()
        if replay.difference:
            self._say(replay.difference.text)
        if replay.step == replay.last:
            if update.state != "playing":
                self._say(*describe.held_lines(update))
            if replay.has_next_round:
                self._say("The record ends here. Type next round to go on.")
            else:
                self._say("The record ends here.")

    def _say_table(self) -> None:
        update = self._replay.told(self._replay.step)
        self._say(*describe.table_lines(update, scores=False), describe.top_line(update.view))
        self._say_hands()

    def _say_hands(self) -> None:
        shown = self._replay.shown()
        if self._replay.seat is not None:
            self._say(describe.hand_line(shown.view))
            return
        for player, held in zip(shown.players, shown.view.seats, strict=True):
            self._say(f"  {in_sentence(player.name)} holds {faces_text(held.faces)}.")
