"""This laptop as a successor: the certificate and the port that it would host with."""

from contextlib import suppress
from pathlib import Path

from unoflip_net.storage.textfiles import private_folder
from unoflip_protocol.certificate import CERTIFICATE_FILE, server_context
from unoflip_protocol.interfaces import free_port
from unoflip_protocol.limits import DEFAULT_PORT
from unoflip_protocol.requests import CanHost


def candidacy(home: Path, bind: str | None, *, beside_host: bool) -> CanHost:
    """It may take a moment. Raises UnoflipError or OSError."""
    _, fingerprint = server_context(private_folder(home) / CERTIFICATE_FILE)
    if not beside_host:  # else every client on this machine would name the same port
        with suppress(OSError):
            return CanHost(fingerprint, free_port(bind, DEFAULT_PORT))
    return CanHost(fingerprint, free_port(bind, 0))
