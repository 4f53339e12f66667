"""A client's connection to one game. Reconnecting is a normal state of it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from unoflip_client.connection.nearby import Nearby
from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import Ticket, TicketFile, Tickets
from unoflip_client.model.news import CONNECTION_LOST, News, NotSaved, Status, StatusChanged
from unoflip_client.model.plan import Guest
from unoflip_net.errors import UnoflipError
from unoflip_protocol import limits
from unoflip_protocol.dialing import Call, Unreachable, WrongCertificate, dial
from unoflip_protocol.features import CLIENT_FEATURES
from unoflip_protocol.framing import ProtocolError
from unoflip_protocol.link import Link
from unoflip_protocol.requests import Close, Hello, Leave, Ping, Request
from unoflip_protocol.updates import (
    Bye,
    HostMessage,
    Reply,
    Welcome,
)
from unoflip_protocol.vetting import vet

RETRY_SECONDS = 0.5
FAREWELL_SECONDS = 2
HAPPY_ENDINGS = ("finished", "left")
SEAT_IS_GONE = ("finished", "kicked")


class TurnedAway(UnoflipError):
    """The host said Bye. With the reason "pin", the session can be run again with another."""

    def __init__(self, bye: Bye) -> None:
        super().__init__(bye.message)
        self.reason = bye.reason


class Session:
    """All text in its messages is clean, and every table update is consistent."""

    def __init__(
        self, guest: Guest, target: Target, tickets: Tickets, patience: float | None = None
    ) -> None:
        self.guest, self.target = guest, target
        self.listeners: list[Callable[[News], None]] = []
        self._tickets = tickets
        self._patience = patience  # how long to wait for a lost host; None is for ever
        self._status: Status = "connecting"
        self._link: Link[HostMessage] | None = None
        self._ticket_file: TicketFile | None = None
        self._code = target.owner_code or guest.code
        self._bye: Bye | None = None
        self._welcomed = self._leaving = False
        self._ids = count(1)
        self._replies: dict[int, asyncio.Future[Reply]] = {}

    async def run(self, guest: Guest) -> str:
        """Stay in the game until it ends. Returns a closing sentence, or raises UnoflipError."""
        self.guest, self._ticket_file, self._welcomed = guest, None, False
        self._set_status(StatusChanged("connecting"))
        try:
            bye = await self._converse(await self._dial())
            if bye and bye.reason == "kicked" and not self._welcomed and self._ticket_file:
                self._ticket_file.forget()  # an old token: try another, or come in as a newcomer
                self._ticket_file = None
                bye = await self._converse(await self._dial())
            while True:
                if self._leaving:
                    return bye.message if bye else "You left the game."
                if bye and bye.reason != "suspended":
                    return self._end(bye)
                if not self._welcomed:
                    raise UnoflipError("The host hung up before you were seated: try again.")
                stopped = bye and StatusChanged("reconnecting", f"{bye.message} Trying again...")
                self._set_status(stopped or CONNECTION_LOST)
                bye = await self._converse(await self._reconnect())
        finally:
            if self._link:
                self._link.abort()
            if self._ticket_file:
                self._ticket_file.release()
            self._set_status(StatusChanged("ended"))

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
        if self._ticket_file and self._bye and self._bye.reason == "left":
            self._ticket_file.forget()

    async def _dial(self) -> Call:
        target = self.target
        return await dial(target.addresses, self.guest.bind, target.game, target.fingerprint)

    async def _converse(self, call: Call) -> Bye | None:
        link, guest = call.link, self.guest
        self._link, self._bye = link, None
        if self._ticket_file is None:
            fresh = guest.watch or guest.newcomer or self._code is not None
            self._ticket_file = self._tickets.claim(
                call.info.game, call.fingerprint, guest, fresh=fresh
            )
        ticket = self._ticket_file.ticket
        self.target.game, self.target.fingerprint = call.info.game, call.fingerprint
        if call.address not in self.target.addresses:
            self.target.addresses = [call.address]
        link.on_message = self._receive
        token = ticket.token if ticket else None
        link.send(
            Hello(
                limits.VERSION,
                guest.name,
                call.info.game,
                token,
                self._code,
                guest.pin,
                guest.watch,
                CLIENT_FEATURES,
            )
        )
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

    async def _reconnect(self) -> Call:
        """Try the known addresses, and look for the game's id in case they have changed."""
        attempts = [asyncio.create_task(self._redial())]
        if self.target.advertised:
            attempts.append(asyncio.create_task(self._rediscover()))
        try:
            done, _ = await asyncio.wait(
                attempts, timeout=self._patience, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            for attempt in attempts:
                attempt.cancel()
        if not done:
            raise UnoflipError("The host didn't come back: join again once it has been resumed.")
        call, *spare = [attempt.result() for attempt in done]
        for extra in spare:
            extra.link.abort()
        return call

    async def _redial(self) -> Call:
        warned = False
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            try:
                return await self._dial()
            except Unreachable as error:
                # Keep trying even so: an impostor must not be able to end the game.
                if isinstance(error, WrongCertificate) and not warned:
                    warned = True
                    self._set_status(StatusChanged("reconnecting", str(error)))

    async def _rediscover(self) -> Call:
        identity = (self.target.game, self.target.fingerprint)
        while True:
            await asyncio.sleep(2 * RETRY_SECONDS)
            with suppress(UnoflipError):
                async with Nearby(self.guest.bind) as nearby:
                    game, *_ = await nearby.wait_for(
                        lambda: [
                            g
                            for g in nearby.games
                            if (g.info.game, g.target.fingerprint) == identity
                        ]
                    )
                return await dial(game.target.addresses, self.guest.bind, *identity)

    def _receive(self, message: HostMessage) -> None:
        vet(message)
        match message:
            case Ping():
                return
            case Bye():
                self._bye = message
                assert self._link is not None
                self._link.abort()
            case Welcome():
                self._welcome(message)
                return
            case _ if self._status != "connected":
                raise ProtocolError("it skipped the welcome")
            case Reply():
                reply = self._replies.pop(message.id, None)
                if reply and not reply.done():
                    reply.set_result(message)
        self._tell(message)

    def _welcome(self, welcome: Welcome) -> None:
        if welcome.version < limits.OLDEST_VERSION:
            self._receive(Bye("version", "The host's unoflip is too old: the host must upgrade."))
            return
        greeting = "Connected again." if self._welcomed else self.target.greeting
        self._welcomed, self._code = True, None
        assert self._ticket_file is not None and self.target.fingerprint is not None
        old = self._ticket_file.ticket
        asked = old.name if old and old.token == welcome.token else self.guest.name
        ticket = Ticket(asked, self.target.fingerprint, welcome.token, welcome.name)
        self._tell(welcome)
        self._set_status(StatusChanged("connected", greeting))
        if self.guest.watch:
            self._ticket_file.ticket = ticket
        elif ticket != old:
            try:
                self._ticket_file.save(ticket)
                self._tickets.forget_superseded(welcome.game, ticket)
            except UnoflipError as error:
                self._tell(NotSaved(f"{error} If you quit, you can't get this seat back."))

    def _end(self, bye: Bye) -> str:
        if self._ticket_file and bye.reason in SEAT_IS_GONE:
            self._ticket_file.forget()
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
        self._status = change.status
        self._tell(change)

    def _tell(self, news: News) -> None:
        for listener in self.listeners:
            listener(news)
