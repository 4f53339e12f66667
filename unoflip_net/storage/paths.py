"""Where settings and data live. UNOFLIP_HOME moves all of it."""

import os
from pathlib import Path

from unoflip_net.storage.textfiles import private_folder


def home() -> Path:
    if moved := os.environ.get("UNOFLIP_HOME"):
        return Path(moved).expanduser().absolute()
    import platformdirs  # imported late, to keep start-up quick

    return platformdirs.user_data_path("unoflip", appauthor=False)


def folder(name: str = "") -> Path:
    """The data folder, or the folder of this name in it. It is made if need be."""
    return private_folder(home(), name)
