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
        """Once, as the host starts."""
        self.missing = [member for member in self._members.values() if member.is_ssh_guest]
        self.awaited = [member for member in self.missing if member.role == "player"]
        self.take_stock()

    def take_stock(self) -> None:
        """Strike off those who have come back or gone, and await none whom the stand-in has."""
        self.missing = [
            member
            for member in self.missing
            if member.id in self._members and member.holds_seat
            if not (member.peer or member.saved.left)
        ]
        away = {member for member in self.missing if member.presence == "away"}
        self.awaited = [member for member in self.awaited if member in away]

    def stop_waiting(self) -> None:
        self.awaited = []
