"""What a host and its ssh gateway must agree on."""

import re

from msgspec import Struct

SSH_PORT = 47122
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_DIGITS = CODE_LETTERS[-8:]  # a code ends in one, so that few names can be taken for a code
CODE_LENGTH = 8
_CODE = f"[{CODE_LETTERS}]{{{CODE_LENGTH - 1}}}[{CODE_DIGITS}]"
ANY_NAME = "NAME"
FIRST_QUESTION = "Answer yes to its first question."


class GatewayOrders(Struct):
    """The first line on a gateway's standard input. It ends when that does."""

    game: str
    address: str
    port: int
    fingerprint: str
    secret: str
    bind: str
    ssh_port: int
    listener: int | None  # an inherited socket; without one, the gateway binds the port


class SshGuest(Struct, frozen=True):
    """For whom a gateway speaks."""

    secret: str
    address: str
    user: str
    key: str | None = None  # its fingerprint, once they have signed with it
    lost_code: bool = False  # their code was refused, so any empty seat may be theirs


def bare_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed.upper()))


def is_code(typed: str) -> bool:
    """Whether this may be a seat's code, perhaps a mistyped one."""
    halved = re.fullmatch(r"\w{3,5}-\w{3,5}", typed, re.ASCII) and not typed.istitle()
    return bool(re.fullmatch(_CODE, bare_code(typed)) or halved)


def is_surely_code(typed: str) -> bool:
    """Whether this is a code just as a screen shows one, which nobody has for a name."""
    return "-" in typed and re.fullmatch(_CODE, bare_code(typed)) is not None


def in_halves(code: str) -> str:
    return code and f"{code[:4]}-{code[4:]}"


def ssh_command(address: str, port: int, user: str = ANY_NAME) -> str:
    """The address may come with the game's own port."""
    user = user if re.fullmatch(r"\w[\w.]*", user) else ANY_NAME  # it is pasted into a shell
    return f"ssh -p {port} {user}@{address.partition(':')[0]}"
