"""All that differs between a table that a player hosts and a headless game."""

from unoflip_host.model.context import Context
from unoflip_host.model.members import STAND_IN_SECONDS, Member


class Headless:
    """Nobody in the room runs it. Its organiser does, from outside."""

    owner = heir = None
    expects_its_owner = False
    exits_when_empty = False
    frees_a_deserted_table = True  # others may be waiting for it
    starts_when_full = True
    starts_when_ready = True
    waits_for_the_unready = False
    keeps_a_pause = True  # one on somebody's word, however long the players have waited
    how_to_go_on = "To go on without them, run: unoflip admin resume"

    def is_founder(self, member: Member) -> bool:
        return False

    def waits_for(self, member: Member) -> bool:
        return not member.saved.left

    def every_second(self) -> None:
        pass


class Hosted:
    """It belongs to its founder: the player who started it."""

    frees_a_deserted_table = False
    how_to_go_on = "Whoever runs the table can go on without them"

    def __init__(self, context: Context, members: dict[int, Member], *, owned: bool) -> None:
        self.exits_when_empty = owned  # a client started the process, so nobody else will end it
        self._context, self._members = context, members

    @property
    def founder(self) -> Member | None:
        return self._members.get(self._context.saved.founder or 0)

    @property
    def expects_its_owner(self) -> bool:
        """Whether the founder has only just dropped, which doesn't hand the table to anybody."""
        founder = self.founder
        if founder is None or founder.peer or founder.saved.left:
            return False
        return founder.seconds_gone < STAND_IN_SECONDS

    @property
    def owner(self) -> Member | None:
        """The founder, or in their absence whoever came first."""
        founder = self.founder
        if founder and founder.peer:
            return founder
        if self.expects_its_owner:
            return None
        present = [m for m in self._members.values() if m.role == "player" and m.peer]
        return min(present, key=lambda member: member.stand_in, default=None)

    @property
    def heir(self) -> Member | None:
        """An owner who is not the founder."""
        return None if self.owner is self.founder else self.owner

    @property
    def starts_when_full(self) -> bool:
        return not self._context.saved.matches_played  # a rematch is asked for

    @property
    def starts_when_ready(self) -> bool:
        return self.owner is not None

    @property
    def waits_for_the_unready(self) -> bool:
        """The founder may be expecting more guests."""
        return self.heir is None

    @property
    def keeps_a_pause(self) -> bool:
        return self.heir is None

    def is_founder(self, member: Member) -> bool:
        return member is self.founder

    def waits_for(self, member: Member) -> bool:
        return True  # a player's own game is kept even if they all quit

    def every_second(self) -> None:
        if (founder := self.founder) and founder.seconds_gone == STAND_IN_SECONDS:
            self._context.changed = True  # the owner's role passes on


Policy = Headless | Hosted


def policy_for(context: Context, members: dict[int, Member], *, owned: bool) -> Policy:
    return Hosted(context, members, owned=owned) if owned or context.saved.hosted else Headless()
