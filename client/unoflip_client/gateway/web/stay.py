"""One browser guest's stay in the game. It outlasts their page's connections."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Protocol

from unoflip_client.connection.session import TurnedAway
from unoflip_client.gateway import limits
from unoflip_client.gateway.redraws import RedrawQueue
from unoflip_client.gateway.visits import guest_profile, own_host
from unoflip_client.gateway.web.display import BrowserDisplay
from unoflip_client.gateway.web.lines import BrowserLines
from unoflip_client.gateway.web.messages import End, Enter, FromPage, ToPage
from unoflip_client.gateway.web.session import PhoneSession
from unoflip_client.model.room.entry import browser_applicant
from unoflip_client.plain import visiting as plain
from unoflip_client.screens import visiting as screens
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.guests import GatewayOrders, Guest

IN_ANOTHER_TAB = End(["You are playing in another tab now."], "ask")
HOST_STOPPED = End(["The host has stopped, or has shut phones out."], "wait")
TOO_SLOW = End(["You didn't get into the game in time."], "ask")

log = logging.getLogger(__name__)


class OpenPage(Protocol):
    """A page, for as long as its socket lasts."""

    address: str

    def send(self, message: ToPage) -> None: ...

    def end(self, last: End) -> None:
        """Send the last message, and hang up."""


class Stay:
    def __init__(
        self,
        orders: GatewayOrders,
        enter: Enter,
        address: str,
        redraws: RedrawQueue,
        on_end: Callable[["Stay"], None],
    ) -> None:
        self.address = address
        self.is_plain = enter.plain
        self.page: OpenPage | None = None
        self._loop = asyncio.get_running_loop()
        guest = Guest(orders.secret, address, key=enter.key, route="web")
        applicant = browser_applicant(guest, orders.address, enter.code, watch=enter.watch)
        self._session = PhoneSession(applicant, own_host(orders))
        self._visit = visit = Visit(guest_profile(), self._session, "person", self._loop)
        self._front: BrowserDisplay | BrowserLines
        if enter.plain:
            self._front = lines = BrowserLines(visit)
            staying = partial(plain.stay, lines.console, visit)
        else:
            self._front = display = BrowserDisplay(redraws)
            shell = Shell(visit.profile.settings, display)
            staying = partial(shell.run, partial(screens.stay, visit=visit))
        self._on_end = on_end
        self._why_stopped = HOST_STOPPED
        self._seating = self._loop.call_later(limits.SEATING_SECONDS, self._stop_unless_seated)
        self._keeping: asyncio.TimerHandle | None = None  # runs while there is no page
        self.task: asyncio.Task[str] = asyncio.create_task(staying())
        self.task.add_done_callback(self._say_goodbye)

    def attach(self, page: OpenPage, enter: Enter) -> None:
        """Show the stay on this page, in place of any other."""
        if self.page:
            self.page.end(IN_ANOTHER_TAB)
        if self._keeping:
            self._keeping.cancel()
        self.page = page
        self._front.attach(page.send, enter)
        self._session.unlock()

    def detach(self, page: OpenPage) -> None:
        if page is self.page:
            self.page = None
            self._front.detach()
            self._session.lock()
            self._keeping = self._loop.call_later(limits.KEPT_SECONDS, self.stop, HOST_STOPPED)

    def handle(self, page: OpenPage, message: FromPage) -> None:
        if page is self.page:
            self._front.handle(message)

    def stop(self, why: End) -> None:
        """End the stay. The host keeps the seat, as it does for a locked phone."""
        self._why_stopped = why
        self.task.cancel()

    def _stop_unless_seated(self) -> None:
        if self._visit.situation.room is None:
            self.stop(TOO_SLOW)

    def _say_goodbye(self, task: asyncio.Task[str]) -> None:
        self._seating.cancel()
        if self._keeping:
            self._keeping.cancel()
        last = self._last_message()
        if self.page:
            self.page.end(last)
        self.page = None
        self._on_end(self)

    def _last_message(self) -> End:
        room = self._visit.situation.room
        if room and room.phase == "over" and room.progress:
            return End([], "stay")  # on the final standings
        if self.task.cancelled():
            return self._why_stopped
        error = self.task.exception()
        if error is None:
            return End([self.task.result()], "ask")
        if not isinstance(error, UnoflipError):
            log.error("A guest's screen failed", exc_info=error)
            return End(["Your screen had a fault."], "ask")
        if isinstance(error, TurnedAway) and error.bye.page:
            return End(error.lines(), "go", error.bye.page, error.bye.code)
        is_saved = isinstance(error, TurnedAway) and error.reason == "suspended"
        return End(error.lines(), "wait" if is_saved else "ask")
