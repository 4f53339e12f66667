"""Who may come in, and to which seat.

A member proves that a seat is theirs in one of four ways:

- the token that they were given when they joined, which their client keeps;
- a one-time code, from `admin reseat` or from their old laptop;
- a lasting code, which a guest or a readmitted entrant is given;
- a guest's ssh key, or the key that their browser keeps.

A newcomer needs only the PIN, if the game has one. Tokens, codes and browsers' keys are kept
only as hashes.
"""

import hmac
import secrets

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.policy import Policy
from unoflip_net.text import name_key, unmodified
from unoflip_protocol import limits
from unoflip_protocol.messages.guests import (
    ANY_NAME,
    CODE_DIGITS,
    CODE_LENGTH,
    CODE_LETTERS,
    Guest,
    bare_code,
)
from unoflip_protocol.messages.requests import Hello
from unoflip_protocol.messages.succession import digest
from unoflip_protocol.wire.allowance import Allowance

MAX_BARRED = 256  # the latest tokens that were taken away, whose holders are told so


def arrival_code(token_hash: str) -> str:
    """The code that opens a seat after its game has changed hosts.

    It follows from the seat's token hash, so the old host can give it out without asking the new.
    """
    noise = hmac.digest(token_hash.encode(), b"code", "sha256")
    return _code(int.from_bytes(noise))


def _random_code() -> str:
    return _code(secrets.randbits(256))


def _code(noise: int) -> str:
    """Spell a large number as a code: letters, and then one digit."""
    code = ""
    for _ in range(CODE_LENGTH - 1):
        noise, place = divmod(noise, len(CODE_LETTERS))
        code += CODE_LETTERS[place]
    return code + CODE_DIGITS[noise % len(CODE_DIGITS)]


def same_secret(given: str, right: str) -> bool:
    """Compare two secrets in a time that gives nothing away."""
    return hmac.compare_digest(digest(given), digest(right))


