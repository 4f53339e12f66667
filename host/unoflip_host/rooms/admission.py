"""Who may come in: seat tokens, one-time codes and the PIN."""

import hmac
import secrets

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_net.text import name_key, unmodified
from unoflip_protocol import limits
from unoflip_protocol.messages.guests import (
    ANY_NAME,
    CODE_DIGITS,
    CODE_LENGTH,
    CODE_LETTERS,
    SshGuest,
    bare_code,
)
from unoflip_protocol.messages.requests import Hello
from unoflip_protocol.messages.succession import digest
from unoflip_protocol.wire.allowance import Allowance

MAX_BARRED = 256


def arrival_code(token_hash: str) -> str:
    """For a seat whose game has changed hosts. The old host can tell it without asking the new."""
    noise = hmac.digest(token_hash.encode(), b"code", "sha256")
    return _code(int.from_bytes(noise))


def _code(noise: int) -> str:
    code = ""
    for letters in (*[CODE_LETTERS] * (CODE_LENGTH - 1), CODE_DIGITS):
        noise, place = divmod(noise, len(letters))
        code += letters[place]
    return code


def same_secret(given: str, right: str) -> bool:
    return hmac.compare_digest(digest(given), digest(right))


class Admission:
    def __init__(self, context: Context, members: dict[int, Member]) -> None:
        self._room, self._members = context.saved, members
        self._codes: dict[int, str] = {}  # hashes, by member
        self._guesses = Allowance(limits.GUESS_RATE)
        self._guesses_from: dict[str, Allowance] = {}

    def known_token(self, hello: Hello) -> str | None:
        """The first of a hello's tokens that opens a seat, or else its main one."""
        if not hello.other_tokens:
            return hello.token
        hashes = {member.saved.token_hash for member in self._members.values()}
        tokens = filter(None, (hello.token, *hello.other_tokens))
        return next((token for token in tokens if digest(token) in hashes), hello.token)

    def identify(self, hello: Hello, address: str, now: float) -> Member | None:
        """The member who is back, or None for a welcome newcomer. Raises Refusal."""
        _check_version(hello.version)
        if hello.game not in (None, self._room.game):
            raise Refusal("wrong_game", "Another game is at this address now.")
        if hello.token is not None:
            token_hash = digest(hello.token)
            dropped = (member.saved.dropped_token_hash for member in self._members.values())
            if self._room.config.schedule and token_hash in dropped:
                text = "You were dropped from this tournament: only its organiser can readmit you."
                raise Refusal("kicked", text, may_return=True)
            if token_hash in self._room.barred:
                raise Refusal("kicked", "Your seat in this game was taken away.")
            for member in self._members.values():
                if member.saved.token_hash == token_hash:
                    return member
        if hello.code is not None:
            return self._redeem(hello.code, address, now)
        if hello.guest and not hello.watch and (holder := self._by_key(hello.guest, hello.name)):
            return holder
        if pin := self._room.config.pin:
            if hello.pin is None:
                raise Refusal("pin", "This game is private: ask its host for the PIN (--pin).")
            self._check_guesses(address, now)
            if not same_secret(unmodified(hello.pin), unmodified(pin)):
                raise self._wrong_guess(address, now, "pin", "That PIN is wrong: ask the host.")
        return None

    def credentials(
        self, member: Member, hello: Hello | None, guest: SshGuest | None
    ) -> tuple[str, str | None]:
        """A token, and any code for a guest. Good ones stay, as the Welcome may be lost."""
        if hello and hello.token is not None and digest(hello.token) == member.saved.token_hash:
            return hello.token, None
        key = (guest.key, guest.user) if guest and guest.key else None
        code: str | None = bare_code((hello and hello.code) or "")
        code_hash, old_key = member.saved.code_hash, member.saved.ssh_key
        if key and old_key and key[0] == old_key[0] and code_hash and not code:
            code = None  # it stays good, though only its hash is known
        elif not code or digest(code) != code_hash:
            code_hash = digest(code := _code(secrets.randbits(256)))
        self.bar(member)
        token = secrets.token_urlsafe(24)
        member.set_token_hash(digest(token))
        if guest is None or member.role == "spectator":
            return token, None
        member.set_ways_back(key, code_hash)
        return token, code

    def bar(self, member: Member) -> None:
        self._codes.pop(member.id, None)
        if member.saved.token_hash:
            self._room.barred = [*self._room.barred[1 - MAX_BARRED :], member.saved.token_hash]
            member.set_token_hash(None)  # which saves the room too

    def readmit(self, member: Member) -> str:
        """Their token is good again. Returns a lasting code too, as a client may forget it."""
        token_hash = member.saved.dropped_token_hash or digest(secrets.token_hex())
        self._room.barred = [barred for barred in self._room.barred if barred != token_hash]
        member.set_token_hash(token_hash)
        member.set_ways_back(None, digest(code := _code(secrets.randbits(256))))
        return code

    def seat_code(self, member: Member) -> str:
        """Raises Refusal."""
        if member.saved.token_hash is None or member.role == "spectator":
            raise Refusal("no_seat", f"{member.called} has no seat for a person to take over.")
        return self.new_code(member)

    def new_code(self, member: Member) -> str:
        code = _code(secrets.randbits(256))
        self._codes[member.id] = digest(code)
        return code

    def _by_key(self, guest: SshGuest, name: str) -> Member | None:
        """People may share a laptop, so a name says which of a key's seats. Raises Refusal."""
        keys = {m: m.saved.ssh_key for m in self._members.values() if m.saved.ssh_key}
        users = {member: user for member, (key, user) in keys.items() if key == guest.key}
        empty = [member for member in users if not member.peer]
        if name:
            return next((m for m in empty if name_key(m.name) == name_key(name)), None)
        for member, user in users.items():
            if user == guest.user != ANY_NAME:
                return member
        raise Refusal(
            "name", "A guest needs a name.", suggestion=empty[0].name if len(empty) == 1 else None
        )

    def _redeem(self, code: str, address: str, now: float) -> Member:
        self._check_guesses(address, now)
        code_hash = digest(bare_code(code))
        for member_id, right in self._codes.items():
            if code_hash == right and member_id in self._members:
                del self._codes[member_id]
                return self._members[member_id]
        for member in self._members.values():
            if code_hash == member.saved.code_hash:
                return member
            token_hash = member.saved.token_hash if self._room.former_hosts else None
            if token_hash and not member.peer and code_hash == digest(arrival_code(token_hash)):
                return member
        moved = ", or from before the game changed hosts" * bool(self._room.former_hosts)
        message = f"That code is wrong or used{moved}: ask for another, or for your seat."
        raise self._wrong_guess(address, now, "code", message)

    def _check_guesses(self, address: str, now: float) -> None:
        own = self._guesses_from.get(address)
        if self._guesses.left(now) < 1 or (own and own.left(now) < 1):
            raise Refusal("too_many_guesses", "Too many wrong tries: try again in a minute.")

    def _wrong_guess(self, address: str, now: float, reason: str, message: str) -> Refusal:
        burst = limits.GUESS_RATE_PER_ADDRESS[0]
        recent = {a: own for a, own in self._guesses_from.items() if own.left(now) < burst}
        recent.setdefault(address, Allowance(limits.GUESS_RATE_PER_ADDRESS)).spend(now)
        self._guesses_from = recent
        self._guesses.spend(now)
        return Refusal(reason, message)


def _check_version(version: int) -> None:
    if version > limits.VERSION:
        raise Refusal("version", "The host's unoflip is older than yours: the host must upgrade.")
    if version < limits.OLDEST_VERSION:
        raise Refusal("version", "Your unoflip is older than the host's: you must upgrade.")
