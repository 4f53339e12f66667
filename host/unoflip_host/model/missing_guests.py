"""The guests who have not come back since this host started.

A client reconnects by itself, but a guest must type an ssh command, unlock a phone or scan a code,
which takes longer.
"""

from unoflip_host.model.members import Member
from unoflip_host.model.schema import Config, SavedMember
from unoflip_protocol.messages.guests import Route


class MissingGuests:
    """The guests whom the screens list as missing, and those of them whom play waits for."""

    def __init__(self, members: dict[int, Member], config: Config) -> None:
        self._members = members
        self._config = config
        self._routes: dict[Member, Route] = {}  # by which the missing ones came
        self.missing: list[Member] = []
        self.awaited: list[Member] = []  # the missing ones, until play goes on without them

    @property
    def keep_others_waiting(self) -> bool:
        """Whether guests are awaited while somebody else with a seat is connected."""
        members = self._members.values()
        return bool(self.awaited) and any(member.peer and member.holds_seat for member in members)

    def expect(self, *, can_change_hosts: bool) -> None:
        """List as missing every guest who could come back. This is called as the host starts."""
        for member in self._members.values():
            route = _route_of(member.saved, can_change_hosts)
            if route and self._config.is_open(route):
                self._routes[member] = route
        self.missing = list(self._routes)
        self.awaited = [member for member in self.missing if member.role == "player"]
        self.take_stock()

    def take_stock(self) -> None:
        """Strike off whoever has come back or gone, and await nobody whom the stand-in covers."""
        self.missing = [member for member in self.missing if self._is_still_missing(member)]
        away = {member for member in self.missing if member.presence == "away"}
        self.awaited = [
            member
            for member in self.awaited
            if member in away and self._config.is_open(self._routes[member])
        ]

    def missing_by(self, route: Route) -> list[Member]:
        return [member for member in self.missing if self._routes[member] == route]

    def stop_waiting(self) -> None:
        self.awaited = []

    def _is_still_missing(self, guest: Member) -> bool:
        if guest.peer or guest.saved.left:
            return False
        return guest.id in self._members and guest.holds_seat


def _route_of(member: SavedMember, can_change_hosts: bool) -> Route | None:
    """How a member came, if they are a guest."""
    if member.browser_key_hash:
        return "web"
    return "ssh" if _came_over_ssh(member, can_change_hosts) else None


def _came_over_ssh(member: SavedMember, can_change_hosts: bool) -> bool:
    if member.route is not None:
        return member.route == "ssh"
    # An older host recorded no route, so the rest is a guess.
    if member.ssh_key or member.code_hash:
        return True
    # Its standby copies have no codes either. But in a game that can change hosts, a person with
    # a client would have offered their laptop.
    is_person = not (member.program or member.bot)
    return can_change_hosts and is_person and not member.laptop