class Admission:
    """Checks the ways in that a hello shows, gives out new ones, and limits guessing."""

    def __init__(self, context: Context, members: dict[int, Member], policy: Policy) -> None:
        self._room = context.saved
        self._members = members
        self._policy = policy
        self._one_time_codes: dict[int, str] = {}  # their hashes, by member id
        self._guesses = Allowance(limits.GUESS_RATE)
        self._guesses_from: dict[str, Allowance] = {}  # by address

    def known_token(self, hello: Hello) -> str | None:
        """The first of a hello's tokens that opens a seat, or else its main one."""
        if not hello.other_tokens:
            return hello.token
        hashes = {member.saved.token_hash for member in self._members.values()}
        for token in (hello.token, *hello.other_tokens):
            if token and digest(token) in hashes:
                return token
        return hello.token

    def identify(self, hello: Hello, address: str, now: float) -> Member | None:
        """The member who is back, or None for a newcomer who may come in. Raises Refusal."""
        _check_version(hello.version)
        if hello.game not in (None, self._room.game):
            raise Refusal("wrong_game", "Another game is at this address now.")
        if hello.token is not None and (member := self._by_token(hello.token)):
            return member
        if hello.guest and hello.guest.route == "web":
            return self._identify_browser(hello, address, now)
        if hello.code is not None:
            return self._by_code(hello.code, address, now)
        if hello.guest and not hello.watch and (member := self._by_key(hello.guest, hello.name)):
            return member
        self.check_pin(hello.pin, address, now)
        return None

    def credentials(
        self, member: Member, hello: Hello | None, guest: Guest | None
    ) -> tuple[str, str | None]:
        """The token for a member's Welcome, and the lasting code if a guest is to be shown one.

        A token or code that is still good is not replaced, because the Welcome may be lost.
        """
        if hello and hello.token is not None and digest(hello.token) == member.saved.token_hash:
            return hello.token, None
        if guest and guest.route == "web":
            return self._browser_credentials(member, guest), None
        key = (guest.key, guest.user) if guest and guest.key else None
        code, code_hash = _lasting_code(member, hello, key)
        self.bar(member)
        token = secrets.token_urlsafe(24)
        member.set_token_hash(digest(token))
        if guest is None or member.role == "spectator":
            return token, None
        member.set_ways_back(key, code_hash)
        return token, code

    def bar(self, member: Member) -> None:
        """Take away every way in that the member has."""
        self._one_time_codes.pop(member.id, None)
        if member.saved.token_hash:
            self._room.barred = [*self._room.barred, member.saved.token_hash][-MAX_BARRED:]
            member.set_token_hash(None)  # which saves the room too

    def readmit(self, member: Member) -> str:
        """Make a dropped member's token good again.

        Returns a lasting code too, as their client may have forgotten the token.
        """
        token_hash = member.saved.dropped_token_hash or digest(secrets.token_hex())
        self._room.barred = [barred for barred in self._room.barred if barred != token_hash]
        member.set_token_hash(token_hash)
        code = _random_code()
        member.set_ways_back(None, digest(code))
        return code

    def seat_code(self, member: Member) -> str:
        """A one-time code with which a person takes this member's seat. Raises Refusal."""
        if member.saved.token_hash is None or member.role == "spectator":
            raise Refusal("no_seat", f"{member.called} has no seat for a person to take over.")
        return self.new_code(member)

    def new_code(self, member: Member) -> str:
        """A one-time code for the member's seat, in place of any earlier one."""
        code = _random_code()
        self._one_time_codes[member.id] = digest(code)
        return code

    def is_own_browser(self, member: Member, guest: Guest | None) -> bool:
        """Whether this guest's browser is the one in which the member last played."""
        if guest is None or guest.route != "web" or guest.key is None:
            return False
        return digest(guest.key) == member.saved.browser_key_hash

    def _identify_browser(self, hello: Hello, address: str, now: float) -> Member | None:
        """The member whose seat a browser opens, or None for a newcomer. Raises Refusal.

        The key comes first, because a page may still hold a code that it has used up.
        """
        members = self._members.values()
        if own := next((m for m in members if self.is_own_browser(m, hello.guest)), None):
            return own
        if hello.code is not None:
            return self._by_code(hello.code, address, now)
        self.check_pin(hello.pin, address, now)  # before any names are told
        if hello.name:
            return None
        # A browser keeps each host's keys apart, so after a takeover no phone has its key.
        empty = [m.name for m in members if m.saved.browser_key_hash and not m.available]
        raise Refusal("name", "A guest needs a name.", names=empty if self._room.hosted else [])

    def _browser_credentials(self, member: Member, guest: Guest) -> str:
        """Tie a member to this browser, and return a token. The gateway never needs it."""
        token = secrets.token_urlsafe(24)
        if self.is_own_browser(member, guest):
            return token  # the saved hash must stay, as the code for a new host follows from it
        self.bar(member)
        member.set_token_hash(digest(token))
        if guest.key and member.role != "spectator":
            member.set_browser_key_hash(digest(guest.key))
        return token

    def _by_token(self, token: str) -> Member | None:
        """The member whose token this is, if any. Raises Refusal if it was taken away."""
        token_hash = digest(token)
        members = self._members.values()
        dropped = (member.saved.dropped_token_hash for member in members)
        if self._policy.readmits_dropped_players and token_hash in dropped:
            text = "You were dropped from this tournament: only its organiser can readmit you."
            raise Refusal("kicked", text, may_return=True)
        if token_hash in self._room.barred:
            raise Refusal("kicked", "Your seat in this game was taken away.")
        return next((member for member in members if member.saved.token_hash == token_hash), None)

    def _by_key(self, guest: Guest, name: str) -> Member | None:
        """The seat that a guest's ssh key opens, if any. Raises Refusal to ask for a name.

        People may share a laptop, so one key can have several seats. The name that the guest
        typed chooses among them, or else their ssh user name does.
        """
        user_names: dict[Member, str] = {}  # for each of this key's seats
        for member in self._members.values():
            if member.saved.ssh_key:
                key, user = member.saved.ssh_key
                if key == guest.key:
                    user_names[member] = user
        empty = [member for member in user_names if not member.peer]
        if name:
            return next((m for m in empty if name_key(m.name) == name_key(name)), None)
        for member, user in user_names.items():
            if user == guest.user and user != ANY_NAME:
                return member
        suggestion = empty[0].name if len(empty) == 1 else None
        raise Refusal("name", "A guest needs a name.", suggestion=suggestion)

    def _by_code(self, code: str, address: str, now: float) -> Member:
        """The member whose seat a code opens. A one-time code is used up. Raises Refusal."""
        self._check_guesses(address, now)
        code_hash = digest(bare_code(code))
        for member_id, one_time_hash in self._one_time_codes.items():
            if code_hash == one_time_hash and member_id in self._members:
                del self._one_time_codes[member_id]
                return self._members[member_id]
        for member in self._members.values():
            if code_hash == member.saved.code_hash or self._is_arrival_code(code_hash, member):
                return member
        if self._room.former_hosts:
            message = (
                "That code is wrong or used, or from before the game changed hosts:"
                " ask for another, or for your seat."
            )
        else:
            message = "That code is wrong or used: ask for another, or for your seat."
        self._count_wrong_guess(address, now)
        raise Refusal("code", message)

    def _is_arrival_code(self, code_hash: str, member: Member) -> bool:
        token_hash = member.saved.token_hash
        if not self._room.former_hosts or not token_hash or member.peer:
            return False
        return code_hash == digest(arrival_code(token_hash))

    def check_pin(self, given: str | None, address: str, now: float) -> None:
        pin = self._room.config.pin
        if not pin:
            return
        if given is None:
            raise Refusal("pin", "This game is private: ask its host for the PIN (--pin).")
        self._check_guesses(address, now)
        if not same_secret(unmodified(given), unmodified(pin)):
            self._count_wrong_guess(address, now)
            raise Refusal("pin", "That PIN is wrong: ask the host.")

    def _check_guesses(self, address: str, now: float) -> None:
        """Raise Refusal if this address, or everybody together, has guessed wrong too often."""
        own = self._guesses_from.get(address)
        if self._guesses.left(now) < 1 or (own and own.left(now) < 1):
            raise Refusal("too_many_guesses", "Too many wrong tries: try again in a minute.")

    def _count_wrong_guess(self, address: str, now: float) -> None:
        # An address whose allowance is full again is forgotten, so that the list stays short.
        full, _ = limits.GUESS_RATE_PER_ADDRESS
        self._guesses_from = {
            other: allowance
            for other, allowance in self._guesses_from.items()
            if allowance.left(now) < full
        }
        self._guesses_from.setdefault(address, Allowance(limits.GUESS_RATE_PER_ADDRESS)).spend(now)
        self._guesses.spend(now)


def _lasting_code(
    member: Member, hello: Hello | None, key: tuple[str, str] | None
) -> tuple[str | None, str]:
    """The code that a guest is shown, if any, and the hash of the code that is good from now on."""
    typed = bare_code(hello.code) if hello and hello.code else ""
    old_hash = member.saved.code_hash
    old_key = member.saved.ssh_key
    has_same_key = key is not None and old_key is not None and key[0] == old_key[0]
    if has_same_key and old_hash and not typed:
        return None, old_hash  # the old code stays good, but can't be shown from its hash
    code = typed if typed and digest(typed) == old_hash else _random_code()
    return code, digest(code)


def _check_version(version: int) -> None:
    if version > limits.VERSION:
        raise Refusal("version", "The host's unoflip is older than yours: the host must upgrade.")
    if version < limits.OLDEST_VERSION:
        raise Refusal("version", "Your unoflip is older than the host's: you must upgrade.")
