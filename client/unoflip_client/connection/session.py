"""A client's connection to one game. Reconnecting is a normal state of it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count

from unoflip_client.connection.reconnecting import Reconnection
from unoflip_client.connection.seat import Seat
from unoflip_client.connection.successor import Successor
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
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.following import Following
from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.features import SUCCESSION
from unoflip_protocol.messages.requests import Close, Hello, Leave, Ping, Request
from unoflip_protocol.messages.updates import (
    Bye,
    Handover,
    HostMessage,
    Reply,
    RoomUpdate,
    Standby,
    TableUpdate,
    Welcome,
)
from unoflip_protocol.network.dialing import Call, Unreachable, WrongCertificate, ask
from unoflip_protocol.wire.framing import ProtocolError
from unoflip_protocol.wire.link import Link
from unoflip_protocol.wire.vetting import vet

FAREWELL_SECONDS = 2  # how long a leaving player waits for the host to hang up
BOT_PATIENCE_SECONDS = 120  # how long a bot waits for a lost host; a person decides for themselves
HAPPY_ENDINGS = ("finished", "left")  # the reasons of a Bye that are no error
SEAT_IS_GONE = ("finished", "kicked")  # the reasons of a Bye after which a ticket is useless


class TurnedAway(UnoflipError):
    """The host ended the session with a Bye. If the reason is "pin", run it again with another."""

    def __init__(self, bye: Bye) -> None:
        super().__init__(bye.message, command=bye.command)
        self.bye = bye
        self.reason = bye.reason


class Session:
    """Keeps one player connected to a game, and passes what happens to `listeners` as news.

    Every message is vetted first, so its text is safe to show and a table update is consistent.
    """

    def __init__(
        self, applicant: Applicant, target: Target, tickets: Tickets | None, *, is_bot: bool = False
    ) -> None:
        self.applicant = applicant
        self.target = target
        self.listeners: list[Callable[[News], None]] = []
        self._tickets = tickets
        self._is_bot = is_bot
        self._seat = Seat(tickets, target, is_bot=is_bot)
        self._successor = Successor(self._seat, self._tell, self.send)
        self._request_ids = count(1)
        self._replies: dict[int, asyncio.Future[Reply]] = {}  # still awaited, by request id
        self._status: Status = "connecting"
        self._last_change: StatusChanged | None = None
        self._link: Link[HostMessage] | None = None
        self._bye: Bye | None = None  # with which the host ended the latest connection
        self._member: int | None = None  # None until a host has welcomed the player in this run
        self._leaving = False
        self._warned_of_not_saving = False
        self._takeover = asyncio.Event()  # set when the player chooses to host a lost game

    @property
    def _was_welcomed(self) -> bool:
        return self._member is not None

    async def run(self, applicant: Applicant) -> str:
        """Stay in the game until it ends. Returns a closing sentence, or raises UnoflipError."""
        self.applicant = applicant
        self._member = None
        self._seat.choose_anew()
        self._set_status(StatusChanged("connecting"))
        try:
            bye = await self._first_connection()
            while not self._leaving:
                if bye and not self._game_may_go_on(bye):
                    return self._end(bye)
                was_sent_on = bye is not None and bye.to is not None
                if not self._was_welcomed and not was_sent_on:
                    raise UnoflipError("The host hung up before you were seated: try again.")
                seconds_lost = self._note_loss(bye)
                call = await self._reconnect(seconds_lost)
                bye = await self._converse(call)
            return bye.message if bye else "You left the game."
        finally:
            if self._link:
                self._link.abort()
            self._successor.cancel_tasks()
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
        self._successor.accept(handover, self.applicant.bind)

    def send(self, request: Request) -> asyncio.Future[Reply]:
        """Ask the host. The reply always comes, and needn't be awaited: listeners get it too."""
        request.id = next(self._request_ids)
        reply = self._replies[request.id] = asyncio.get_running_loop().create_future()
        if self._status == "connected" and self._link:
            self._link.send(request)
        else:
            asyncio.get_running_loop().call_soon(self._fail_requests)
        return reply

    async def leave(self, goodbye: Close | Leave) -> None:
        """Say goodbye to the host. Then cancel `run`, which may be waiting for a lost host."""
        self._leaving = True
        if self._status == "connected" and self._link:
            self.send(goodbye)
            await asyncio.wait([self._link.closed], timeout=FAREWELL_SECONDS)

    async def free_names(self) -> list[str] | None:
        """Ask which names of the sign-up list are free now. None if the host doesn't say."""
        applicant = self.applicant
        hello = Hello(limits.VERSION, pin=applicant.pin, guest=applicant.guest, only_roster=True)
        with suppress(UnoflipError):
            call = await self.target.dial(applicant.bind)
            try:
                answer = await ask(call.link, hello)
            finally:
                call.link.abort()
            if isinstance(answer, Bye) and answer.reason == "roster":
                vet(answer)
                return answer.names
        return None

    def forget_seat(self) -> None:
        """Forget the seat's ticket, but only if the host has confirmed that the player left."""
        if self._bye and self._bye.reason == "left":
            self._save(self._seat.leave_table)

    async def _first_connection(self) -> Bye | None:
        call = await self._first_call()
        bye = await self._converse(call)
        if bye and bye.reason == "kicked" and not self._was_welcomed and not bye.may_return:
            # The host refused an old token, so try another, or come in as a newcomer.
            self._seat.refused_by(call)
            bye = await self._converse(await self.target.dial(self.applicant.bind))
        return bye

    async def _first_call(self) -> Call:
        """Call the target. If it doesn't answer, keep trying if there is a standby copy here."""
        target = self.target
        now = asyncio.get_running_loop().time
        lost_at = now() - target.lost_for
        failure = None
        is_known_to_be_lost = target.take_over or target.lost_for > 0
        if not is_known_to_be_lost:
            try:
                return await target.dial(self.applicant.bind)
            except Unreachable as error:
                failure = error
        known = self._tickets.lost_games() if self._tickets else []
        lost = next((game for game in known if game.is_at(target)), None)
        if lost and not isinstance(failure, WrongCertificate):
            self._seat.claim(lost.game, lost.standby.hosts[0], self.applicant)
        if lost is None or self._seat.standby is None:
            raise failure or UnoflipError("This laptop has no seat of yours in that game.")
        self._try_again(str(failure or f'The host of "{lost.standby.title}" was not found.'))
        if target.take_over:
            self._takeover.set()
        return await self._reconnect(int(now() - lost_at), failure)

    async def _converse(self, call: Call) -> Bye | None:
        """Say hello, and take messages until the connection ends. Returns the host's Bye."""
        link = self._link = call.link
        self._bye = None
        self._aim_at(call)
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

    def _aim_at(self, call: Call) -> None:
        """Make the host that answered the target of any later call."""
        if self.target.fingerprint not in (None, call.fingerprint):
            self._change_host(Target([call.address], call.info.game, call.fingerprint))
        elif call.address not in self.target.addresses:
            self.target.addresses = [call.address]
        self.target.game = call.info.game
        self.target.fingerprint = call.fingerprint

    def _change_host(self, target: Target, *, started_here: bool = False) -> None:
        self.target = target
        self._tell(HostChanged(started_here or target.fingerprint == self._successor.fingerprint))

    def _game_may_go_on(self, bye: Bye) -> bool:
        """Whether to wait for this host or follow to the next one. Both need a saved ticket."""
        return self._tickets is not None and (bye.reason == "suspended" or bye.to is not None)

    def _note_loss(self, bye: Bye | None) -> int:
        """Tell the player that the connection ended. Returns the seconds of the host's silence."""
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

    async def _reconnect(self, seconds_lost: int, first_failure: Unreachable | None = None) -> Call:
        """Look for the game until a host answers. The player may start one here meanwhile.

        `first_failure` is why the very first call failed, if no host has been reached yet.
        """
        copies = self._seat.copies
        standby = copies.best

        def each_second() -> None:
            nonlocal seconds_lost
            seconds_lost += 1
            if self._last_change is RECONNECTING:
                self._set_status(CONNECTION_LOST)
            if self._is_bot:
                _check_bots_patience(seconds_lost, first_failure)
            following.seconds_lost = seconds_lost
            if seconds_lost >= limits.TAKEOVER_SECONDS:
                self._tell(OutOfReach.of(seconds_lost, standby))

        while True:
            following = Following(self.target.fingerprint, copies, was_connected=self._was_welcomed)
            search = Reconnection(self.target, self.applicant.bind, following, self._try_again)
            try:
                call = await search.run(self._seat.game, each_second, self._takeover)
            finally:
                self._takeover.clear()
            if call:
                return call
            # The search was stopped because the player chose to take over.
            self._set_status(StatusChanged("reconnecting", "Starting a host on this laptop..."))
            copy = standby.game if standby else b""
            try:
                own_host = await self._successor.start_host(copy, self.applicant.bind)
            except UnoflipError as error:
                self._try_again(str(error))
            else:
                seconds_lost = 0
                self._change_host(own_host, started_here=True)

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
            case RoomUpdate():
                for member in message.members:
                    if member.id == self._member:
                        self._save(partial(self._seat.note_name, member.name))
            case Standby():
                later = self._seat.copies.receive(message)
                self._save(self._seat.save_copies)
                self._tell(CopiesCompared(later, message.course))
                return
            case Reply():
                self._deliver(message)
        self._tell(message)

    def _welcome(self, welcome: Welcome) -> None:
        if welcome.version < limits.OLDEST_VERSION:
            self._receive(Bye("version", "The host's unoflip is too old: the host must upgrade."))
            return
        greeting = self._greeting()
        self._member = welcome.member
        self._tell(welcome)
        self._set_status(StatusChanged("connected", greeting))
        self._save(partial(self._seat.welcomed, welcome, self.applicant))
        is_playing_person = not self._is_bot and not welcome.watching
        if self._link and self._tickets and is_playing_person and SUCCESSION in welcome.features:
            host = self.target.fingerprint or ""
            self._successor.offer_to_host(
                self._link, host, welcome, self._tickets.home, self.applicant.bind
            )

    def _greeting(self) -> str:
        if not self._was_welcomed:
            return self.target.greeting
        return "Connected again." if self._status == "reconnecting" else ""

    def _save(self, write: Callable[[], None]) -> None:
        """Write the seat's file. A failure doesn't end the game, and is told only once."""
        try:
            write()
        except UnoflipError as error:
            if not self._warned_of_not_saving:
                if self._seat.survives_a_restart:
                    loss = "You keep your seat, but this laptop's copy of the game is not saved."
                else:
                    loss = "If you quit, you can't get this seat back."
                self._tell(NotSaved(f"{error} {loss}"))
            self._warned_of_not_saving = True

    def _end(self, bye: Bye) -> str:
        if bye.reason in SEAT_IS_GONE and not bye.may_return:
            self._save(self._seat.leave_table)
        if bye.reason not in HAPPY_ENDINGS:
            raise TurnedAway(bye)
        return bye.message

    def _deliver(self, reply: Reply) -> None:
        awaited = self._replies.pop(reply.id, None)
        if awaited and not awaited.done():
            awaited.set_result(reply)

    def _fail_requests(self) -> None:
        for request_id in list(self._replies):
            reply = Reply(request_id, "offline", "There is no connection to the host just now.")
            self._deliver(reply)
            if not self._leaving and not self._bye:
                self._tell(reply)

    def _set_status(self, change: StatusChanged) -> None:
        self._status = change.status
        self._last_change = change
        self._tell(change)

    def _tell(self, news: News) -> None:
        for listener in self.listeners:
            listener(news)


def _check_bots_patience(seconds_lost: int, first_failure: Unreachable | None) -> None:
    """Raise once a bot has waited long enough. It waits less for a host that it never reached."""
    if first_failure:
        if seconds_lost >= limits.TAKEOVER_SECONDS:
            raise first_failure
    elif seconds_lost >= BOT_PATIENCE_SECONDS:
        raise UnoflipError("The host didn't come back: join again once it has.")
