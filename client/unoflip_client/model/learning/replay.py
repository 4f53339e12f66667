"""A place in recorded rounds, and the moves there that `hard` would have made otherwise."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs

from unoflip_client.model.learning.phrases import move_text
from unoflip_client.model.play.narration import called, narrate
from unoflip_net.engine.actions import Action
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.view import View
from unoflip_net.errors import UnoflipError
from unoflip_net.records import Record, play_back
from unoflip_net.text import shown_name
from unoflip_protocol.messages.updates import Player, TableState, TableUpdate

STOPPED = "The round was stopped: every hand is scored as it stands."


class Step(NamedTuple):
    views: list[View]  # by seat
    events: tuple[Event, ...]


class Difference(NamedTuple):
    """A move that the hard bot would have made differently."""

    seat: int
    better: Action  # by hard's reckoning
    text: str


class Replay:
    """A place in the recorded rounds of one match.

    A broken record, or a move to a place that isn't there, raises UnoflipError and changes nothing.
    """

    def __init__(self, records: Mapping[int, Record], number: int, seat: int | None) -> None:
        """`records` are the rounds of one match, by number. With no seat, all hands are open."""
        self.records = records
        self.seat = seat
        self._load(number)

    def _load(self, number: int) -> None:
        record = self.records[number]
        seats = range(len(record.players))
        steps = []
        for game, events in play_back(record):
            steps.append(Step([game.view(seat) for seat in seats], tuple(events)))
        self.number = number
        self.record = record
        self.step = 0
        self.last = len(steps) - 1  # the number of the last step
        self.players = [Player(seat, shown_name(record.players[seat]), 0, "here") for seat in seats]
        self._steps = steps
        self._moves = [(seat, action) for seat, action, _ in game.history]
        self._compared: dict[int | None, dict[int, Difference]] = {}  # by viewer

    @property
    def has_next_round(self) -> bool:
        return self.number < max(self.records)

    def go(self, steps: int) -> None:
        self.step = min(max(self.step + steps, 0), self.last)

    def change_round(self, direction: int) -> None:
        """Go to the next or the previous round that is kept, in the same player's seat."""
        numbers = sorted(self.records)
        place = numbers.index(self.number) + direction
        if not 0 <= place < len(numbers):
            raise UnoflipError(
                "There is no later round." if direction > 0 else "There is no earlier round."
            )
        viewer = None if self.seat is None else self.record.players[self.seat]
        self._load(numbers[place])
        self.seat = self.record.players.index(viewer) if viewer in self.record.players else None

    def told(self, step: int) -> TableUpdate:
        """A step as it is narrated. With all hands open, nobody is "you"."""
        update = self.seen_by(self.seat or 0, step)
        if self.seat is not None:
            return update
        view = structs.replace(update.view, seat=None, actions=())
        return structs.replace(update, view=view, events=self._steps[step].events)

    def story(self, step: int) -> str:
        sentences = [str(sentence) for sentence in narrate(self.told(step))]
        if self.is_stopped_at(step):
            sentences.append(STOPPED)
        return " ".join(sentences)

    def is_stopped_at(self, step: int) -> bool:
        return step == self.last and bool(self.record.stopped)

    def shown(self) -> TableUpdate:
        """The table at this step. With all hands open, it is seen from the first seat."""
        update, views = self.told(self.step), self._steps[self.step].views
        view = views[self.seat or 0]
        seats = view.seats
        if self.seat is None:
            hands = [tuple(card.face for card in other.hand) for other in views]
            seats = tuple(
                structs.replace(seat, faces=hand) for seat, hand in zip(seats, hands, strict=True)
            )
        return structs.replace(update, view=structs.replace(view, seats=seats))

    @property
    def difference(self) -> Difference | None:
        """How the hard bot would make the next move differently, if it would."""
        return self.differences().get(self.step)

    def jump(self, direction: int) -> None:
        """Go to just before the next or the previous move that differs from the hard bot's."""
        if direction > 0:
            found = min((step for step in self.differences() if step > self.step), default=None)
            refusal = "No later move of this round differs from the hard bot's."
        else:
            found = max((step for step in self.differences() if step < self.step), default=None)
            refusal = "No earlier move of this round differs from the hard bot's."
        if found is None:
            raise UnoflipError(refusal)
        self.step = found

    def differences(self) -> dict[int, Difference]:
        """The viewer's moves that differ, by step. With all hands open, they are everybody's."""
        if self.seat not in self._compared:
            seats = range(len(self.players)) if self.seat is None else [self.seat]
            self._compared[self.seat] = {
                step: found for seat in seats for step, found in self._compare(seat).items()
            }
        return self._compared[self.seat]

    def seen_by(self, seat: int, step: int) -> TableUpdate:
        views, events = self._steps[step]
        view, seen = views[seat], visible_to(events, seat)
        state: TableState = "round_over" if view.phase == "over" else "playing"
        return TableUpdate(0, self.number, step, state, self.players, view, seen, moves=step)

    def _compare(self, seat: int) -> dict[int, Difference]:
        """A seat's moves that differ. The bot sees what the seat saw, and nothing later."""
        from unoflip_client.model.learning.reasons import is_close, reason_for
        from unoflip_net.bots.hard.reasoning import Reasoner, same_move

        bot = Reasoner()
        found = {}
        for step, (mover, made) in enumerate(self._moves):
            update = self.seen_by(seat, step)
            bot.observe(update.view, update.events)
            if mover != seat or self.record.actions[step].covered:
                continue
            verdict = bot.judge(update.view, alternative=made)
            better = verdict.action
            made = structs.replace(made, uno=made.uno and len(update.view.hand) == 2)
            if same_move(update.view, better, made):
                if (
                    made.uno == better.uno
                    or made.target is not None
                    or not update.view.rules.uno_penalty
                ):
                    continue
                reason = "Without the call, anybody can catch you."
            elif is_close(verdict):
                continue
            else:
                reason = reason_for(update, verdict)
            chosen, advised = move_text(update, made), move_text(update, better)
            if seat == self.seat:
                text = f"You chose to {chosen}. The hard bot says: {advised}."
            else:
                name = called(update, seat)
                text = f"{name} chose to {chosen}. The hard bot says to them: {advised}."
            found[step] = Difference(seat, better, f"{text} {reason}")
        return found
