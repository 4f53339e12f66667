"""Connections, as far as a room knows them."""

from dataclasses import dataclass, field

from unoflip_protocol import limits
from unoflip_protocol.messages.guests import SshGuest
from unoflip_protocol.messages.requests import Seen
from unoflip_protocol.wire.allowance import Allowance


@dataclass(eq=False)
class Peer:
    address: str
    local: bool = False  # from the host's own machine
    member: int | None = None
    features: frozenset[str] = frozenset()  # from its hello
    guest: SshGuest | None = None  # if the gateway speaks for one
    # The gateway connects again by itself, even for a guest whose ssh is frozen or forgotten.
    has_shown_life: bool = True
    missed_from: Seen | None = None  # until it has been told what it missed
    dismissed: bool = False
    allowance: Allowance = field(default_factory=lambda: Allowance(limits.MESSAGE_RATE))
