"""Where a game is."""

import re
from dataclasses import dataclass

from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean
from unoflip_protocol.dialing import Address
from unoflip_protocol.limits import DEFAULT_PORT

_ADDRESS = re.compile(
    r"([\w.-]+):(\d+)|(\d+(?:\.\d+){2,}|localhost|[\w.-]+\.local)(:.*)?", re.IGNORECASE
)


@dataclass
class Target:
    addresses: list[Address]
    game: str | None = None
    fingerprint: str | None = None
    owner_code: str | None = None  # from a host that this client started
    greeting: str = ""  # for the player, once they are in
    advertised: bool = True  # False keeps a solo game off the network when it reconnects


def parse_address(text: str) -> Target | None:
    """The target for ADDRESS[:PORT], or None if the text is a title."""
    found = _ADDRESS.fullmatch(text.strip())
    if not found:
        return None
    host, port = found[1] or found[3], int((found[2] or str(DEFAULT_PORT))[:9])
    parts = host.split(".")
    numeric = all(part.isdecimal() for part in parts)
    if numeric and len(parts) == 1:
        return None  # "12:30"
    bad_host = numeric and (len(parts) != 4 or any(int(part[:9]) > 255 for part in parts))
    if bad_host or found[4] or not 0 < port < 65536:
        raise UnoflipError(
            f"{clean(text)} is not an address: type it like 192.168.1.20:{DEFAULT_PORT}."
        )
    return Target([("127.0.0.1" if host.lower() == "localhost" else host, port)])
