"""A room's one way in, for messages, lost connections and the time."""

import secrets
from collections.abc import Callable, Iterable
from functools import partial

from unoflip_host.model.members import Member
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.admin import run_admin
from unoflip_host.rooms.admission import same_secret
from unoflip_host.rooms.names import acceptable_name
from unoflip_host.rooms.room import Room
from unoflip_net.text import checked, unique_name
from unoflip_protocol import limits
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.guests import Guest
from unoflip_protocol.messages.updates import AdminReply, Bye, Reply, Said

EARLY_SECONDS = 1e-6  # a step may be this early, or rounding could keep it from ever being due
# The reason and message for a request that can't be read, by the field whose value is unknown.
_UNKNOWN = {
    "type": ("unknown_request", "This host doesn't know that: it must upgrade."),
    "do": ("unknown_request", "That is no action: send one of those in the view."),
    "color": ("bad_color", "That is no colour: spell it as the actions in the view do."),
    "target": ("bad_target", "That is no seat."),
    "rules": ("bad_rules", "An option has a value that this host doesn't allow."),
}


class Dispatcher:
    """Hands each input to the part of the room that it is for.

    After each call, take the room's outbox, and call `tick` again at `deadline`.
    """

    def __init__(self, room: Room) -> None:
        self.room = room
        self.admin_key = secrets.token_urlsafe(24)
        self.gateway_secret = secrets.token_urlsafe(24)
        self._next_second = room.clock.real + 1
        room.begin()
        room.settle()

    @property
    def deadline(self) -> float:
        """When `tick` must next be called, in real time."""
        room = self.room
        clock = room.clock
        deadline = self._next_second
        if (batch_at := room.broadcast.deadline) is not None:
            deadline = min(deadline, batch_at)
        if (step_at := room.tables.deadline) is not None and not clock.paused:
            deadline = min(deadline, clock.real + step_at - clock.now)
        return deadline

    def tick(self, now: float) -> None:
        """Do one thing that is due: the work of each second, or else one table's step."""
        room = self.room
        clock = room.clock
        clock.advance(now)
        step_at = room.tables.deadline
        if now >= self._next_second:
            self._next_second = now + 1
            room.every_second()
        elif step_at is not None and not clock.paused and step_at <= clock.now + EARLY_SECONDS:
            room.tables.step()
        room.settle()

    def receive(self, peer: Peer, message: rq.ClientMessage, now: float) -> None:
        room = self.room
        if peer.dismissed or room.farewell:
            return
        room.clock.advance(now)
        if not peer.allowance.spend(now):
            self._turn_away(peer, Bye("too_fast", "You sent too many messages too quickly."))
        elif isinstance(message, rq.Ping):
            return
        elif peer.member and isinstance(message, rq.Request):
            self._answer(peer, room.members[peer.member], message)
        elif isinstance(message, rq.Probe):
            room.outbox.send(peer, room.info())
        elif isinstance(message, rq.Hello) and not peer.member:
            try:
                self._admit(peer, message)
            except Refusal as refusal:
                self._turn_away(peer, refusal.bye)
        elif isinstance(message, rq.Admin) and not peer.member:
            self._administer(peer, message)
        else:
            self._turn_away(peer, Bye("protocol", "A connection starts with exactly one hello."))
        room.settle()

    def run(self, work: Callable[[], None], now: float) -> None:
        """Do something to the room that no connection asked for, such as meeting a rival."""
        if not self.room.farewell:
            self.room.clock.advance(now)
            work()
            self.room.settle()

    def disconnect(self, peer: Peer, now: float) -> None:
        self.room.clock.advance(now)
        self._detach(peer)
        self.room.settle()

    def wake(self, peers: Iterable[Peer], now: float) -> None:
        """Note that this machine has slept, which has ended all these connections."""
        for peer in peers:
            self.disconnect(peer, now)
        self.room.context.transition("wake")

    def _turn_away(self, peer: Peer, bye: Bye) -> None:
        self.room.outbox.send(peer, bye)
        self._detach(peer)

    def _detach(self, peer: Peer) -> None:
        peer.dismissed = True
        if peer.member is not None:
            self.room.membership.lose(self.room.members[peer.member])

    def _admit(self, peer: Peer, hello: rq.Hello) -> None:
        """Give a connection its member, old or new. Raises Refusal."""
        room = self.room
        if hello.guest:
            self._accept_guest(peer, hello.guest, has_token=hello.token is not None)
        if hello.only_roster:
            room.admission.check_pin(hello.pin, peer.address, room.clock.real)
            progress = room.progress()
            raise Refusal(
                "roster", "These names are free.", names=progress.expected if progress else []
            )
        hello.token = room.admission.known_token(hello)
        member = room.admission.identify(hello, peer.address, room.clock.real)
        is_new = member is None or member.saved.token_hash is None
        if member is None:
            name = acceptable_name(hello.name)
            member = room.add_spectator(name) if hello.watch else room.add_person(name, hello)
        elif is_new:  # the founder, whose seat was kept for them
            others = [other.name for other in room.members.values() if other is not member]
            member.rename(unique_name(acceptable_name(hello.name), others))
        if not self._is_unlocking(peer, member):
            self._announce_arrival(member, is_new=is_new)
        peer.features = frozenset(hello.features)
        room.welcome(peer, member, hello)

    def _is_unlocking(self, peer: Peer, member: Member) -> bool:
        """Whether this may only be a page that connects again, which is no news to anybody."""
        room = self.room
        if member.role == "spectator":
            return peer.route == "web"
        return member.available and room.admission.is_own_browser(member, peer.guest)

    def _announce_arrival(self, member: Member, *, is_new: bool) -> None:
        announce = self.room.membership.announce
        if member.role == "spectator":
            announce(f"{member.called} is watching.", {member: "You are watching."})
        elif is_new:
            announce(f"{member.called} joined.")
        else:
            # Only a connection that is about to be replaced hears this of its own member.
            announce(f"{member.called} is back.", {member: "You joined from somewhere else."})

    def _accept_guest(self, peer: Peer, guest: Guest, *, has_token: bool) -> None:
        """Treat the gateway's connection as the guest's own from now on. Raises Refusal."""
        if not (peer.local and same_secret(guest.secret, self.gateway_secret)):
            raise Refusal("protocol", "Only this host's own gateway may speak for a guest.")
        peer.address = guest.address
        peer.local = False
        peer.guest = guest
        # Only the gateway keeps a token, so a hello with one is the gateway reconnecting by itself.
        # For a browser it does that only while the page is open.
        peer.has_shown_life = guest.route == "web" or not has_token

    def _administer(self, peer: Peer, message: rq.Admin) -> None:
        if not (peer.local and same_secret(message.key, self.admin_key)):
            self._turn_away(peer, Bye("not_admin", "Only the user who started the host may."))
            return
        try:
            reply = run_admin(self.room, message.command, message.argument, message.words)
        except Refusal as refusal:
            reply = AdminReply(False, str(refusal))
        self.room.outbox.send(peer, reply)

    def _answer(self, peer: Peer, member: Member, request: rq.Request) -> None:
        room = self.room
        try:
            if isinstance(request, rq.Move):
                if (table := room.seating.table_of(member)) is None:
                    raise Refusal("no_seat", "You are not at a table.")
                room.tables.run(table, partial(table.turns.move, member, request, peer))
                return  # the table replies, perhaps after waiting for a catch
            reply = Reply(request.id)
            if isinstance(request, rq.SeatCode):
                reply.code = room.admission.seat_code(member)
            else:
                self._handle(member, request)
        except Refusal as refusal:
            reply = Reply(request.id, refusal.reason, str(refusal))
        room.settle()  # so that the reply follows the updates that show its effect
        room.outbox.send(peer, reply)

    def _handle(self, member: Member, request: rq.Request) -> None:
        """Carry out a request that needs no more than a plain reply. Raises Refusal."""
        room = self.room
        match request:
            case rq.Ready():
                if member.role == "spectator":
                    raise Refusal("no_seat", "Spectators have no seat: join without --watch.")
                with room.seating.showing(member):
                    member.set_ready(request.ready)
            case rq.Back():
                with room.seating.showing(member):
                    member.take_back()
            case rq.Chat():
                try:
                    text = checked(request.text, "message", limits.MAX_CHAT)
                except ValueError as error:
                    raise Refusal("bad_text", str(error)) from None
                if not member.chat.spend(room.clock.real):
                    raise Refusal("too_fast", "You are chatting too fast: wait a moment.")
                room.membership.say(Said(member.name, text), room.chat_circle(member))
            case rq.Typed():
                assert member.peer is not None
                member.peer.has_shown_life = True
                room.context.changed = True
            case rq.Leave():
                room.membership.leave(member)
            case rq.Unknown():
                raise Refusal(*_UNKNOWN.get(request.field, _UNKNOWN["type"]))
            case _:
                room.handle(member, request)
