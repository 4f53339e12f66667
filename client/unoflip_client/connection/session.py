"""A client's connection to one game. Reconnecting is a normal state of it."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from itertools import count
from typing import Any

from unoflip_client.connection.candidacy import candidacy
from unoflip_client.connection.launcher import launch_successor
from unoflip_client.connection.reconnecting import Reconnection
from unoflip_client.connection.seat import Seat
from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import Tickets
from unoflip_client.model.news import (
    CONNECTION_LOST,
    RECONNECTING,
    CopiesCompared,
    HostChanged,
    News,
    NotSaved,
    OutOfReach,
    Status,
    StatusChanged,
)
from unoflip_client.model.plan import FIREWALL, LOOPBACK, Applicant
from unoflip_client.model.room.following import Following
from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.features import SUCCESSION
from unoflip_protocol.messages.requests import Close, Leave, Ping, Request, TookOver
from unoflip_protocol.messages.succession import fingerprint_of
from unoflip_protocol.messages.updates import (
    Bye,
    Handover,
    HostMessage,
    Reply,
    RoomUpdate,
    Said,
    Standby,
    TableUpdate,
    Welcome,
)
from unoflip_protocol.network.dialing import Call, Unreachable, WrongCertificate
from unoflip_protocol.wire.framing import ProtocolError
from unoflip_protocol.wire.link import Link
from unoflip_protocol.wire.vetting import vet

FAREWELL_SECONDS = 2
BOT_PATIENCE_SECONDS = 120  # for a lost host; a person decides for themselves
HAPPY_ENDINGS = ("finished", "left")
SEAT_IS_GONE = ("finished", "kicked")


class TurnedAway(UnoflipError):
    """The host said Bye. With the reason "pin", the session can be run again with another."""

    def __init__(self, bye: Bye) -> None:
        super().__init__(bye.message, command=bye.command)
        self.bye, self.reason = bye, bye.reason


class Session:
    """All text in its messages is clean, and every table update is consistent."""

    def __init__(
        self, applicant: Applicant, target: Target, tickets: Tickets | None, *, is_bot: bool = False
    ) -> None:
        self.applicant, self.target = applicant, target
        self.listeners: list[Callable[[News], None]] = []
        self._tickets, self._is_bot = tickets, is_bot
        self._seat = Seat(tickets, target, is_bot=is_bot)
        self._status: Status = "connecting"
        self._change: StatusChanged | None = None  # the latest
        self._link: Link[HostMessage] | None = None
        self._bye: Bye | None = None
        self._welcomed = self._leaving = self._warned = False
        self._member: int | None = None
        self._fingerprint: str | None = None  # with which this laptop would host
        self._takeover = asyncio.Event()
        self._chores: set[asyncio.Task[None]] = set()
        self._ids = count(1)
        self._replies: dict[int, asyncio.Future[Reply]] = {}

    async def run(self, applicant: Applicant) -> str:
        """Stay in the game until it ends. Returns a closing sentence, or raises UnoflipError."""
        self.applicant, self._welcomed = applicant, False
        self._seat.choose_anew()
        self._set_status(StatusChanged("connecting"))
        try:
            call = await self._first_call()
            bye = await self._converse(call)
            if bye and bye.reason == "kicked" and not (self._welcomed or bye.may_return):
                self._seat.refused_by(call)  # an old token: try another, or come in as a newcomer
                bye = await self._converse(await self.target.dial(self.applicant.bind))
            while True:
                if self._leaving:
                    return bye.message if bye else "You left the game."
                may_go_on = self._tickets and bye and (bye.reason == "suspended" or bye.to)
                if bye and not may_go_on:
                    return self._end(bye)
                if not (self._welcomed or (bye and bye.to)):
                    raise UnoflipError("The host hung up before you were seated: try again.")
                bye = await self._converse(await self._reconnect(self._note_loss(bye)))
        finally:
            if self._link:
                self._link.abort()
            for chore in self._chores:
                chore.cancel()
            self._seat.release()
            self._set_status(StatusChanged("ended"))

    def take_over(self) -> None:
        """Host the game from this laptop's copy, if the host is still lost."""
        if self._status == "reconnecting":
            self._takeover.set()

    def return_to_later_copy(self) -> None:
        """Leave this host without a word, and host the game from the copy that is on offer."""
        if self._status == "connected" and self._link and self._seat.copies.later:
            self._seat.copies.return_to_later()
            self._takeover.set()
            self._link.abort()

    def give_up_later_copy(self) -> None:
        self._seat.copies.give_up_later()
        self._save(self._seat.save_copies)
        self._tell(CopiesCompared(self._seat.copies.on_offer))

    def host(self, handover: Handover) -> None:
        """Start the game that was handed over. The old host then sends everybody there."""

        async def start() -> None:
            try:
                target = await self._launch(handover.game)
                self.send(TookOver(target.addresses[0][1]))
            except UnoflipError as error:
                self._tell(Said(None, str(error), prominent=True))
                self.send(TookOver())

        self._spawn(start())

    def send(self, request: Request) -> asyncio.Future[Reply]:
        """Ask the host. The reply always comes, and needn't be awaited: listeners get it too."""
        request.id = next(self._ids)
        reply = self._replies[request.id] = asyncio.get_running_loop().create_future()
        if self._status == "connected" and self._link:
            self._link.send(request)
        else:
            asyncio.get_running_loop().call_soon(self._fail_requests)
        return reply

    async def leave(self, goodbye: Close | Leave) -> None:
        """Cancel `run` afterwards: it may be waiting for a lost host."""
        self._leaving = True
        if self._status == "connected" and self._link:
            self.send(goodbye)
            await asyncio.wait([self._link.closed], timeout=FAREWELL_SECONDS)

    def forget_seat(self) -> None:
        """If the host has heard that the player left."""
        if self._bye and self._bye.reason == "left":
            self._save(self._seat.leave_table)

    async def _first_call(self) -> Call:
        """A game that this laptop has a copy of isn't given up when its host doesn't answer."""
        target, failure, clock = self.target, None, asyncio.get_running_loop().time
        began = clock() - target.lost_for
        if not (target.take_over or target.lost_for):
            try:
                return await self.target.dial(self.applicant.bind)
            except Unreachable as error:
                failure = error
        known = self._tickets.lost_games() if self._tickets else []
        lost = next((game for game in known if game.is_at(target)), None)
        if lost and not isinstance(failure, WrongCertificate):
            self._seat.claim(lost.game, lost.standby.hosts[0], self.applicant)
        if not (lost and self._seat.standby):
            raise failure or UnoflipError("This laptop has no seat of yours in that game.")
        self._try_again(str(failure or f'The host of "{lost.standby.title}" was not found.'))
        if target.take_over:
            self._takeover.set()
        return await self._reconnect(int(clock() - began), failure)

    async def _converse(self, call: Call) -> Bye | None:
        link, target = call.link, self.target
        self._link, self._bye = link, None
        if target.fingerprint not in (None, call.fingerprint):
            self._change_host(Target([call.address], call.info.game, call.fingerprint))
        elif call.address not in target.addresses:
            target.addresses = [call.address]
        self.target.game, self.target.fingerprint = call.info.game, call.fingerprint
        link.on_message = self._receive
        link.send(self._seat.hello(call, self.applicant))
        await asyncio.wait([link.closed], timeout=limits.HANDSHAKE_SECONDS)
        if self._status != "connected":
            link.abort()
        problem = await asyncio.shield(link.closed)
        self._fail_requests()
        if link.broke_protocol:
            raise UnoflipError(
                f"You left the game because the host sent nonsense ({problem}):"
                " if its unoflip is newer than yours, upgrade."
            )
        return self._bye

    def _change_host(self, target: Target, *, started_here: bool = False) -> None:
        self.target = target
        self._tell(HostChanged(started_here or target.fingerprint == self._fingerprint))

    def _note_loss(self, bye: Bye | None) -> int:
        """Returns for how many seconds the host has been silent."""
        assert self._link is not None
        if bye and bye.to:
            self._change_host(Target.of(self._seat.game, bye.to))
            self._set_status(StatusChanged("reconnecting", bye.message))
        elif bye:
            self._try_again(bye.message)
        else:
            silent = self._link.seconds_unheard >= limits.SILENCE_SECONDS
            self._set_status(CONNECTION_LOST if silent else RECONNECTING)
        return self._link.seconds_unheard

    def _try_again(self, trouble: str) -> None:
        self._set_status(StatusChanged("reconnecting", f"{trouble} Trying again..."))

    async def _reconnect(self, seconds: int, failure: Unreachable | None = None) -> Call:
        copies, standby = self._seat.copies, self._seat.copies.best

        def each_second() -> None:
            nonlocal seconds
            seconds += 1
            if self._change is RECONNECTING:
                self._set_status(CONNECTION_LOST)
            if self._is_bot and seconds >= (
                limits.TAKEOVER_SECONDS if failure else BOT_PATIENCE_SECONDS
            ):
                raise failure or UnoflipError("The host didn't come back: join again once it has.")
            following.seconds_lost = seconds
            if seconds >= limits.TAKEOVER_SECONDS:
                self._tell(OutOfReach.of(seconds, standby))

        while True:
            following = Following(self.target.fingerprint, copies, was_connected=self._welcomed)
            search = Reconnection(self.target, self.applicant.bind, following, self._try_again)
            try:
                call = await search.run(self._seat.game, each_second, self._takeover)
            finally:
                self._takeover.clear()
            if call:
                return call
            self._set_status(StatusChanged("reconnecting", "Starting a host on this laptop..."))
            try:
                own = await self._launch(standby.game if standby else b"")
            except UnoflipError as error:
                self._try_again(str(error))
            else:
                seconds = 0
                self._change_host(own, started_here=True)

    async def _launch(self, copy: bytes) -> Target:
        if self.applicant.bind != LOOPBACK:
            self._tell(Said(None, FIREWALL))
        return await launch_successor(
            self._seat.game, copy, self._seat.copies.given_up, self.applicant.bind
        )

    def _stand_as_successor(self, link: Link[HostMessage], welcome: Welcome) -> None:
        if self._tickets is None:
            return
        beside_host = link.extra("sockname")[0] == link.extra("peername")[0]
        facts = (self._tickets.home, self.applicant.bind, self.target.fingerprint or "", welcome)

        async def stand() -> None:
            if offer := await asyncio.to_thread(candidacy, *facts, beside_host=beside_host):
                self._fingerprint = fingerprint_of(offer.certificate)
                link.send(offer)

        self._spawn(stand())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        chore = asyncio.create_task(work)
        self._chores.add(chore)
        chore.add_done_callback(self._chores.discard)

    def _receive(self, message: HostMessage) -> None:
        vet(message)
        match message:
            case Ping():
                return
            case Bye():
                self._bye = message
                if message.given_up:
                    self._seat.copies.give_up_newest()
                assert self._link is not None
                self._link.abort()
            case Welcome():
                self._welcome(message)
                return
            case _ if self._status != "connected":
                raise ProtocolError("it skipped the welcome")
            case TableUpdate():
                self._seat.saw(message)
            case RoomUpdate(kind="tournament"):
                for member in message.members:
                    if member.id == self._member:
                        self._save(partial(self._seat.called, member.name))
            case Standby():
                later = self._seat.copies.receive(message)
                self._save(self._seat.save_copies)
                self._tell(CopiesCompared(later, message.course))
                return
            case Reply():
                reply = self._replies.pop(message.id, None)
                if reply and not reply.done():
                    reply.set_result(message)
        self._tell(message)

    def _welcome(self, welcome: Welcome) -> None:
        if welcome.version < limits.OLDEST_VERSION:
            self._receive(Bye("version", "The host's unoflip is too old: the host must upgrade."))
            return
        again = "Connected again." if self._status == "reconnecting" else ""
        greeting = again if self._welcomed else self.target.greeting
        self._welcomed, self._member = True, welcome.member
        self._tell(welcome)
        self._set_status(StatusChanged("connected", greeting))
        self._save(partial(self._seat.welcomed, welcome, self.applicant))
        if self._link and SUCCESSION in welcome.features and not (self._is_bot or welcome.watching):
            self._stand_as_successor(self._link, welcome)

    def _save(self, write: Callable[[], None]) -> None:
        try:
            write()
        except UnoflipError as error:
            if not self._warned:
                self._tell(NotSaved(f"{error} If you quit, you can't get this seat back."))
            self._warned = True

    def _end(self, bye: Bye) -> str:
        if bye.reason in SEAT_IS_GONE and not bye.may_return:
            self._save(self._seat.leave_table)
        if bye.reason not in HAPPY_ENDINGS:
            raise TurnedAway(bye)
        return bye.message

    def _fail_requests(self) -> None:
        replies, self._replies = self._replies, {}
        for request_id, future in replies.items():
            reply = Reply(request_id, "offline", "There is no connection to the host just now.")
            if not future.done():
                future.set_result(reply)
            if not self._leaving and not self._bye:
                self._tell(reply)

    def _set_status(self, change: StatusChanged) -> None:
        self._status, self._change = change.status, change
        self._tell(change)

    def _tell(self, news: News) -> None:
        for listener in self.listeners:
            listener(news)
