"""What host and client must agree on for a game to change hosts."""

import hashlib
import hmac
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from unoflip_protocol.limits import MAX_ADDRESSES, MAX_HOSTS

_BYTE = r"(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
# Never a name, so that a host can't make its clients ask a name server.
IPv4 = Annotated[str, Meta(pattern=rf"\A({_BYTE}\.){{3}}{_BYTE}\Z")]
Port = Annotated[int, Meta(ge=1, le=65535)]
Fingerprint = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
# The certificates under which a game has run, each taking over from the one before.
Lineage = Annotated[tuple[Fingerprint, ...], Meta(max_length=MAX_HOSTS)]


class Laptop(Struct, frozen=True):
    """A laptop that hosts a game, or may come to host it."""

    fingerprint: Fingerprint
    addresses: Annotated[tuple[IPv4, ...], Meta(max_length=MAX_ADDRESSES)]
    port: Port

    @property
    def endpoints(self) -> list[tuple[str, int]]:
        return [(address, self.port) for address in self.addresses]


def fingerprint_of(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def next_token(token_hash: str, successor: str) -> str:
    """A seat's token at the host with this fingerprint. It is of no use at any other."""
    return hmac.new(token_hash.encode(), successor.encode(), "sha256").hexdigest()


def hash_after(token_hash: str, successors: Sequence[str]) -> str:
    """The hash of a seat's token, once the game has passed through these hosts."""
    for successor in successors:
        token_hash = digest(next_token(token_hash, successor))
    return token_hash


def token_after(token: str, successors: Sequence[str]) -> str:
    """A seat's token, once the game has passed through these hosts."""
    for successor in successors:
        token = next_token(digest(token), successor)
    return token


def successors_of(earlier: Lineage, later: Lineage) -> Lineage | None:
    """The hosts that `later` adds to `earlier`, or None if it doesn't begin with `earlier`."""
    if later[: len(earlier)] != earlier:
        return None
    return later[len(earlier) :]
