"""What this host tells other hosts of its game, and how much it believes of what they tell."""

from math import inf

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.rooms.moving.outlining import outline_of
from unoflip_host.rooms.moving.precedence import HostFacts, Meeting
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.policy import Policy
from unoflip_host.table.scheduler import Scheduler
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import shown_name
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.succession import Laptop, digest
from unoflip_protocol.messages.updates import Contender, Info

UNKNOWN_PERSON = "A newcomer"


def tag_of(member: Member) -> str:
    """A label for a member that gives no name away, and is the same on every host that knows them.

    An id alone won't do, because two hosts give the same ids to different newcomers.
    """
    return digest(f"{member.id} {member.saved.lot}")[:12]


class Meetings:
    def __init__(
        self,
        context: Context,
        members: dict[int, Member],
        policy: Policy,
        tables: Scheduler,
        standby: StandbyCopies,
    ) -> None:
        self._context = context
        self._members = members
        self._policy = policy
        self._tables = tables
        self._standby = standby

    @property
    def people(self) -> list[Member]:
        """The people who are present here, in the order in which they took their seats."""
        return [member for member in self._members.values() if member.is_present]

    @property
    def has_other_players(self) -> bool:
        """Whether anybody but the founder is present."""
        return any(not self._policy.is_founder(member) for member in self.people)

    @property
    def is_attended(self) -> bool:
        """Whether the founder is present, at a host that has not just been resumed or woken."""
        founder_is_here = any(map(self._policy.is_founder, self.people))
        return founder_is_here and self._context.state != "dormant"

    def player_on(self, laptop: Laptop) -> Member | None:
        """The member who has proved that this laptop is theirs."""
        for member, theirs in self._standby.successors.items():
            if theirs.fingerprint == laptop.fingerprint:
                return member
        return None

    def contender(self) -> Contender:
        """What this host tells rivals about itself. A private game tells no names."""
        saved = self._context.saved
        outline = outline_of(saved, self._members, self._tables, tag_of)
        outline.people = list(map(tag_of, self.people))
        names = {} if saved.config.pin else self._names()
        return Contender(saved.course, outline, self.is_attended, names)

    def meet(self, laptop: Laptop, info: Info, *, yields_to: str | None, agreed: bool) -> Meeting:
        """Set this host beside the rival that gave this `info`, for `precedence.py` to judge.

        `yields_to` is the host to which this one has announced that it will go. If a person has
        `agreed` to go to the rival, that counts as such an announcement.
        """
        course = self._context.saved.course
        other = _contender_in(info)
        shared = self._rounds_shared(laptop, info)
        ours = HostFacts(
            fingerprint=self._standby.hosts[-1],
            rounds=course.rounds,
            own_rounds=course.worth_keeping_after(shared),
            people=len(self.people),
            attended=self.is_attended,
            yields_to=laptop.fingerprint if agreed else yields_to,
        )
        theirs = HostFacts(
            fingerprint=laptop.fingerprint,
            rounds=other.course.rounds,
            own_rounds=other.course.worth_keeping_after(shared),
            people=self._people_believed(laptop, other.outline.people or []),
            attended=other.attended,
            yields_to=info.headcount.yields_to if info.headcount else None,
        )
        return Meeting(
            ours=ours,
            theirs=theirs,
            is_listed=any(each.fingerprint == laptop.fingerprint for each in self._standby.listed),
            knows_these_rules=info.contender is not None,
            is_agreed=agreed,
            others_are_here=self.has_other_players,
            others_have_come=self._context.state == "live",
        )

    def outlines(self, laptop: Laptop, info: Info, meeting: Meeting) -> tuple[Outline, Outline]:
        """This table and the rival's, with names in place of tags, for a person to compare."""
        rival = _contender_in(info)
        names = rival.names | self._names()
        own_laptop = self._standby.own
        assert own_laptop is not None
        here = self._for_people(self.contender().outline, names, meeting.ours, own_laptop)
        there = self._for_people(rival.outline, names, meeting.theirs, laptop)
        # The rival's word for who hosts it is not believed.
        rivals_founder = self.player_on(laptop)
        there.host = rivals_founder.name if rivals_founder else None
        return here, there

    def _for_people(
        self, outline: Outline, names: dict[str, str], facts: HostFacts, laptop: Laptop
    ) -> Outline:
        def name_of(tag: str) -> str:
            return shown_name(names.get(tag, UNKNOWN_PERSON))

        scores = [(name_of(tag), score) for tag, score in outline.scores]
        scoring = scoring_of(self._context.config.rules)
        return replace(
            outline,
            host=name_of(outline.host) if outline.host else None,
            address=laptop.addresses[0],
            scores=scores if scoring.are_worth_showing(score for _, score in scores) else [],
            people=[name_of(tag) for tag in outline.people or []],
            own_rounds=facts.own_rounds,
        )

    def _names(self) -> dict[str, str]:
        """The players' names, by tag."""
        members = self._members.values()
        return {tag_of(member): member.name for member in members if member.role != "spectator"}

    def _rounds_shared(self, laptop: Laptop, info: Info) -> int:
        """How many of the game's first rounds this host and the rival have in common."""
        shared = self._context.saved.course.shared_with(info.course)
        if info.contender:
            return shared
        # An older host's rounds have no ids, but it can't have any that never left this host.
        hosts = (*info.former_hosts, laptop.fingerprint)
        return min(shared, self._standby.rounds_given_to(hosts))

    def _people_believed(self, laptop: Laptop, tags: list[str]) -> int:
        """How many of the people whom a rival claims can really be there."""
        claimed = set(tags) - {tag_of(member) for member in self.people}
        if not self.has_other_players:
            return len(claimed)
        # A liar must not pull people from a live table. So only players count who went from here
        # at about the time when the rival's founder did, or later.
        if rivals_founder := self.player_on(laptop):
            longest_absence: float = rivals_founder.seconds_gone + TAKEOVER_SECONDS
        elif self._is_first_headless_host(laptop):
            longest_absence = inf  # it has no founder whose absence would date the split
        else:
            return 0
        believed = [
            member
            for member in self._members.values()
            if member.role == "player" and member.holds_seat and not member.saved.left
            if tag_of(member) in claimed and member.seconds_gone <= longest_absence
        ]
        return len(believed)

    def _is_first_headless_host(self, laptop: Laptop) -> bool:
        """Whether the game began on this laptop, with no player there."""
        return self._context.saved.began_headless and laptop.fingerprint == self._standby.hosts[0]


def _contender_in(info: Info) -> Contender:
    """What a rival says of itself. An older host tells who is connected, but no scores."""
    if info.contender:
        return info.contender
    assert info.headcount is not None
    outline = Outline(rounds_scored=info.rounds, people=info.headcount.connected[:MAX_PLAYERS])
    return Contender(info.course, outline, info.headcount.attended)
