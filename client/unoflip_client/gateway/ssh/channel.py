"""One guest's ssh session: what they may ask for, and their stay in the game."""

import asyncio
import codecs
import logging
from functools import partial

import asyncssh

from unoflip_client.connection.session import TurnedAway
from unoflip_client.gateway import limits
from unoflip_client.gateway.redraws import RedrawQueue
from unoflip_client.gateway.ssh.display import GuestDisplay
from unoflip_client.gateway.ssh.lines import EditedLines, PipedLines
from unoflip_client.gateway.ssh.terminal import GuestTerminal
from unoflip_client.gateway.visits import LAST_WORDS_SECONDS, guest_profile, own_host
from unoflip_client.model.room.entry import guest_applicant
from unoflip_client.model.room.invitations import WAY_OUT, WAY_OUT_OF_A_PIPE, way_back
from unoflip_client.model.room.leaving import seat_is_void
from unoflip_client.plain import tournament
from unoflip_client.plain import visiting as plain
from unoflip_client.plain.console import Console, rows_of
from unoflip_client.screens import visiting as screens
from unoflip_client.screens.toolkit.page import PlainWanted
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.guests import GatewayOrders, Guest
from unoflip_protocol.wire.allowance import Allowance

COMMANDS = {"plain", "watch"}
ONLY_THE_GAME = "This is a game of UNO Flip. Give no command, or plain, or watch."
TOO_MUCH = "That was more than can be typed at once, so the rest of it was dropped."

log = logging.getLogger(__name__)


