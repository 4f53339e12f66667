"""One client, whatever presents it. News and the time go in; requests and a deadline come out."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from unoflip_client.model.learning.hints import Hints
from unoflip_client.model.learning.replay import Replay
from unoflip_client.model.lobby.advice import LonelyLobby
from unoflip_client.model.news import CopiesCompared, HostChanged, Meanwhile, News, StatusChanged
from unoflip_client.model.plan import Applicant
from unoflip_client.model.play.catching_up import catch_up
from unoflip_client.model.play.moves import Moves
from unoflip_client.model.room import readiness
from unoflip_client.model.room.entry import Entry, Operator
from unoflip_client.model.room.moving import Moving
from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import VERSION_1_OPTIONS, Rules, differences
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.requests import Ready, Rename, Request, SetRules, Typed, Watch
from unoflip_protocol.messages.updates import (
    Reply,
    RoomUpdate,
    RoundRecord,
    Said,
    TableUpdate,
    Welcome,
)

if TYPE_CHECKING:
    from unoflip_client.model.learning.lesson import Lesson

Output = News | Request  # news is for the front end to present, and a request is to be sent


class Client:
    """What one player's client knows and decides.

    Whoever runs it must pass all news to `hear`, report each request to `sent`, and call `tick` at
    the `deadline`.
    """

    def __init__(
        self,
        applicant: Applicant,
        operator: Operator,
        *,
        started_host: bool,
        auto_uno: Callable[[], bool] = lambda: False,
        lesson: "Lesson | None" = None,
    ) -> None:
        self._operator = operator
        self.lesson = lesson
        self._unanswered: dict[int, Request] = {}
        self.situation = Situation(
            replace(applicant, picks_name=operator == "person"), started_host
        )
        self.moves = Moves(
            self.situation, self._unanswered, lambda: operator != "bot" and auto_uno()
        )
        self.hints = Hints(self.situation, self.moves, lesson.hint if lesson else None)
        self.last_round: RoundRecord | None = None  # the latest that the player finished here
        self.lobby = LonelyLobby(self.situation)
        self.entry = Entry(self.situation, operator)
        self.moving = Moving(self.situation)
        self._last_seen: TableUpdate | None = None  # the last update of an earlier connection
        self._host_has_changed = False
        self._replay: Replay | None = None
        self._reconnected_unattended = False  # no key has been pressed since it reconnected

    @property
    def deadline(self) -> float | None:
        deadlines = (self.moves.deadline, self.lobby.deadline)
        return min((deadline for deadline in deadlines if deadline is not None), default=None)

    def hear(self, news: News, now: float) -> list[Output]:
        situation = self.situation
        table_before = situation.table
        is_first_visit = situation.room is None
        situation.hear(news, now)
        outputs: list[Output] = [news]
        match news:
            case TableUpdate():
                self.hints.follow(news)
                outputs = [*self._catch_up(news), news, *self.moves.follow(news)]
            case RoomUpdate():
                self.lobby.follow(now)
                outputs += self.moving.follow(news)
            case CopiesCompared():
                outputs += self.moving.tell_of_later_copy()
            case RoundRecord():
                self.last_round = news
                self._replay = None
            case Welcome():
                self.hints.forget()
                self._last_seen = table_before or self._last_seen
                self.moving.new_connection()
                self._reconnected_unattended = not is_first_visit
                if is_first_visit and situation.applicant.way_out:
                    outputs.append(Said(None, situation.applicant.way_out, prominent=True))
            case HostChanged():
                self._host_has_changed = True
            case Reply():
                request = self._unanswered.pop(news.id, None)
                self._drop_table_if_no_longer_watched(request)
                if isinstance(request, Rename) and not news.error:
                    # A player who loses their place while cut off joins anew, under this name.
                    situation.applicant.name = request.name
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
        """A replay of the player's latest round. Raises UnoflipError if there is none."""
        if (last := self.last_round) is None:
            raise UnoflipError("There is no round to replay until you have finished one.")
        if self._replay is None:  # it keeps its comparisons, which are slow
            self._replay = Replay({last.round: last.record}, last.round, last.seat)
        self._replay.step = 0
        self._replay.seat = last.seat
        return self._replay

    def set_rules(self, rules: Rules) -> SetRules:
        """The request for these rules.

        It names only the options that change, because a newer host's may hold unknown values.
        Raises UnoflipError if an older host lacks one of them.
        """
        assert self.situation.room is not None
        changed = tuple(differences(rules, self.situation.room.rules))
        known = (*VERSION_1_OPTIONS, *self.situation.host_features)
        if any(option not in known for option in changed):
            raise UnoflipError(
                "The host's unoflip is too old for that rule: the host must upgrade."
            )
        return SetRules(rules, changed)

    def sign_of_life(self) -> Typed | None:
        """The request, if one is due, that tells the host that an ssh guest pressed a key.

        The gateway reconnects by itself, so only a key shows that somebody is really there.
        """
        if not (self._reconnected_unattended and self.situation.status == "connected"):
            return None
        self._reconnected_unattended = False
        return Typed()

    def _catch_up(self, table: TableUpdate) -> list[Meanwhile]:
        lines = catch_up(self._last_seen, table, new_host=self._host_has_changed)
        self._last_seen = None
        self._host_has_changed = False
        return [Meanwhile(lines)] if lines else []

    def _drop_table_if_no_longer_watched(self, request: Request | None) -> None:
        table = self.situation.table
        looked_away = isinstance(request, Watch) and request.table is None
        if looked_away and table and table.view.seat is None:
            self.situation.table = None

    def _keep_bot_seated(self) -> list[Request]:
        """A bot's requests to take its seat back and to be ready, unless they are on their way."""
        wanted: list[Request] = []
        if back := self.moves.take_back():
            wanted.append(back)
        if readiness.is_due(self.situation):
            wanted.append(Ready())
        on_their_way = set(map(type, self._unanswered.values()))
        return [request for request in wanted if type(request) not in on_their_way]
