"""What to try when laptops can't reach each other, and when a lobby offers it."""

import platform
import sys

from unoflip_client.model.news import Advice
from unoflip_client.model.situation import Situation
from unoflip_protocol import limits

LONELY_SECONDS = 30  # in a lobby that nobody has reached, before help is offered
MDNS_PORT = 5353

BY_ADDRESS = "Joining by the address on the host's screen needs no discovery."
ISOLATION = (
    "Guest and hotel Wi-Fi often keeps laptops apart (client isolation): try a phone's hotspot."
)
VPN = "A VPN can hide the local network: switch it off, or pick the Wi-Fi address with --bind."
SYSTEM_ADVICE = {
    "macos": "Allow your terminal under System Settings, Privacy & Security, Local Network,"
    " and then restart it.",
    "windows": "Set this network to Private, and allow Python under Windows Security, Firewall,"
    " Allow an app. A firewall prompt that was once cancelled goes on blocking.",
    "wsl": "WSL2 has a network of its own, which other laptops can't see: run unoflip in Windows"
    " itself, or turn on WSL's mirrored networking.",
    "linux": f"If there is a firewall, allow UDP port {MDNS_PORT}, and on the host TCP port"
    f" {limits.DEFAULT_PORT}.",
}


def system() -> str:
    if "microsoft" in platform.release().lower():
        return "wsl"
    return {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")


class LonelyLobby:
    def __init__(self, situation: Situation) -> None:
        self.advice = ""  # once it is due
        self.deadline: float | None = None
        self._situation = situation
        self._moot = False

    @property
    def unreached(self) -> bool:
        """The player hosts a first lobby, to which nobody else has come."""
        situation, room = self._situation, self._situation.room
        hosting = situation.started_host and not situation.is_solo
        return hosting and room is not None and room.phase == "lobby" and not self._moot

    def follow(self, now: float) -> None:
        situation = self._situation
        self._moot |= situation.has_company or situation.match_is_under_way
        if not self.unreached:
            self.advice, self.deadline = "", None
        elif self.deadline is None and not self.advice:
            self.deadline = now + LONELY_SECONDS

    def tick(self, now: float) -> list[Advice]:
        if self.deadline is None or now < self.deadline:
            return []
        self.deadline = None
        self.advice = (
            f"Can nobody join? {SYSTEM_ADVICE[system()]} {ISOLATION} Or run `unoflip doctor`."
        )
        return [Advice(self.advice)]
