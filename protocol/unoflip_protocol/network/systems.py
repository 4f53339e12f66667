"""What keeps a game from the network on each system, and how to let it through."""

import os
import platform
import sys

from unoflip_protocol.limits import DEFAULT_PORT

MDNS_PORT = 5353

_ADVICE = {
    "macos": "Allow your terminal under System Settings, Privacy & Security, Local Network,"
    " and then restart it.",
    "terminal.app": "If the firewall is on, allow Python under System Settings, Network, Firewall,"
    " Options.",
    "windows": "Set this network to Private, and allow Python under Windows Security, Firewall,"
    " Allow an app. A firewall prompt that was once cancelled goes on blocking.",
    "wsl": "WSL2 has a network of its own, which other laptops can't see: run unoflip in Windows"
    " itself, or turn on WSL's mirrored networking.",
    "linux": f"If there is a firewall, allow UDP port {MDNS_PORT}, and on the host TCP port"
    " {port}.",
}


def system() -> str:
    """The name of the system that this runs on, as a key of `_ADVICE`."""
    if sys.platform == "darwin":
        # Apple's own terminal needs no Local Network switch, and has none.
        return "terminal.app" if _is_apple_terminal() else "macos"
    if "microsoft" in platform.release().lower():
        return "wsl"
    return "windows" if sys.platform == "win32" else "linux"


def _is_apple_terminal() -> bool:
    variables = ("TERM_PROGRAM", "__CFBundleIdentifier")  # tmux replaces only the first
    names = {os.environ.get(variable) for variable in variables}
    return "Apple_Terminal" in names or "com.apple.Terminal" in names


def system_advice(port: int | str = DEFAULT_PORT) -> str:
    return _ADVICE[system()].format(port=port)
