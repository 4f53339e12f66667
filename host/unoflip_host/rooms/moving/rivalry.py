"""Two hosts of one game: which of them steps down."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from unoflip_host.model.members import Member
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.room import Room
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.succession import digest, successors_of
from unoflip_protocol.updates import Headcount, Info, Proposal

Verdict = Literal["yield", "ask", "stay", "ignore"]

CONFIRM_SECONDS = 1  # a verdict must hold this long, or both hosts could step down at once
DEADLOCK_SECONDS = 10  # each host leads by its own count, so a person must decide
FORGET_SECONDS = 10


@dataclass
class _Rival:
    id: int
    verdict: Verdict
    since: float
    seen_at: float = 0
    in_doubt: bool = False
    agreed: bool | None = None  # the answer of whoever runs this table


def _tag(member: Member) -> str:
    """The same on every host that knows the member. Ids are not: each gives out its own."""
    return digest(f"{member.id} {member.saved.lot}")[:12]


class Rivalry:
    def __init__(self, room: Room, standby: StandbyCopies, ids: Iterator[int]) -> None:
        self._room, self._standby, self._ids = room, standby, ids
        self._rivals: dict[str, _Rival] = {}

    @property
    def headcount(self) -> Headcount:
        here = self._here
        attended = not self._room.context.dormant and any(map(self._room.policy.is_founder, here))
        agreed = next((key for key, rival in self._rivals.items() if rival.agreed), None)
        return Headcount(list(map(_tag, here)), attended, agreed)

    @property
    def proposals(self) -> list[Proposal]:
        owner = self._room.policy.owner
        asked = {
            r.id: self.player_on(key)
            for key, r in self._rivals.items()
            if r.in_doubt and r.agreed is None
        }
        return [
            Proposal(number, "merge", owner.id, host.id if host else None)
            for number, host in asked.items()
            if owner
        ]

    def player_on(self, fingerprint: str) -> Member | None:
        successors = self._standby.successors.items()
        return next((m for m, laptop in successors if laptop.fingerprint == fingerprint), None)

    def answer(self, proposal: int, *, yes: bool) -> None:
        for rival in self._rivals.values():
            if rival.id == proposal:
                rival.agreed = yes

    def must_yield(self, fingerprint: str, info: Info) -> bool:
        """For each sighting of another host."""
        now, verdict = self._room.clock.real, self._verdict(fingerprint, info)
        if verdict == "ignore" and fingerprint not in self._rivals:
            return False
        if fingerprint not in self._rivals:
            self._rivals[fingerprint] = _Rival(next(self._ids), verdict, now)
        rival = self._rivals[fingerprint]
        if verdict != rival.verdict:
            rival.verdict, rival.since = verdict, now
        rival.seen_at, held = now, now - rival.since
        in_doubt = (verdict == "ask" and held >= CONFIRM_SECONDS) or (
            verdict == "stay" and held >= DEADLOCK_SECONDS
        )
        self._room.context.changed |= in_doubt != rival.in_doubt
        rival.in_doubt = in_doubt
        return verdict == "yield" and held >= CONFIRM_SECONDS

    def advance(self) -> None:
        self._room.context.dormant &= not self._has_company

    def every_second(self) -> None:
        for key, rival in list(self._rivals.items()):
            if self._room.clock.real - rival.seen_at > FORGET_SECONDS:
                del self._rivals[key]
                self._room.context.changed = True

    @property
    def _here(self) -> list[Member]:
        return [m for m in self._room.members.values() if m.peer and m.holds_seat]

    @property
    def _has_company(self) -> bool:
        return not all(map(self._room.policy.is_founder, self._here))

    def _verdict(self, fingerprint: str, info: Info) -> Verdict:
        own, ours, theirs = self._standby.hosts[-1], self.headcount, info.headcount
        if theirs is None:
            return "ignore"
        if ours.yields_to == fingerprint:
            return "ignore" if theirs.yields_to == own and own > fingerprint else "yield"
        if theirs.yields_to or ours.yields_to:
            return "ignore"
        if all(laptop.fingerprint != fingerprint for laptop in self._standby.listed):
            # Its player may have come while this host was away. Only a lone person may believe it.
            descends = successors_of(self._standby.hosts, info.former_hosts)
            return "ask" if descends and not self._has_company else "ignore"
        here, there = len(ours.connected), self._believed(fingerprint, theirs)
        if here == there and ours.attended and theirs.attended:
            return "ask"
        rank = (here, ours.attended, self._room.saved.rounds_scored, own)
        return "yield" if rank < (there, theirs.attended, info.rounds, fingerprint) else "stay"

    def _believed(self, fingerprint: str, theirs: Headcount) -> int:
        """How many of the players whom the other host claims can really be there."""
        members = self._room.members.values()
        gone = [m for m in members if m.holds_seat and not m.peer and _tag(m) in theirs.connected]
        if not self._has_company:
            return len(gone)
        # Against a live table, those who had gone home before the split count for nothing.
        host = self.player_on(fingerprint)
        longest = host.seconds_gone + TAKEOVER_SECONDS if host else float("inf")
        return sum(m.seconds_gone <= longest and not m.saved.left for m in gone)
