"""All that differs between a table that a player hosts, a headless table and a tournament.

The parts that every room shares ask their policy, and never which kind of game they are in.
"""

from abc import ABC, abstractmethod

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member


class Policy(ABC):
    """The questions that a room's parts ask. The answers given here are a single table's."""

    # Whether a dropped player may be readmitted, and so should keep their ticket.
    readmits_dropped_players = False
    # Whether somebody who is away for a minute, and has not been dealt in, loses their place.
    places_lapse = True
    # Whether every member is told who comes and goes.
    announces_to_everybody = True
    # Whether each player's match wins are counted.
    counts_match_wins = True
    # Whether the only person at a table may look at a round's scores for as long as they like.
    lets_a_lone_person_linger = True
    # Whether a player's laptop can take over as the host.
    can_change_hosts = True

    # Whether the host stops by itself once nobody has been connected for a long time.
    exits_when_empty = False
    # Whether a match whose players have gone is ended, so that others can have the table.
    frees_a_deserted_table: bool
    # Whether the host itself adds the bots that partners lack, as nobody there would be asked.
    completes_pairs: bool
    # What the log advises while play waits for missing players.
    how_to_go_on: str

    @property
    @abstractmethod
    def owner(self) -> Member | None:
        """Whoever runs the table now, if any member does."""

    @property
    @abstractmethod
    def next_owner(self) -> Member | None:
        """The owner, if the table has passed to them because the founder is away."""

    @property
    @abstractmethod
    def expects_its_owner(self) -> bool:
        """Whether the founder has only just dropped, so that the table passes to nobody yet."""

    @property
    @abstractmethod
    def starts_when_full(self) -> bool:
        """Whether a match starts by itself once `Config.start_at` players are seated."""

    @property
    @abstractmethod
    def starts_when_ready(self) -> bool:
        """Whether a match starts by itself once everybody is ready."""

    @property
    @abstractmethod
    def waits_for_the_unready(self) -> bool:
        """Whether the lobby waits without limit for players who aren't ready."""

    @property
    @abstractmethod
    def keeps_a_pause(self) -> bool:
        """Whether a pause that was ordered stands, however long the players have waited."""

    @abstractmethod
    def is_founder(self, member: Member) -> bool: ...

    @abstractmethod
    def waits_for(self, member: Member) -> bool:
        """Whether a match should wait for this player if everybody is cut off."""

    @abstractmethod
    def every_second(self) -> None:
        """Notice any change that time alone brings about."""


class Headless(Policy):
    """A table that no member runs. Its organiser does, from outside."""

    frees_a_deserted_table = True
    completes_pairs = True
    how_to_go_on = "To go on without them, run: unoflip admin resume"
    owner = None
    next_owner = None
    expects_its_owner = False
    starts_when_full = True
    starts_when_ready = True
    waits_for_the_unready = False
    keeps_a_pause = True

    def is_founder(self, member: Member) -> bool:
        return False

    def waits_for(self, member: Member) -> bool:
        return not member.saved.left

    def every_second(self) -> None:
        """With no owner, there is no role to pass on."""


class TournamentPolicy(Headless):
    """A tournament: it is headless, has a crowd, and keeps to a timetable."""

    readmits_dropped_players = True
    places_lapse = False  # entrants wait for the start with their lids shut
    announces_to_everybody = False
    counts_match_wins = False  # its ranking counts them instead
    lets_a_lone_person_linger = False  # the other tables wait for this one
    can_change_hosts = False


class Hosted(Policy):
    """A table that belongs to its founder: the player on whose laptop the host runs."""

    frees_a_deserted_table = False
    how_to_go_on = "Whoever runs the table can go on without them"

    def __init__(self, context: Context, members: dict[int, Member], *, owned: bool) -> None:
        self.exits_when_empty = owned  # a client started the process, so nobody else will end it
        self.completes_pairs = context.config.solo
        self._context = context
        self._members = members

    @property
    def founder(self) -> Member | None:
        founder_id = self._context.saved.founder
        return None if founder_id is None else self._members.get(founder_id)

    @property
    def owner(self) -> Member | None:
        """The founder, or in their absence the player who came first and isn't idle."""
        founder = self.founder
        if founder and founder.peer:
            return founder
        if self.expects_its_owner:
            return None
        connected = [m for m in self._members.values() if m.role == "player" and m.peer]
        at_the_keys = [member for member in connected if not member.stand_in]
        candidates = at_the_keys or connected
        return candidates[0] if candidates else None

    @property
    def next_owner(self) -> Member | None:
        owner = self.owner
        return None if owner is self.founder else owner

    @property
    def expects_its_owner(self) -> bool:
        founder = self.founder
        if founder is None or founder.peer or founder.saved.left:
            return False
        return not founder.absence.is_over

    @property
    def starts_when_full(self) -> bool:
        return self._context.saved.matches_played == 0  # the players must ask for a rematch

    @property
    def starts_when_ready(self) -> bool:
        return self.owner is not None

    @property
    def waits_for_the_unready(self) -> bool:
        return self.next_owner is None  # the founder may be expecting more players

    @property
    def keeps_a_pause(self) -> bool:
        return self.next_owner is None

    def is_founder(self, member: Member) -> bool:
        return member is self.founder

    def waits_for(self, member: Member) -> bool:
        return True  # a player's own game is kept even if they all quit

    def every_second(self) -> None:
        founder = self.founder
        if founder and founder.absence.has_just_ended:
            self._context.changed = True  # the table passes to the next owner


def single_table_policy(context: Context, members: dict[int, Member], *, owned: bool) -> Policy:
    """Choose a single table's policy. It is `owned` if a player's client started its host."""
    if owned or context.saved.hosted:
        return Hosted(context, members, owned=owned)
    return Headless()
