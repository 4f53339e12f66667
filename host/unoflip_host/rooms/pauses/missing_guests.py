"""Guests over ssh who have not come back since this host started. Each must type a command."""

from unoflip_host.model.members import Member


class MissingGuests:
    def __init__(self, members: dict[int, Member]) -> None:
        self._members = members
        self.missing: list[Member] = []
        self.awaited: list[Member] = []  # the missing ones, until play goes on without them

    @property
    def keep_others_waiting(self) -> bool:
        members = self._members.values()
        return bool(self.awaited) and any(member.peer and member.holds_seat for member in members)

    def expect(self) -> None:
        """Begin to wait for every guest who was playing when the last host stopped."""
        self.missing = [
            member
            for member in self._members.values()
            if member.is_ssh_guest and member.role == "player" and member.presence == "away"
        ]
        self.awaited = list(self.missing)
        self.take_stock()

    def take_stock(self) -> None:
        """Strike off those who have come back, or have lost their seats."""
        self.missing = [
            member
            for member in self.missing
            if member.id in self._members and member.holds_seat and member.peer is None
        ]
        away = {member for member in self.missing if member.presence == "away"}
        self.awaited = [member for member in self.awaited if member in away]

    def stop_waiting(self) -> None:
        self.awaited = []
