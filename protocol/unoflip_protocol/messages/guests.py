"""What a host and its ssh gateway must agree on."""

import re

from msgspec import Struct

SSH_PORT = 47122
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_DIGITS = CODE_LETTERS[-8:]  # a code ends in one, so that few names can be taken for a code
CODE_LENGTH = 8
_CODE = f"[{CODE_LETTERS}]{{{CODE_LENGTH - 1}}}[{CODE_DIGITS}]"
ANY_NAME = "NAME"  # in an ssh command, where the guest is to put their own
FIRST_QUESTION = "Answer yes to its first question."


class GatewayOrders(Struct):
    """What a host tells its gateway, as the first line on the gateway's standard input."""

    game: str
    address: str
    port: int
    fingerprint: str
    secret: str
    bind: str
    ssh_port: int
    listener: int | None  # an inherited socket; without one, the gateway binds the port


class SshGuest(Struct, frozen=True):
    """The guest on whose behalf a gateway has opened a connection."""

    secret: str
    address: str
    user: str
    key: str | None = None  # the fingerprint of their ssh key, once they have signed with it
    lost_code: bool = False  # their code was refused, so any empty seat may be theirs


def bare_code(typed: str) -> str:
    """A typed code in capitals, without its dash or any spaces."""
    return "".join(filter(str.isalnum, typed.upper()))


def is_code(typed: str) -> bool:
    """Whether this may be a seat's code, perhaps a mistyped one."""
    if re.fullmatch(_CODE, bare_code(typed)):
        return True
    has_two_halves = re.fullmatch(r"\w{3,5}-\w{3,5}", typed, re.ASCII) is not None
    return has_two_halves and not typed.istitle()  # "Mary-Jane" is a name


def is_surely_code(typed: str) -> bool:
    """Whether this is a code just as a screen shows one, which nobody has for a name."""
    return "-" in typed and re.fullmatch(_CODE, bare_code(typed)) is not None


def in_halves(code: str) -> str:
    """A code as it is shown, such as "ABCD-2345". An empty code stays empty."""
    return f"{code[:4]}-{code[4:]}" if code else ""


def ssh_command(address: str, port: int, user: str = ANY_NAME) -> str:
    """The command with which a guest joins. Any port in `address` is the game's, and is dropped."""
    if not re.fullmatch(r"\w[\w.]*", user):
        user = ANY_NAME  # the command is pasted into a shell, so the name must be harmless
    machine, _, _ = address.partition(":")
    return f"ssh -p {port} {user}@{machine}"
