"""A person or bot in a room.

A member is changed only through the methods of `Member`, which save what must outlast a restart.
docs/code/architecture.md draws a member's states.
"""

from collections import deque
from typing import Any

from unoflip_host.model.context import Context
from unoflip_host.model.countdown import Countdown
from unoflip_host.model.peers import Peer
from unoflip_host.model.schema import SavedMember
from unoflip_net.text import in_sentence
from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Seen
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Bye, MemberView, Presence, Role, Said
from unoflip_protocol.wire.allowance import Allowance

STAND_IN_SECONDS = 10  # from losing a connection until the stand-in takes the seat
LOCKED_TURN_SECONDS = 10  # for which a turn waits for a locked phone, until the table is told
TIMEOUTS_FOR_STAND_IN = 2  # in a row
MAX_UNHEARD = 10  # notices and lines of chat that are kept for somebody who is away


class Member:
    """One player, latecomer, spectator or bot, with their connection if they have one."""

    def __init__(self, context: Context, saved: SavedMember) -> None:
        self.id = saved.id
        self.bot = saved.bot
        self.saved = saved
        self.chat = Allowance(limits.CHAT_RATE)  # also spent on requests that bother the others
        self.unheard: deque[Said] = deque(maxlen=MAX_UNHEARD)  # what was said while they were away
        self.seen: Seen | None = None  # how far their table was when they went
        self.absence = Countdown(STAND_IN_SECONDS)  # it restarts when a connection is lost
        self.locked_turn = Countdown(LOCKED_TURN_SECONDS)
        self._context = context
        self._peer: Peer | None = None
        self._is_locked = False
        self._ready = saved.role == "waiting" and saved.wants_seat
        self._timeouts = 0  # in a row

    @property
    def name(self) -> str:
        return self.saved.name

    @property
    def called(self) -> str:
        """The member's name as it is written in a sentence: quoted, if it could be misread."""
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
        """The length of the member's latest absence, which may be over."""
        return self.absence.elapsed

    @property
    def is_locked(self) -> bool:
        """Whether the member's page has dropped its connection, as a phone does when it locks.

        That is no absence, until the stand-in has to take the seat.
        """
        return self._is_locked

    @property
    def is_played_for(self) -> bool:
        """Whether the clock or the stand-in has had to take over since the member's last move."""
        return self._timeouts > 0 or self.stand_in

    @property
    def available(self) -> bool:
        """Whether the member could play now: they are connected, locked, or a built-in bot."""
        return self._peer is not None or self._is_locked or self.bot is not None

    @property
    def stand_in(self) -> bool:
        """Whether the stand-in plays in this member's seat."""
        saved = self.saved
        # Somebody who was knocked out may stay and watch, but whoever was kicked has no connection.
        is_out_and_gone = saved.role == "out" and self._peer is None
        return saved.stand_in is not None or saved.left or is_out_and_gone

    @property
    def automatic(self) -> bool:
        """Whether the host makes this member's moves, as a built-in bot or as the stand-in."""
        return self.bot is not None or self.stand_in

    @property
    def presence(self) -> Presence:
        if self.bot:
            return "bot"
        if self.stand_in:
            return "stand_in"
        return "here" if self.available else "away"

    @property
    def holds_seat(self) -> bool:
        """Whether this is a person who plays, or is waiting to be dealt in."""
        return self.role in ("player", "waiting") and self.saved.token_hash is not None

    @property
    def is_present(self) -> bool:
        """Whether this person holds a seat, and has shown life on their connection."""
        return self.holds_seat and self._peer is not None and self._peer.has_shown_life

    @property
    def dropped(self) -> bool:
        """Whether the member was taken out of the game, rather than knocked out."""
        saved = self.saved
        if saved.dropped:
            return True
        # In a file of the first release, the only sign is that a person has lost their token.
        return saved.role == "out" and not saved.bot and not saved.token_hash

    def view(self) -> MemberView:
        saved = self.saved
        return MemberView(
            self.id,
            self.name,
            self.role,
            self.available,
            self.ready,
            self.bot,
            saved.wins,
            saved.hints,
        )

    def connect(self, peer: Peer) -> None:
        """Give the member this connection, in place of any other.

        That ends an absence. It doesn't end idling, as a client reconnects with nobody at the keys.
        """
        self.drop(Bye("replaced", "Your seat is being played from somewhere else now."))
        self._peer = peer
        self.locked_turn.restart()
        peer.member = self.id
        if self.saved.stand_in == "absent":
            self._timeouts = 0
        idle = self.saved.stand_in == "idle"
        self._change(
            left=False,
            remote=not peer.local,
            route="ssh" if peer.route == "ssh" else "client",
            stand_in="idle" if idle else None,
        )
        self._context.changed = True

    def drop(self, bye: Bye | None = None) -> None:
        """Forget the member's connection. Give a Bye if it is this host that ends it."""
        self._is_locked = False
        peer = self._peer
        if peer is None:
            return
        if bye:
            self._context.outbox.send(peer, bye)
        peer.member = None
        peer.dismissed = True
        self._peer = None
        self.absence.restart()
        self._context.changed = True

    def lock(self) -> None:
        """Forget the connection of a page, whose guest is still taken to be in the room."""
        self.drop()
        self._is_locked = True

    def release(self) -> Peer:
        """Give up the connection, which goes on as another member's."""
        peer = self._peer
        self._peer = None
        assert peer is not None
        return peer

    def time_out(self) -> None:
        """Count a turn on which the member ran out of time."""
        self._timeouts += 1
        if self._timeouts >= TIMEOUTS_FOR_STAND_IN:
            self.hand_to_stand_in()

    def hand_to_stand_in(self) -> None:
        self._is_locked = False
        if not self.automatic:
            self._change(stand_in="idle" if self._peer else "absent")

    def take_back(self) -> None:
        """Take the seat back from the stand-in, because somebody is at the keys."""
        self._timeouts = 0
        if self.saved.stand_in:
            self._change(stand_in=None)

    def leave(self) -> None:
        self.drop(Bye("left", "You left the game."))
        self._change(left=True)

    def expel(self) -> None:
        """Kick a member whom the game under way still names.

        Call this before their token is barred, so that the token is kept for a readmission.
        """
        token_hash = self.saved.token_hash or self.saved.dropped_token_hash
        self._change(role="out", dropped=True, dropped_token_hash=token_hash)

    def knock_out(self) -> None:
        self._change(role="out")

    def reinstate(self) -> None:
        self._change(role="player", dropped=False, dropped_token_hash=None)

    def let_through(self, stage: int) -> None:
        """Send the member on from this stage of a knockout whatever its result. 0 undoes that."""
        self._change(let_through=stage)

    def set_wins(self, wins: int) -> None:
        self._change(wins=wins)

    def set_hints(self, allowed: bool) -> None:
        self._change(hints=allowed)

    def set_penalty(self, penalty: int) -> None:
        self._change(penalty=penalty)

    def sit_down(self) -> None:
        """Make the member a player, for a new match or as a latecomer who is dealt in."""
        self.take_back()
        self._change(role="player", wants_seat=False)

    def stand_up(self) -> None:
        """Make the member a latecomer at the match that is starting."""
        self._change(role="waiting")

    def set_ready(self, ready: bool) -> None:
        if ready != self._ready:
            self._ready = ready
            self._context.changed = True
            self._change(wants_seat=ready and self.role == "waiting")

    def rename(self, name: str) -> None:
        self._change(name=name)

    def set_token_hash(self, token_hash: str | None) -> None:
        """Replace the member's token, and forget the laptop, keys and code that went with it."""
        self._change(
            token_hash=token_hash, laptop=None, ssh_key=None, code_hash=None, browser_key_hash=None
        )

    def set_browser_key_hash(self, key_hash: str) -> None:
        self._change(browser_key_hash=key_hash)

    def set_ways_back(self, ssh_key: tuple[str, str] | None, code_hash: str | None) -> None:
        """Set the ssh key and the lasting code with which the member can come back."""
        self._change(ssh_key=ssh_key, code_hash=code_hash)

    def set_laptop(self, laptop: Laptop) -> None:
        self._change(laptop=laptop)

    def save(self) -> None:
        if self.role == "spectator":
            self._context.save()  # a spectator has nothing to come back to, and is not kept
        else:
            self._context.save(self.saved)

    def _change(self, **fields: Any) -> None:
        """Set these saved fields, and save the member if any of them changed."""
        if any(getattr(self.saved, field) != value for field, value in fields.items()):
            for field, value in fields.items():
                setattr(self.saved, field, value)
            self.save()
