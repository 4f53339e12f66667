"""Where settings and data live. UNOFLIP_HOME moves all of it."""

import os
from pathlib import Path

from unoflip_net.storage.textfiles import private_folder


def home() -> Path:
    if moved := os.environ.get("UNOFLIP_HOME"):
        return Path(moved).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("unoflip", appauthor=False)


def folder(name: str = "") -> Path:
    return private_folder(home(), name)
