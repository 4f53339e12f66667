"""The guests who have not come back since this host started.

A client reconnects by itself, but a guest must type an ssh command, which takes longer.
"""

from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedMember


class MissingGuests:
    """The guests whom the screens list as missing, and those of them whom play waits for."""

    def __init__(self, members: dict[int, Member]) -> None:
        self._members = members
        self.missing: list[Member] = []
        self.awaited: list[Member] = []  # the missing ones, until play goes on without them

    @property
    def keep_others_waiting(self) -> bool:
        """Whether guests are awaited while somebody else with a seat is connected."""
        members = self._members.values()
        return bool(self.awaited) and any(member.peer and member.holds_seat for member in members)

    def expect(self, *, can_change_hosts: bool) -> None:
        """List every guest as missing. This is called once, as the host starts."""
        self.missing = [
            member for member in self._members.values() if _is_guest(member.saved, can_change_hosts)
        ]
        self.awaited = [member for member in self.missing if member.role == "player"]
        self.take_stock()

    def take_stock(self) -> None:
        """Strike off whoever has come back or gone, and await nobody whom the stand-in covers."""
        self.missing = [member for member in self.missing if self._is_still_missing(member)]
        away = {member for member in self.missing if member.presence == "away"}
        self.awaited = [member for member in self.awaited if member in away]

    def stop_waiting(self) -> None:
        self.awaited = []

    def _is_still_missing(self, guest: Member) -> bool:
        if guest.peer or guest.saved.left:
            return False
        return guest.id in self._members and guest.holds_seat


def _is_guest(member: SavedMember, can_change_hosts: bool) -> bool:
    if member.route is not None:
        return member.route == "ssh"
    # An older host recorded no route, so the rest is a guess.
    if member.ssh_key or member.code_hash:
        return True
    # Its standby copies have no codes either. But in a game that can change hosts, a person with
    # a client would have offered their laptop.
    is_person = not (member.program or member.bot)
    return can_change_hosts and is_person and not member.laptop
