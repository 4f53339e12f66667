"""The guided round. It stands in for a host, on the real engine, and keeps to the script."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from unoflip_client.model.learning.hints import Hint
from unoflip_client.model.learning.phrases import move_text
from unoflip_client.model.learning.script import PLAYERS, SCORING, STEPS, Scripted, stacked_deck
from unoflip_client.model.news import News, StatusChanged
from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.match import Match
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD
from unoflip_net.errors import UnoflipError
from unoflip_net.records import record_of
from unoflip_net.text import name_key
from unoflip_protocol.limits import VERSION
from unoflip_protocol.messages.requests import Chat, Move, Request
from unoflip_protocol.messages.updates import (
    MemberView,
    Player,
    RoomUpdate,
    RoundRecord,
    Said,
    TableState,
    TableUpdate,
    Welcome,
)

LEARNER, DEALER = 0, PLAYERS - 1
TABLE = ROUND = 1
OTHERS = ("Bo", "Cy", "Dee")  # one to spare, for a learner of the same name
OFF_SCRIPT = "Allowed, but not in this lesson."
FORGOT_UNO = "Call UNO first. In a real game you could be caught for that, and draw 2."
ONLY_MOVES = "That has no part in the lesson."


class Instructions(NamedTuple):
    """The coach's sentences that depend on the front end."""

    how_to_get_hint: str
    how_to_list_backs: str


FOR_SCREEN = Instructions("Whenever you are unsure, press h.", "Press b to list them.")
FOR_PLAIN = Instructions("Whenever you are unsure, type hint.", "Type backs to list them.")


class Coaching(NamedTuple):
    heading: str
    text: str
    move: Action | None  # the one to make; None once the round is scored


class Lesson:
    def __init__(self, name: str, instructions: Instructions) -> None:
        left, right, *_ = (other for other in OTHERS if name_key(other) != name_key(name))
        self._names = [name, left, right]
        self._words = {"left": left, "right": right, **instructions._asdict()}
        # `list` serves as the shuffle, since too few cards are drawn for one ever to be needed.
        self._round = Round.from_deck(STANDARD, PLAYERS, DEALER, stacked_deck(), list)
        self._match = Match(STANDARD, [0] * PLAYERS, DEALER)
        self._step = 0
        self._replies: deque[Scripted] = deque()

    @property
    def is_over(self) -> bool:
        return self._round.over

    @property
    def others_are_due(self) -> bool:
        return bool(self._replies)

    @property
    def coaching(self) -> Coaching | None:
        """What the coach says now. It is None while the others play, so no words rush by."""
        if self.others_are_due:
            return None
        place = f"Step {self._step + 1} of {len(STEPS) + 1}"
        if self.is_over:
            text = SCORING.format(points=self._match.gains[LEARNER], target=STANDARD.target)
            return Coaching(f"{place}: Scoring", text, None)
        step = STEPS[self._step]
        text = step.text.format_map(self._words)
        return Coaching(f"{place}: {step.title}", text, self._action(step.move))

    def hint(self) -> Hint:
        """The script's move for the learner, who must be on turn."""
        step = STEPS[self._step]
        action = self._action(step.move)
        return Hint(action, move_text(self._update(), action), step.why.format_map(self._words))

    def closing(self, next_step: str) -> str:
        """The closing words. `next_step` is the sentence on how to get a real game."""
        if self.is_over:
            return f"That is the whole game. {next_step}"
        return "You left the lesson. `unoflip learn` starts it again."

    def begin(self, pace: float) -> list[News]:
        """The news that a host would send on letting the learner in."""
        members = [
            MemberView(seat, name, "player", True, False, None if seat == LEARNER else "scripted")
            for seat, name in enumerate(self._names)
        ]
        room = RoomUpdate(
            title="Learner's table",
            kind="table",
            phase="playing",
            rules=STANDARD,
            turn_time=0,
            pace=pace,
            private=False,
            addresses=[],
            members=members,
            owner=None,
            paused=None,
            standings=[],
        )
        welcome = Welcome(VERSION, "", LEARNER, self._names[LEARNER], "")
        return [welcome, StatusChanged("connected"), room, self._update(self._round.opening_events)]

    def answer(self, request: Request) -> list[News]:
        """The news that follows a request of the learner's.

        A request that is off the script raises UnoflipError with an explanation, and changes
        nothing.
        """
        if isinstance(request, Chat):
            return [Said(self._names[LEARNER], request.text)]
        if not isinstance(request, Move):
            raise UnoflipError(ONLY_MOVES)
        try:
            self._round.check(LEARNER, request.action)
        except IllegalAction as refusal:
            raise UnoflipError(str(refusal)) from None
        wanted, _, why = self.hint()
        if request.action != wanted:
            forgot = structs.replace(request.action, uno=True) == wanted
            raise UnoflipError(FORGOT_UNO if forgot else f"{OFF_SCRIPT} {why}")
        self._replies += STEPS[self._step].replies
        self._step += 1
        return self._apply(wanted)

    def move_another(self) -> list[News]:
        """Make the next of the other players' moves."""
        return self._apply(self._action(self._replies.popleft()))

    def _action(self, move: Scripted) -> Action:
        """A scripted move as an action of the seat on turn, with the UNO call if one is due."""
        view = self._round.view(self._round.turn)
        return next(
            action
            for action in view.actions
            if (action.do, action.color) == (move.do, move.color)
            and (move.face is None or view.face(action.card) == move.face)
        )

    def _apply(self, action: Action) -> list[News]:
        events = self._round.apply(self._round.turn, action)
        if not self.is_over:
            return [self._update(events)]
        self._match.score_round(self._round.state.held_points())
        record = record_of(self._round, self._names)
        return [self._update(events), RoundRecord(TABLE, ROUND, LEARNER, record)]

    def _update(self, events: Sequence[Event] = ()) -> TableUpdate:
        players = [
            Player(seat, name, score, "here" if seat == LEARNER else "bot", gain=score)
            for seat, (name, score) in enumerate(zip(self._names, self._match.scores, strict=True))
        ]
        moves = len(self._round.history)
        state: TableState = "round_over" if self.is_over else "playing"
        view, seen = self._round.view(LEARNER), visible_to(events, LEARNER)
        return TableUpdate(TABLE, ROUND, moves, state, players, view, seen, moves=moves)
