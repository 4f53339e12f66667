"""What this host tells other hosts of its game, and how much it believes of what they tell."""

from math import inf

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.rooms.moving.outlining import outline_of
from unoflip_host.rooms.moving.precedence import Meeting, Side
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.policy import Policy
from unoflip_host.table.scheduler import Scheduler
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.text import shown_name
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.succession import Laptop, digest
from unoflip_protocol.messages.updates import Contender, Info

UNKNOWN_PERSON = "A newcomer"


def tag_of(member: Member) -> str:
    """The same on every host that knows the member. Ids are not: each gives out its own."""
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
        self._context, self._members, self._policy = context, members, policy
        self._tables, self._standby = tables, standby

    @property
    def people(self) -> list[Member]:
        """In the order in which they took their seats."""
        return [member for member in self._members.values() if member.is_present]

    @property
    def has_guest(self) -> bool:
        return not all(map(self._policy.is_founder, self.people))

    @property
    def is_attended(self) -> bool:
        founder_is_here = any(map(self._policy.is_founder, self.people))
        return founder_is_here and self._context.state != "dormant"

    def player_on(self, laptop: Laptop) -> Member | None:
        """The member who has proved that this laptop is theirs."""
        successors = self._standby.successors.items()
        return next((m for m, own in successors if own.fingerprint == laptop.fingerprint), None)

    def contender(self) -> Contender:
        """What this host tells of itself."""
        saved = self._context.saved
        outline = outline_of(saved, self._members, self._tables, tag_of)
        outline.people = list(map(tag_of, self.people))
        names = {} if saved.config.pin else self._names()
        return Contender(saved.course, outline, self.is_attended, names)

    def meet(self, laptop: Laptop, info: Info, *, yields_to: str | None, agreed: bool) -> Meeting:
        """`yields_to` is what this host has announced. A person's agreement counts as that too."""
        course, other = self._context.saved.course, _contender_in(info)
        shared = self._rounds_shared(laptop, info)
        ours = Side(
            fingerprint=self._standby.hosts[-1],
            rounds=course.rounds,
            own_rounds=course.worth_keeping_after(shared),
            people=len(self.people),
            attended=self.is_attended,
            yields_to=laptop.fingerprint if agreed else yields_to,
        )
        theirs = Side(
            fingerprint=laptop.fingerprint,
            rounds=other.course.rounds,
            own_rounds=other.course.worth_keeping_after(shared),
            people=self._believed(laptop, other.outline.people or []),
            attended=other.attended,
            yields_to=info.headcount.yields_to if info.headcount else None,
        )
        return Meeting(
            ours=ours,
            theirs=theirs,
            is_listed=any(each.fingerprint == laptop.fingerprint for each in self._standby.listed),
            knows_these_rules=info.contender is not None,
            is_agreed=agreed,
            guest_is_here=self.has_guest,
            guest_has_come=self._context.state == "live",
        )

    def outlines(self, laptop: Laptop, info: Info, meeting: Meeting) -> tuple[Outline, Outline]:
        """This table and the other, with names, for a person to compare."""
        other = _contender_in(info)
        names = other.names | self._names()

        def name(tag: str) -> str:
            return shown_name(names.get(tag, UNKNOWN_PERSON))

        def named(outline: Outline, side: Side, host: str | None, address: str) -> Outline:
            return replace(
                outline,
                host=host,
                address=address,
                scores=[(name(tag), score) for tag, score in outline.scores],
                people=list(map(name, outline.people or [])),
                own_rounds=side.own_rounds,
            )

        own, ours = self._standby.own, self.contender().outline
        assert own is not None
        player = self.player_on(laptop)
        return (
            named(ours, meeting.ours, ours.host and name(ours.host), own.addresses[0]),
            named(
                other.outline, meeting.theirs, player.name if player else None, laptop.addresses[0]
            ),
        )

    def _names(self) -> dict[str, str]:
        members = self._members.values()
        return {tag_of(member): member.name for member in members if member.role != "spectator"}

    def _rounds_shared(self, laptop: Laptop, info: Info) -> int:
        shared = self._context.saved.course.shared_with(info.course)
        if info.contender:
            return shared
        # Its rounds have no ids, but it can't have any that never left this host.
        hosts = (*info.former_hosts, laptop.fingerprint)
        return min(shared, self._standby.rounds_given_to(hosts))

    def _believed(self, laptop: Laptop, tags: list[str]) -> int:
        """How many of the people whom the other host claims can really be there."""
        claimed = set(tags).difference(map(tag_of, self.people))
        if not self.has_guest:
            return len(claimed)
        # Against a live table, latecomers and those who went before the split count for nothing.
        if player := self.player_on(laptop):
            longest: float = player.seconds_gone + TAKEOVER_SECONDS
        elif self._is_headless_founder(laptop):
            longest = inf
        else:
            return 0
        return sum(
            tag_of(member) in claimed and member.seconds_gone <= longest and not member.saved.left
            for member in self._members.values()
            if member.role == "player" and member.holds_seat
        )

    def _is_headless_founder(self, laptop: Laptop) -> bool:
        """Whether the game began there with no player, so that no absence dates the split."""
        return self._context.saved.began_headless and laptop.fingerprint == self._standby.hosts[0]


def _contender_in(info: Info) -> Contender:
    """A host from before rounds had ids tells no scores, but does tell who is connected."""
    if info.contender:
        return info.contender
    assert info.headcount is not None
    outline = Outline(rounds_scored=info.rounds, people=info.headcount.connected[:MAX_PLAYERS])
    return Contender(info.course, outline, info.headcount.attended)
