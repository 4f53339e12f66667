"""What a host and its gateway must agree on, about guests who have nothing installed."""

import re
from typing import Literal

from msgspec import Struct

Route = Literal["ssh", "web"]  # how a guest comes: in a terminal, or in a browser
ROUTES: tuple[Route, ...] = ("ssh", "web")
USUAL_PORTS: dict[Route, int] = {"ssh": 47122, "web": 47180}
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_DIGITS = CODE_LETTERS[-8:]  # a code ends in one, so that few names can be taken for a code
CODE_LENGTH = 8
_CODE = f"[{CODE_LETTERS}]{{{CODE_LENGTH - 1}}}[{CODE_DIGITS}]"
ANY_NAME = "NAME"  # in an ssh command, where the guest is to put their own
FIRST_QUESTION = "Answer yes to its first question."
NOT_ENCRYPTED = (
    "The page is not encrypted: somebody who can listen to this Wi-Fi can see those guests' hands"
    " and take their seats."
)


class GatewayOrders(Struct):
    """What a host tells its gateway, as the first line on the gateway's standard input."""

    game: str
    address: str
    port: int
    fingerprint: str
    secret: str
    route: Route
    listener: int  # the descriptor of that route's socket, which the gateway inherits
    shared_listener: bytes = b""  # on Windows it inherits none, and opens the socket from this


class Guest(Struct, frozen=True):
    """The guest on whose behalf a gateway has opened a connection."""

    secret: str
    address: str
    user: str = ""  # in their ssh command
    # The fingerprint of their ssh key, once they have signed with it, or their browser's key.
    key: str | None = None
    lost_code: bool = False  # their code was refused, so any empty seat may be theirs
    route: Route = "ssh"
    picked_seat: bool = False  # their name is that of an empty seat, which they say is theirs


def bare_code(typed: str) -> str:
    """A typed code in capitals, without its dash or any spaces."""
    return "".join(filter(str.isalnum, typed.upper()))


def is_code(typed: str) -> bool:
    """Whether this may be a seat's code, perhaps a mistyped one. It may still be a name."""
    bare = bare_code(typed)
    if re.fullmatch(_CODE, bare):
        return True
    if not re.fullmatch(r"\w{3,5}-\w{3,5}", typed, re.ASCII):
        return False
    has_a_digit = any(character.isdigit() for character in bare)
    return has_a_digit or (typed.isupper() and set(bare) <= set(CODE_LETTERS))


def is_surely_code(typed: str) -> bool:
    """Whether this is a code just as a screen shows one, which nobody has for a name."""
    bare = bare_code(typed)
    return typed == in_halves(bare) and re.fullmatch(_CODE, bare) is not None


def is_code_in_command(user: str) -> bool:
    """Whether the user name of an ssh command is to be tried as a code. "matthew2" is not."""
    return is_code(user) and ("-" in user or user.isupper())


def in_halves(code: str) -> str:
    """A code as it is shown, such as "ABCD-2345". An empty code stays empty."""
    return f"{code[:4]}-{code[4:]}" if code else ""


def ssh_command(address: str, port: int, user: str = ANY_NAME) -> str:
    """The command with which a guest joins. Any port in `address` is the game's, and is dropped."""
    is_harmless = re.fullmatch(r"\w[\w.-]*", user)  # the command is pasted into a shell
    if not is_harmless or is_code_in_command(user):
        user = ANY_NAME
    machine, _, _ = address.partition(":")
    return f"ssh -p {port} {user}@{machine}"


def page_address(address: str, port: int) -> str:
    """Where a browser finds the game. Any port in `address` is the game's, and is dropped."""
    machine, _, _ = address.partition(":")
    return f"http://{machine}:{port}"