class GuestChannel(asyncssh.SSHServerSession[bytes]):
    """One guest's session. It runs a front end on their terminal, and hands it what they type."""

    def __init__(
        self, orders: GatewayOrders, guest: Guest, redraws: RedrawQueue, ending: asyncio.Event
    ) -> None:
        self._orders = orders
        self._guest = guest
        self._redraws = redraws
        self._ending = ending  # set when the whole gateway stops
        self._loop = asyncio.get_running_loop()
        self._command_words: set[str] = set()  # what followed the address, such as "plain"
        self._visit: Visit | None = None
        self._staying: asyncio.Task[str] | None = None  # runs the front end
        self._goodbye: asyncio.Task[None] | None = None  # waits for that to end
        self._reader: GuestDisplay | EditedLines | PipedLines | None = None  # takes the typing
        self._allowance = Allowance(limits.TYPING_RATE)
        self._muted_until = 0.0
        # An old-style mouse report has bytes that are no UTF-8, and this keeps them.
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")

    @property
    def has_been_in(self) -> bool:
        """Whether the host has ever let this guest into the game."""
        return self._visit is not None and self._visit.situation.room is not None

    def send_off(self) -> None:
        """End the stay of a guest who has not got into the game in time."""
        if self._staying:
            self._staying.cancel()

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        self._connection = chan.get_extra_info("connection")
        chan.set_write_buffer_limits(limits.MAX_UNSENT_BYTES)

    def connection_lost(self, exc: Exception | None) -> None:
        """End the stay. The host keeps the seat, as it does after any lost connection."""
        for task in (self._staying, self._goodbye):
            if task:
                task.cancel()
        self._loop.call_later(1, self._connection.abort)  # ssh has hung up by then

    def pause_writing(self) -> None:
        """Drop a guest who reads too slowly, rather than keep their frames in memory."""
        self._connection.abort()

    def shell_requested(self) -> bool:
        return self._goodbye is None

    def exec_requested(self, command: str) -> bool:
        self._command_words = set(command.lower().split())
        return self._goodbye is None

    def session_started(self) -> None:
        channel = self._channel
        self._terminal = GuestTerminal(
            self._send, channel.get_environment(), channel.get_terminal_type()
        )
        self._terminal.resize(*channel.get_terminal_size()[:2])
        if not self._command_words <= COMMANDS:
            channel.write_stderr(f"{ONLY_THE_GAME}\r\n".encode())
            channel.exit(1)
            return
        self._visit = visit = self._new_visit()
        if self._terminal.can_draw and "plain" not in self._command_words:
            self._reader = display = GuestDisplay(self._terminal, self._redraws)
            stay = self._stay_on_screen(display, visit)
        else:
            if self._command_words == {"watch"} and not self._terminal.is_raw:
                self._terminal.write("For the full screen, add -t to the ssh command.\n")
            stay = plain.stay(self._open_console(), visit)
        self._staying = asyncio.create_task(stay)
        self._goodbye = asyncio.create_task(self._say_goodbye_after(self._staying, visit))

    async def _stay_on_screen(self, display: GuestDisplay, visit: Visit) -> str:
        try:
            return await Shell(visit.profile.settings, display).run(
                partial(screens.stay, visit=visit)
            )
        except PlainWanted:
            return await plain.stay(self._open_console(), visit)
        finally:
            await visit.stop()  # the guest may have gone between the two front ends

    def _open_console(self) -> Console:
        lines = EditedLines if self._terminal.is_raw else PipedLines
        self._reader = reader = lines(self._terminal)
        return reader.console

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if isinstance(self._reader, GuestDisplay | EditedLines):
            self._terminal.resize(width, height)
            self._reader.resized()

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._reader is None:
            return
        now = self._loop.time()
        if now < self._muted_until:
            self._muted_until = now + limits.QUIET_SECONDS
        elif self._allowance.spend(now, max(len(data), limits.LEAST_READ_BYTES)):
            if self._visit and (sign := self._visit.client.sign_of_life()):
                self._visit.send(sign)
            self._reader.type(self._decoder.decode(data))
        else:
            self._decoder.reset()
            self._reader.drop_typing(TOO_MUCH)
            self._muted_until = now + limits.QUIET_SECONDS

    def eof_received(self) -> bool:
        if isinstance(self._reader, EditedLines | PipedLines):
            self._reader.end()
        return True

    def _new_visit(self) -> Visit:
        orders = self._orders
        watch = "watch" in self._command_words
        applicant = guest_applicant(self._guest, orders.address, watch=watch)
        applicant.way_out = WAY_OUT if self._terminal.is_raw else WAY_OUT_OF_A_PIPE
        return Visit.to(own_host(orders), applicant, guest_profile(), "person", self._loop)

    async def _say_goodbye_after(self, staying: asyncio.Task[str], visit: Visit) -> None:
        """Wait until the stay or the gateway ends, and then write the last lines and hang up."""
        ending = asyncio.create_task(self._ending.wait())
        try:
            await asyncio.wait((staying, ending), return_when=asyncio.FIRST_COMPLETED)
            await asyncio.wait([staying], timeout=LAST_WORDS_SECONDS)
        finally:
            staying.cancel()
            ending.cancel()
            await asyncio.wait([staying])
        lines, status = _closing(staying, visit, had_screen=isinstance(self._reader, GuestDisplay))
        columns = self._terminal.columns if self._terminal.is_raw else None
        rows = [row for line in lines if line for row in rows_of(line, columns)]
        self._terminal.write("".join(f"{row}\n" for row in rows))
        self._channel.exit(status)

    def _send(self, data: bytes) -> None:
        if not self._channel.is_closing():
            self._channel.write(data)


def _closing(stay: asyncio.Task[str], visit: Visit, *, had_screen: bool) -> tuple[list[str], int]:
    """The last lines on the guest's terminal, and ssh's exit code."""
    situation, room = visit.situation, visit.situation.room
    if room and room.phase == "over" and room.progress:
        standings = []
        if had_screen:  # it ends with the host, while plain mode's lines stay
            standings = tournament.standings_lines(room, situation.member, tournament.LEADERS)
        return [*standings, room.progress.headline], 0
    code = way_back(situation)
    if stay.cancelled() and room is None:
        return ["You didn't get into the game in time: connect again."], 1
    if stay.cancelled():
        return ["The host has stopped, or has turned ssh off.", code], 1
    error = stay.exception()
    if error is None:
        if visit.has_left and not seat_is_void(situation):
            return [stay.result(), code], 0
        return [stay.result()], 0
    if not isinstance(error, UnoflipError):
        log.error("A guest's screen failed", exc_info=error)
        return ["Your screen had a fault: connect again.", code], 1
    lines = error.lines()
    if isinstance(error, TurnedAway) and error.reason == "suspended":
        lines.append(code)
    return lines, 1
