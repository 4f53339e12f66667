"""Connections, as far as a room knows them."""

from dataclasses import dataclass, field

from unoflip_net.engine.rules import Rules, later_options_used
from unoflip_protocol import limits
from unoflip_protocol.messages.guests import Guest, Route
from unoflip_protocol.messages.requests import Seen
from unoflip_protocol.wire.allowance import Allowance


@dataclass(eq=False)
class Peer:
    """One connection to the host."""

    address: str
    local: bool = False  # from the host's own machine
    member: int | None = None  # the id of its member, once it has been welcomed
    features: frozenset[str] = frozenset()  # from its hello
    guest: Guest | None = None  # set if this is the gateway, speaking for a guest
    # False from when the gateway reconnects for a guest until that guest types. The gateway
    # reconnects by itself, even if the guest's ssh session is frozen or forgotten.
    has_shown_life: bool = True
    missed_from: Seen | None = None  # the last move that it saw, until it is told what it missed
    dismissed: bool = False  # the room has finished with it, and ignores its messages
    allowance: Allowance = field(default_factory=lambda: Allowance(limits.MESSAGE_RATE))

    def unknown_options(self, rules: Rules) -> list[str]:
        """The options in force that this connection's client is too old to know."""
        return [option for option in later_options_used(rules) if option not in self.features]

    @property
    def route(self) -> Route | None:
        """How the guest on this connection came, or None if it is an installed client's."""
        return self.guest.route if self.guest else None
