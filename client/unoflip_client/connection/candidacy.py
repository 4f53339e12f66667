"""This laptop as a successor: the certificate and the port that it would host with."""

from contextlib import suppress
from pathlib import Path

from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import private_folder
from unoflip_protocol.limits import DEFAULT_PORT
from unoflip_protocol.messages.requests import CanHost
from unoflip_protocol.messages.updates import Welcome
from unoflip_protocol.network.certificate import CERTIFICATE_FILE, server_context
from unoflip_protocol.network.interfaces import free_port


def candidacy(
    home: Path, bind: str | None, host: str, welcome: Welcome, *, beside_host: bool
) -> CanHost | None:
    """It takes a moment. None if this laptop can't host, and so can only follow."""
    from unoflip_protocol.network.proofs import prove  # slow

    with suppress(UnoflipError, OSError, ValueError):
        path = private_folder(home) / CERTIFICATE_FILE
        server_context(path)  # which makes it if need be
        proof = prove(path.read_bytes(), welcome.game, host, welcome.member)
        if not beside_host:  # else every client on this machine would name the same port
            with suppress(OSError):
                return CanHost(*proof, free_port(bind, DEFAULT_PORT))
        return CanHost(*proof, free_port(bind, 0))
    return None
