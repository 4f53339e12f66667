"""Where a game is, and reading that from an address as people type it."""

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
# Each pattern of an address captures the machine first, and then the port if there is one.
# Numbers: "192.168.1.20", "192.168.1.20/24", "192.168.1.20:47112" or "192.168.1.20 port 47112".
_NUMERIC = re.compile(r"(\d+(?:\.\d+){2,})(?:/\d\d)?(?: ?[:;] ?(.*)| (?:port )?(\d+))?")
# A machine's name that can't be a title: "laptop:47112", "localhost" or "laptop.local".
_SURELY_NAMED = re.compile(r"(?!\d+:)[\w.-]+:\d+|(?:localhost|[\w.-]+\.local)(?::.*)?", re.I)
# Anything that may be a machine's name: "laptop", "ann@laptop" or "laptop 47112".
_NAMED = re.compile(r"(?:[\w.-]+@)?(?!\d+(?:[: ]|$))([\w.-]+)(?:(?: ?: ?| (?=\d{4,5}$))(.*))?")
# Four numbers anywhere in a sentence. Some keypads give a comma for the point.
_AMONG_WORDS = re.compile(r"(?<!\d)(\d{1,3}(?:[.,]\d{1,3}){3})(?!\d)(?: ?: ?(\d+))?")
_POINTS = str.maketrans("。٫", "..")  # the points of Chinese and Arabic keyboards
LONGEST_QUERY = 300


@dataclass
class Target:
    """A game to connect to: its addresses, and whatever else is already known of it."""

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
    """The target for text that can only be an address, or None if it may be a title.

    Raises UnoflipError if it is meant as an address, but is not a valid one.
    """
    bare = _unwrapped(text)
    if _is_ipv6(bare):
        raise NotIPv4(bare)
    if found := _NUMERIC.fullmatch(bare):
        return _checked(bare, found[1], found[2] or found[3])
    found = _NAMED.fullmatch(bare)
    if found and _SURELY_NAMED.fullmatch(text.strip()):
        return _checked(bare, found[1], found[2])
    return None


def guess_address(text: str) -> Target | None:
    """The target for text that may be a title too: a machine's name, or an address among words."""
    bare = _unwrapped(text)
    found = _AMONG_WORDS.search(bare) or _NAMED.fullmatch(bare)
    if found is None:
        return None
    try:
        return _checked(bare, found[1].replace(",", "."), found[2])
    except UnoflipError:
        return None


def _unwrapped(text: str) -> str:
    """The text without its wrapping, in ASCII's digits and punctuation whatever the keyboard."""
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
    """The target at this machine and port. Raises UnoflipError, quoting `text`, if one is wrong."""
    mistake = UnoflipError(f"{text} is not an address: type it like 192.168.1.20:{DEFAULT_PORT}.")
    port = port or str(DEFAULT_PORT)
    if not port.isdecimal() or not 0 < int(port) < 65536:
        raise mistake
    parts = host.split(".")
    if all(part.isdecimal() for part in parts):
        numbers = [int(part) for part in parts]
        if len(numbers) != 4 or max(numbers) > 255:
            raise mistake
        host = ".".join(map(str, numbers))  # the system would read a leading 0 as octal
    elif host.lower() == "localhost":
        host = "127.0.0.1"
    return Target([(host, int(port))])
