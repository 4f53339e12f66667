"""What a player wants remembered, in a TOML file that they may also edit."""

import getpass
from pathlib import Path

from msgspec import Struct

from unoflip_net.config.options import canonical, read_options, schema_of, to_toml
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there, private_folder, read_text, write_text
from unoflip_net.text import MAX_NAME, checked_name, clean

SETTINGS_FILE = "settings.toml"


class Settings(Struct, kw_only=True):
    name: str = ""
    animations: bool = True
    bell: bool = True
    ascii: bool = False
    plain: bool = False
    brief: bool = False
    auto_uno: bool = False


def _as_saved(path: Path) -> Settings:
    return Settings(**read_options(path, schema_of(Settings))) if is_there(path) else Settings()


def has_saved_name(home: Path) -> bool:
    return bool(_as_saved(home / SETTINGS_FILE).name)


def load_settings(home: Path) -> Settings:
    path = home / SETTINGS_FILE
    settings = _as_saved(path)
    try:
        settings.name = checked_name(settings.name or _login_name())
    except ValueError as error:
        raise UnoflipError(f"{path}, name: {error}") from None
    return settings


def save_setting(home: Path, key: str, value: str | bool) -> None:
    """Change one line, so that the player's comments and other lines stay."""
    path = private_folder(home) / SETTINGS_FILE
    lines = read_text(path).removesuffix("\n").split("\n") if is_there(path) else []
    keys = [canonical(line.partition("=")[0]).strip("\"'") for line in lines]
    new_line = f"{key} = {to_toml(value)}"
    if key in keys:
        lines[keys.index(key)] = new_line
    else:
        lines.append(new_line)
    write_text(path, "\n".join(lines) + "\n")


def _login_name() -> str:
    try:
        login = getpass.getuser()
    except (OSError, KeyError, ImportError):
        login = ""
    return clean(login.capitalize()[:MAX_NAME]) or "Player"
