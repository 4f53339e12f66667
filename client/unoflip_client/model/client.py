"""One client, whatever presents it. News and the time go in; requests and a deadline come out."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from unoflip_client.model.learning.hints import Hints
from unoflip_client.model.learning.replay import Replay
from unoflip_client.model.news import HostChanged, Meanwhile, News, StatusChanged
from unoflip_client.model.plan import Guest
from unoflip_client.model.play.catching_up import catch_up
from unoflip_client.model.play.moves import Moves
from unoflip_client.model.room import check_in, readiness
from unoflip_client.model.room.advice import LonelyLobby
from unoflip_client.model.room.invitations import way_back
from unoflip_client.model.room.moving import Moving
from unoflip_client.model.room.seats import UnsureOfSeat
from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import Rules, differences
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME, MAX_PIN, clean, in_sentence
from unoflip_protocol.guests import is_code
from unoflip_protocol.requests import Ready, Request, SetRules, Watch
from unoflip_protocol.updates import Bye, Reply, RoomUpdate, RoundRecord, Said, TableUpdate, Welcome

if TYPE_CHECKING:
    from unoflip_client.model.learning.lesson import Lesson

# Who is at the keys. A pipe can't be asked a question, and a bot chooses every move itself.
Operator = Literal["person", "pipe", "bot"]
Output = News | Request  # to present, and to send
NO_PLACE = (
    "There is no place for a newcomer. If you had a seat, type its code, or ask whoever runs the"
    " game for one. To look on, run ssh again with -t, and with watch at the end."
)
NEWCOMER = "Somebody new, with no seat yet"  # too long to be a name


class Question(NamedTuple):
    heading: str
    text: str
    choices: tuple[str, ...] = ()  # with none, the answer is typed
    may_be_blank: bool = False


class Client:
    """Tell it of every request that is sent, and call `tick` at `deadline`."""

    def __init__(
        self,
        guest: Guest,
        operator: Operator,
        *,
        started_host: bool,
        auto_uno: Callable[[], bool] = lambda: False,
        lesson: "Lesson | None" = None,
    ) -> None:
        self._operator, self.lesson = operator, lesson
        self._unanswered: dict[int, Request] = {}
        self.situation = Situation(replace(guest, picks_name=operator == "person"), started_host)
        self.moves = Moves(
            self.situation, self._unanswered, lambda: operator != "bot" and auto_uno()
        )
        self.hints = Hints(self.situation, self.moves, lesson.hint if lesson else None)
        self.last_round: RoundRecord | None = None  # the latest that the player finished here
        self.lobby = LonelyLobby(self.situation)
        self.moving = Moving(self.situation)
        self._last_seen: TableUpdate | None = None  # on an earlier connection
        self._new_host = False
        self._replay: Replay | None = None
        self._suggestion = ""  # for an ssh guest's name

    @property
    def deadline(self) -> float | None:
        deadlines = (self.moves.deadline, self.lobby.deadline)
        return min((deadline for deadline in deadlines if deadline is not None), default=None)

    def hear(self, news: News, now: float) -> list[Output]:
        situation, before, first = self.situation, self.situation.table, self.situation.room is None
        situation.hear(news, now)
        outputs: list[Output] = [news]
        match news:
            case TableUpdate():
                self.hints.follow(news)
                outputs = [*self._catch_up(news), news, *self.moves.follow(news)]
            case RoomUpdate():
                self.lobby.follow(now)
                outputs += self.moving.follow(news, first=first)
            case RoundRecord():
                self.last_round, self._replay = news, None
            case Welcome():
                self.hints.forget()
                self._last_seen = before or self._last_seen
                self.moving.new_connection()
                outputs += [Said(None, way_back(situation), prominent=True)] if news.code else []
            case HostChanged():
                self._new_host = True
            case Reply():
                self._answered(self._unanswered.pop(news.id, None))
            case StatusChanged():
                self._unanswered.clear()  # no answer comes on another connection
        if self._operator != "bot":
            self.moves.plan_forced_move(now)
        elif isinstance(news, RoomUpdate | TableUpdate):
            outputs += self._keep_bot_seated()
        return outputs

    def tick(self, now: float) -> list[Output]:
        return [*self.moves.tick(now), *self.lobby.tick(now)]

    def sent(self, request: Request) -> None:
        if self.situation.status == "connected":
            self._unanswered[request.id] = request

    def replay_last_round(self) -> Replay:
        """Raises UnoflipError if there is none."""
        if (last := self.last_round) is None:
            raise UnoflipError("There is no round to replay until you have finished one.")
        if self._replay is None:  # it keeps its comparisons, which are slow
            self._replay = Replay({last.round: last.record}, last.round, last.seat)
        self._replay.step, self._replay.seat = 0, last.seat
        return self._replay

    def set_rules(self, rules: Rules) -> SetRules:
        """It names only what changes, because a newer host's options may hold unknown values."""
        assert self.situation.room is not None
        return SetRules(rules, tuple(differences(rules, self.situation.room.rules)))

    def pin_question(self, refusal: str) -> Question | None:
        """What to ask after being turned away for this reason, if there is another try."""
        tried = self.situation.guest.pin is not None
        # A pipe gets one try, so that its commands aren't spent as guesses.
        if refusal != "pin" or self._operator == "bot" or (tried and self._operator == "pipe"):
            return None
        text = "That PIN was wrong. Type it again." if tried else "Type the table's PIN."
        return Question("This table is private", text)

    def take_pin(self, answer: str | None) -> bool:
        """Whether to knock again. No answer gives up."""
        if pin := clean(answer or "")[:MAX_PIN]:
            self.situation.guest = replace(self.situation.guest, pin=pin)
        return bool(pin)

    def name_question(self, refusal: Bye) -> Question | None:
        """For an ssh guest whose key has opened no seat by itself."""
        guest = self.situation.guest
        if guest.ssh is None or guest.watch:
            return None
        if refusal.reason in ("full", "entry_closed"):
            return Question("Who are you?", NO_PLACE, may_be_blank=True)
        if refusal.reason not in ("name", "code"):
            return None
        self._suggestion = refusal.suggestion or self._suggestion or guest.ssh.user
        name = in_sentence(self._suggestion)
        enter = f"go back to {name}'s seat" if refusal.suggestion else f"play as {name}"
        why = f"{refusal.message} " * bool(guest.name or guest.code)
        text = f"{why}Press Enter to {enter}, or type another name, or the code of your seat."
        return Question("Who are you?", text, may_be_blank=True)

    def take_name(self, answer: str | None) -> bool:
        """Whether to knock again. No answer gives up, and a wrong code typed twice is a name."""
        if answer is None:
            return False
        guest, typed = self.situation.guest, clean(answer)[: MAX_NAME + 1]
        code = typed if is_code(typed) and typed != guest.code else None
        self.situation.guest = replace(
            guest, name="" if code else typed or self._suggestion, code=code
        )
        return True

    def roster_question(self, refusal: Bye) -> Question | None:
        if refusal.reason != "roster":
            return None
        choices = check_in.choices(self.situation.guest.name, refusal.names)
        return Question("Who are you?", check_in.TEXT, choices)

    def take_listed_name(self, answer: str | None) -> bool:
        """Whether to knock again. No answer gives up."""
        guest = self.situation.guest
        if answer == check_in.walk_in(guest.name):
            self.situation.guest = replace(guest, picks_name=False)
        elif answer:
            self.situation.guest = replace(guest, name=answer)
        return bool(answer)

    def seat_question(self, doubt: UnsureOfSeat) -> Question | None:
        if self._operator != "person":
            return None
        return Question("Who are you?", doubt.cause, (*doubt.names, NEWCOMER))

    def take_seat(self, answer: str | None) -> bool:
        """Whether to knock again. No answer gives up."""
        guest = self.situation.guest
        if answer == NEWCOMER:
            self.situation.guest = replace(guest, newcomer=True)
        elif answer:
            self.situation.guest = replace(guest, name=answer, named=True)
        return bool(answer)

    def _catch_up(self, table: TableUpdate) -> list[Meanwhile]:
        lines = catch_up(self._last_seen, table, new_host=self._new_host)
        self._last_seen, self._new_host = None, False
        return [Meanwhile(lines)] if lines else []

    def _answered(self, request: Request | None) -> None:
        table = self.situation.table
        looked_away = isinstance(request, Watch) and request.table is None
        if looked_away and table and table.view.seat is None:
            self.situation.table = None

    def _keep_bot_seated(self) -> list[Request]:
        wanted = [self.moves.take_back(), Ready() if readiness.is_due(self.situation) else None]
        on_their_way = set(map(type, self._unanswered.values()))
        return [request for request in wanted if request and type(request) not in on_their_way]
