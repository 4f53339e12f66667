"""A game's screens with no host: a test says what arrives, and reads what was asked."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

from msgspec import structs

from tests.support.terminal import terminal
from unoflip_client.connection.session import Session
from unoflip_client.connection.target import Target
from unoflip_client.model.plan import Guest
from unoflip_client.screens.visiting import stay
from unoflip_net.engine.actions import IllegalAction
from unoflip_net.engine.events import visible_to
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD, make_rules
from unoflip_protocol.requests import Move, Watch
from unoflip_protocol.updates import MemberView, Player, Reply, RoomUpdate, TableUpdate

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

    def __init__(self, game, seat, names, watch):
        super().__init__(Guest("Ann", watch=watch), Target([], "0123456789ab"))
        self.game, self.seat, self.names = game, seat, names
        self.status, self.member = "connected", seat or 0
        self.requests, self.prompt, self.refusal = [], 0, None
        self.closed_host = None
        self.ending = asyncio.get_running_loop().create_future()

    @property
    def moves(self):
        return [request.action for request in self.requests if isinstance(request, Move)]

    async def run(self):
        try:
            return await self.ending
        finally:
            self.status = "ended"

    async def leave(self, *, close_host=False):
        self.closed_host = close_host

    def hear(self, message):
        self._receive(message)

    def send(self, request):
        self.requests.append(request)
        number, loop = len(self.requests), asyncio.get_running_loop()
        reply = self._replies[number] = loop.create_future()
        loop.call_soon(self._answer, request, number)
        return reply

    def _answer(self, request, number):
        refusal = self.refusal
        if isinstance(request, Move) and not refusal:
            try:
                self.apply(self.seat, request.action)
            except IllegalAction as error:
                refusal = str(error)
        if request == Watch(None):
            self.table = None
        self.hear(Reply(number, "refused", refusal) if refusal else Reply(number))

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
        self.hear(structs.replace(room, **changes))


@asynccontextmanager
async def staged(game=None, seat=0, names=None, watch=False, room=None, **options):
    """A terminal, with the session as its `host`. With no round, it shows the lobby."""
    names = names or NAMES[: len(game.state.hands) if game else 3]
    session = StagedSession(game, seat, names, watch)
    async with terminal(lambda shell: stay(shell, session), **options) as screen:
        screen.host = session
        session.show_room(**room or {})
        if game:
            session.show_table()
        await screen.drawn()
        yield screen
