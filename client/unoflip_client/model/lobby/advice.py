"""What to try when laptops can't reach each other, and when a lobby offers it."""

from unoflip_client.model.news import Advice
from unoflip_client.model.situation import Situation
from unoflip_protocol.network.systems import system_advice

LONELY_SECONDS = 30  # in a lobby that nobody has reached, before help is offered

BY_ADDRESS = "Joining by the address on the host's screen needs no discovery."
ISOLATION = (
    "Guest and hotel Wi-Fi often keeps laptops apart (client isolation): try a phone's hotspot."
)
VPN = "A VPN can hide the local network: switch it off, or pick the Wi-Fi address with --bind."


class LonelyLobby:
    """Offers the hosting player advice if nobody joins their lobby for a while."""

    def __init__(self, situation: Situation) -> None:
        self.advice = ""  # once it is due
        self.deadline: float | None = None
        self._situation = situation
        self._has_had_company = False

    @property
    def unreached(self) -> bool:
        """Whether the player hosts a first lobby, to which nobody else has come."""
        situation, room = self._situation, self._situation.room
        hosting = situation.started_host and not situation.is_solo
        in_lobby = room is not None and room.phase == "lobby"
        return hosting and in_lobby and not self._has_had_company

    def follow(self, now: float) -> None:
        situation = self._situation
        if situation.has_company or situation.match_is_under_way:
            self._has_had_company = True
        if not self.unreached:
            self.advice = ""
            self.deadline = None
        elif self.deadline is None and not self.advice:
            self.deadline = now + LONELY_SECONDS

    def tick(self, now: float) -> list[Advice]:
        if self.deadline is None or now < self.deadline:
            return []
        assert self._situation.room is not None
        self.deadline = None
        port = self._situation.room.addresses[0].rpartition(":")[2]
        self.advice = f"Can nobody join? {system_advice(port)} {ISOLATION} Or run `unoflip doctor`."
        return [Advice(self.advice)]
