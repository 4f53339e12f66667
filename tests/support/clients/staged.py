"""A client with no host: a test says what arrives, and reads what was asked."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

from msgspec import structs

from tests.support.clients.terminal import terminal
from unoflip_client.connection.session import Session, TurnedAway
from unoflip_client.connection.target import Target
from unoflip_client.model.news import StatusChanged
from unoflip_client.model.plan import Applicant
from unoflip_client.profile import Profile
from unoflip_client.screens.visiting import stay
from unoflip_client.visit import Visit
from unoflip_net.engine.actions import IllegalAction
from unoflip_net.engine.events import visible_to
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD, make_rules
from unoflip_net.storage import paths
from unoflip_protocol.features import (
    COURSES,
    KNOWN_OPTIONS,
    OWN_HINTS,
    PACING,
    RENAMING,
    SEAT_CODES,
    SEATING,
    SSH,
    SUCCESSION,
    WEB,
)
from unoflip_protocol.messages.requests import Close, Move
from unoflip_protocol.messages.updates import (
    Bye,
    MemberView,
    Player,
    Reply,
    RoomUpdate,
    TableUpdate,
    Welcome,
)
from unoflip_protocol.wire.vetting import vet

HOST_FEATURES = (COURSES, PACING, RENAMING, SEAT_CODES, SSH, SUCCESSION, WEB)
HOST_FEATURES += (OWN_HINTS, SEATING, *KNOWN_OPTIONS)
NAMES = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo"]


def crowded(cards=60, side=0, **options):
    """Ten players, and seat 0 on turn with a very large hand."""
    game = Round.deal(make_rules({"hand_size": 1} | options), 10, 9, Random(3))
    state = game.state
    for seat, count in enumerate([cards] + [min(5, (102 - cards) // 9)] * 9):
        while len(state.hands[seat]) < count:
            state.hands[seat][state.cards_drawn] = state.draw_pile.pop()
            state.cards_drawn += 1
    state.discards[-1], state.color = ("red 3", "teal 3"), ("red", "teal")[side]
    state.side, state.turn, state.phase = side, 0, "turn"
    return game


class StagedSession(Session):
    """Member N sits at seat N. Moves are applied to the round, and everything else is agreed to."""

    def __init__(self, game, seat=0, names=None, watch=False, started_host=False):
        target = Target([], owner_code="started here" if started_host else None)
        super().__init__(Applicant("Ann", watch=watch), target, tickets=None)
        self.game, self.seat = game, seat
        self.names = names or NAMES[: len(game.state.hands) if game else 3]
        self.requests, self.prompt, self.refusal = [], 0, None
        self.features, self.took_over, self.hosted = HOST_FEATURES, False, []
        self.room = self.later_copy = self.closed_host = self.pin = self.doubt = self.roster = None
        self.ending = asyncio.get_running_loop().create_future()

    @property
    def moves(self):
        return [request.action for request in self.requests if isinstance(request, Move)]

    async def run(self, applicant):
        self.applicant = applicant
        try:
            if self.doubt and not (applicant.named or applicant.newcomer):
                raise self.doubt
            if applicant.pin != self.pin:
                raise TurnedAway(Bye("pin", "This game is private."))
            if self.roster and applicant.picks_name and applicant.name not in self.roster:
                raise TurnedAway(Bye("roster", "Pick your name.", names=self.roster))
            self.welcome()
            return await self.ending
        finally:
            self.hear(StatusChanged("ended"))

    def welcome(self):
        self.hear(Welcome(1, "0123456789ab", self.seat or 0, "Ann", "", self.features))
        self.hear(StatusChanged("connected"))

    async def leave(self, goodbye):
        self.closed_host = isinstance(goodbye, Close)

    def take_over(self):
        self.took_over = True

    def return_to_later_copy(self):
        self.later_copy = "taken up"

    def give_up_later_copy(self):
        self.later_copy = "given up"

    def host(self, handover):
        self.hosted.append(handover)

    def hear(self, news):
        if isinstance(news, StatusChanged):
            self._status = news.status
        elif isinstance(news, Reply):
            self._replies.pop(news.id).set_result(news)
        else:
            vet(news)
        self._tell(news)

    def send(self, request):
        self.requests.append(structs.replace(request, id=0))
        request.id, loop = len(self.requests), asyncio.get_running_loop()
        reply = self._replies[request.id] = loop.create_future()
        loop.call_soon(self._answer, request, request.id)
        return reply

    def _answer(self, request, number):
        refusal = self.refusal
        if isinstance(request, Move) and not refusal:
            try:
                self.apply(self.seat, request.action)
            except IllegalAction as error:
                refusal = str(error)
        self.hear(Reply(number, "refused", refusal) if refusal else Reply(number, code="ABCD2345"))

    def apply(self, seat, action, **changes):
        events = self.game.apply(seat, action)
        self.prompt += action.do not in ("uno", "catch")
        self.show_table(events, **changes)

    def players(self, **changes_by_name):
        players = [Player(seat, name, 0, "here") for seat, name in enumerate(self.names)]
        return [structs.replace(p, **changes_by_name.get(p.name, {})) for p in players]

    def show_table(self, events=(), **changes):
        state = "round_over" if self.game.over else "playing"
        view, seen = self.game.view(self.seat), visible_to(events, self.seat)
        update = TableUpdate(1, 1, self.prompt, state, self.players(), view, seen)
        self.hear(structs.replace(update, **changes))

    def show_room(self, **changes):
        room = self.room or RoomUpdate(
            title="Kitchen table",
            kind="table",
            phase="playing" if self.game else "lobby",
            rules=self.game.state.rules if self.game else STANDARD,
            turn_time=0,
            pace=1,
            private=False,
            addresses=["192.0.2.7:47112"],
            members=[
                MemberView(i, name, "player", True, False) for i, name in enumerate(self.names)
            ],
            owner=1,
            paused=None,
            standings=[],
        )
        self.room = structs.replace(room, **changes)
        self.hear(self.room)

    def arrive(self, room):
        self.show_room(**room or {})
        if self.game:
            self.show_table()


@asynccontextmanager
async def staged(game=None, seat=0, names=None, watch=False, room=None, host=None, **options):
    """A terminal, with the session as its `host`. With no round, it shows the lobby."""
    host = host or StagedSession(game, seat, names, watch)

    def story(shell):
        visit = Visit(Profile(paths.home(), shell.settings), host, "person", shell.clock)
        return stay(shell, visit)

    async with terminal(story, **options) as screen:
        screen.host = host
        if host.pin is host.doubt is host.roster is None:
            await screen.until(lambda: host._status == "connected", pause=0)
            host.arrive(room)
        await screen.drawn()
        yield screen
