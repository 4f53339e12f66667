"""Where a game is."""

import re
import unicodedata
from dataclasses import dataclass
from ipaddress import IPv6Address

from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean
from unoflip_protocol.limits import DEFAULT_PORT
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.network.dialing import Address, Call, NotIPv4, dial

# What comes along when an address is copied from a screen, a chat or a browser.
_WRAPPING = re.compile(
    r"""^[\s"'`“”‘’<($]* (?:(?:unoflip\ )?join\ )? (?:[a-z]+://)? | [\s"'`“”‘’>)/.,!?]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMERIC = re.compile(r"(\d+(?:\.\d+){2,})(?:/\d\d)?(?: ?[:;] ?(.*)| (?:port )?(\d+))?")
_SURELY_NAMED = re.compile(r"(?!\d+:)[\w.-]+:\d+|(?:localhost|[\w.-]+\.local)(?::.*)?", re.I)
_NAMED = re.compile(r"(?:[\w.-]+@)?(?!\d+(?:[: ]|$))([\w.-]+)(?:(?: ?: ?| (?=\d{4,5}$))(.*))?")
# Some keypads give a comma for the point.
_AMONG_WORDS = re.compile(r"(?<!\d)(\d{1,3}(?:[.,]\d{1,3}){3})(?!\d)(?: ?: ?(\d+))?")
_POINTS = str.maketrans("。٫", "..")
LONGEST_QUERY = 300


@dataclass
class Target:
    addresses: list[Address]
    game: str | None = None
    fingerprint: str | None = None
    owner_code: str | None = None  # from a host that this client started
    owner: str | None = None  # the name of the seat that the code is for
    greeting: str = ""  # for the player, once they are in
    advertised: bool = True  # False keeps a solo game off the network when it reconnects
    lost_for: int = 0  # seconds for which it has been looked for in vain
    take_over: bool = False  # it is lost, and the player has chosen to host it

    async def dial(self, bind: str | None) -> Call:
        return await dial(self.addresses, bind, self.game, self.fingerprint)

    @classmethod
    def of(cls, game: str, laptop: Laptop) -> "Target":
        return cls(laptop.endpoints, game, laptop.fingerprint)


def parse_address(text: str) -> Target | None:
    """The target for what can only be an address. Raises UnoflipError if that is a wrong one."""
    bare = _unwrapped(text)
    if _is_ipv6(bare):
        raise NotIPv4(bare)
    if found := _NUMERIC.fullmatch(bare):
        return _checked(bare, found[1], found[2] or found[3])
    if _SURELY_NAMED.fullmatch(text.strip()) and (found := _NAMED.fullmatch(bare)):
        return _checked(bare, found[1], found[2])
    return None


def guess_address(text: str) -> Target | None:
    """The target for a machine's name, or an address among words: either may be a title."""
    bare = _unwrapped(text)
    found = _AMONG_WORDS.search(bare) or _NAMED.fullmatch(bare)
    try:
        return _checked(bare, found[1].replace(",", "."), found[2]) if found else None
    except UnoflipError:
        return None


def _unwrapped(text: str) -> str:
    """In ASCII's digits and punctuation, whichever keyboard or input method it came from."""
    text = unicodedata.normalize("NFKC", clean(text[:LONGEST_QUERY])).translate(_POINTS)
    return _WRAPPING.sub("", "".join(str(unicodedata.decimal(char, char)) for char in text))


def _is_ipv6(text: str) -> bool:
    for candidate in (text, text.rpartition(":")[0]):  # without a port, and with one
        try:
            IPv6Address(candidate.strip("[]"))
        except ValueError:
            continue
        return True
    return False


def _checked(text: str, host: str, port: str | None) -> Target:
    parts, port = host.split("."), port or str(DEFAULT_PORT)
    numbers = [int(part) for part in parts] if all(map(str.isdecimal, parts)) else []
    bad_host = numbers and (len(numbers) != 4 or max(numbers) > 255)
    if bad_host or not (port.isdecimal() and 0 < int(port) < 65536):
        raise UnoflipError(f"{text} is not an address: type it like 192.168.1.20:{DEFAULT_PORT}.")
    host = ".".join(map(str, numbers)) or host  # the system would read a leading 0 as octal
    return Target([("127.0.0.1" if host.lower() == "localhost" else host, int(port))])
