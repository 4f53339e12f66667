"""Where settings and data live. UNOFLIP_HOME moves all of it."""

import os
from pathlib import Path

from unoflip_net.errors import UnoflipError


def home() -> Path:
    if moved := os.environ.get("UNOFLIP_HOME"):
        return Path(moved).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("unoflip", appauthor=False)


def folder(name: str = "") -> Path:
    """The home, or a folder in it, made if need be so that only this user can open it."""
    try:
        for path in (home(), home() / name):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UnoflipError(
            f"Can't use {path} ({error.strerror}): set UNOFLIP_HOME to a folder that you can write."
        ) from error
    return path
