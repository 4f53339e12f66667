"""A person or bot in a room.

Only its transitions change a member. docs/code/architecture.md draws them.
"""

from collections import deque
from typing import Any

from unoflip_host.model.context import Context
from unoflip_host.model.peers import Peer
from unoflip_host.model.schema import SavedMember
from unoflip_net.text import in_sentence
from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Seen
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Bye, MemberView, Presence, Role, Said
from unoflip_protocol.wire.allowance import Allowance

STAND_IN_SECONDS = 10  # after a connection is lost
TIMEOUTS_FOR_STAND_IN = 2
MAX_UNHEARD = 10


class Member:
    def __init__(self, context: Context, saved: SavedMember) -> None:
        self.id, self.bot, self.saved = saved.id, saved.bot, saved
        self.chat = Allowance(limits.CHAT_RATE)
        self.unheard: deque[Said] = deque(maxlen=MAX_UNHEARD)  # kept for their return
        self.seen: Seen | None = None  # how far their table was when they went
        self._context = context
        self._peer: Peer | None = None
        self._ready = saved.role == "waiting" and saved.wants_seat
        self._timeouts = 0  # in a row
        self._seconds_gone = 0

    @property
    def name(self) -> str:
        return self.saved.name

    @property
    def called(self) -> str:
        """The name as notices and the log give it."""
        return in_sentence(self.saved.name)

    @property
    def role(self) -> Role:
        return self.saved.role

    @property
    def peer(self) -> Peer | None:
        return self._peer

    @property
    def ready(self) -> bool:
        return self._ready or self.bot is not None

    @property
    def seconds_gone(self) -> int:
        return self._seconds_gone

    @property
    def available(self) -> bool:
        return self._peer is not None or self.bot is not None

    @property
    def stand_in(self) -> bool:
        saved = self.saved
        kicked = saved.role == "out" and self._peer is None  # the knocked out may stay and watch
        return saved.stand_in is not None or saved.left or kicked

    @property
    def automatic(self) -> bool:
        return self.bot is not None or self.stand_in

    @property
    def presence(self) -> Presence:
        if self.bot:
            return "bot"
        if self.stand_in:
            return "stand_in"
        return "here" if self._peer else "away"

    @property
    def holds_seat(self) -> bool:
        """Whether this is a person who plays, or is waiting to be dealt in."""
        return self.role in ("player", "waiting") and self.saved.token_hash is not None

    @property
    def is_present(self) -> bool:
        """Whether this is a seat's holder who is connected, and has shown life on that link."""
        return self.holds_seat and self._peer is not None and self._peer.has_shown_life

    @property
    def is_ssh_guest(self) -> bool:
        saved, config = self.saved, self._context.config
        if saved.route is not None:
            return saved.route == "ssh"
        # An older host recorded no route, and its standby copies have no codes.
        could_not_host = not (config.schedule or saved.laptop or saved.program or saved.bot)
        return bool(saved.ssh_key or saved.code_hash) or could_not_host

    @property
    def dropped(self) -> bool:
        """A file of the first release shows it only by the lost token."""
        saved = self.saved
        return saved.dropped or (saved.role == "out" and not (saved.bot or saved.token_hash))

    def view(self) -> MemberView:
        return MemberView(
            self.id, self.name, self.role, self.available, self.ready, self.bot, self.saved.wins
        )

    def connect(self, peer: Peer) -> None:
        """A client reconnects by itself, so this ends an absence but says nothing of idling."""
        self.drop(Bye("replaced", "Your seat is being played from somewhere else now."))
        self._peer, peer.member = peer, self.id
        if self.saved.stand_in == "absent":
            self._timeouts = 0
        idle = self.saved.stand_in == "idle"
        self._change(
            left=False,
            remote=not peer.local,
            route="ssh" if peer.guest else "client",
            stand_in="idle" if idle else None,
        )
        self._context.changed = True

    def drop(self, bye: Bye | None = None) -> None:
        """The connection is lost, or with a Bye, is ended here."""
        if peer := self._peer:
            if bye:
                self._context.outbox.send(peer, bye)
            peer.member, peer.dismissed = None, True
            self._peer, self._seconds_gone, self._context.changed = None, 0, True

    def release(self) -> Peer:
        """Give up the connection, which goes on as another member's."""
        peer, self._peer = self._peer, None
        assert peer is not None
        return peer

    def stay_away(self) -> None:
        """For one more second."""
        self._seconds_gone += 1

    def time_out(self) -> None:
        self._timeouts += 1
        if self._timeouts >= TIMEOUTS_FOR_STAND_IN:
            self.hand_to_stand_in()

    def hand_to_stand_in(self) -> None:
        if not self.automatic:
            self._change(stand_in="idle" if self._peer else "absent")

    def take_back(self) -> None:
        """Somebody is at the keys."""
        self._timeouts = 0
        if self.saved.stand_in:
            self._change(stand_in=None)

    def leave(self) -> None:
        self.drop(Bye("left", "You left the game."))
        self._change(left=True)

    def expel(self) -> None:
        """Kicked, and still named by the game under way. Call it before their token is barred."""
        token_hash = self.saved.token_hash or self.saved.dropped_token_hash
        self._change(role="out", dropped=True, dropped_token_hash=token_hash)

    def knock_out(self) -> None:
        self._change(role="out")

    def reinstate(self) -> None:
        self._change(role="player", dropped=False, dropped_token_hash=None)

    def let_through(self, stage: int) -> None:
        self._change(let_through=stage)

    def set_wins(self, wins: int) -> None:
        self._change(wins=wins)

    def set_penalty(self, penalty: int) -> None:
        self._change(penalty=penalty)

    def sit_down(self) -> None:
        """As a player with a clean slate, for a new match or as a latecomer."""
        self.take_back()
        self._change(role="player", wants_seat=False)

    def stand_up(self) -> None:
        """To be a latecomer at the match that is starting."""
        self._change(role="waiting")

    def set_ready(self, ready: bool) -> None:
        if ready != self._ready:
            self._ready, self._context.changed = ready, True
            self._change(wants_seat=ready and self.role == "waiting")

    def rename(self, name: str) -> None:
        self._change(name=name)

    def set_token_hash(self, token_hash: str | None) -> None:
        self._change(token_hash=token_hash, laptop=None, ssh_key=None, code_hash=None)

    def set_ways_back(self, ssh_key: tuple[str, str] | None, code_hash: str | None) -> None:
        self._change(ssh_key=ssh_key, code_hash=code_hash)

    def set_laptop(self, laptop: Laptop) -> None:
        self._change(laptop=laptop)

    def save(self) -> None:
        """A spectator has nothing to come back to, and is not kept."""
        self._context.save(*([] if self.role == "spectator" else [self.saved]))

    def _change(self, **fields: Any) -> None:
        if any(getattr(self.saved, field) != value for field, value in fields.items()):
            for field, value in fields.items():
                setattr(self.saved, field, value)
            self.save()
