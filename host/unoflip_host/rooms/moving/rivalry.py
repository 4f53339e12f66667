"""Two hosts of one game: which of them steps down."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from unoflip_host.model.members import Member
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.room import Room
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.succession import digest, successors_of
from unoflip_protocol.updates import Headcount, Info, Proposal

Verdict = Literal["yield", "ask", "deadlock", "stay"]

CONFIRM_SECONDS = 1  # a verdict must hold this long, or both hosts could step down at once
DEADLOCK_SECONDS = 10  # each host leads by its own count, so a person must decide
FORGET_SECONDS = 10
ASK_AGAIN_SECONDS = 120

log = logging.getLogger(__name__)


@dataclass
class _Rival:
    id: int
    verdict: Verdict
    since: float
    seen_at: float = 0
    in_doubt: bool = False
    agreed: bool | None = None  # the answer of whoever runs this table
    answered_at: float = 0


def _tag(member: Member) -> str:
    """The same on every host that knows the member. Ids are not: each gives out its own."""
    return digest(f"{member.id} {member.saved.lot}")[:12]


class Rivalry:
    def __init__(self, room: Room, standby: StandbyCopies, ids: Iterator[int]) -> None:
        self._room, self._standby, self._ids = room, standby, ids
        self._rivals: dict[str, _Rival] = {}

    @property
    def headcount(self) -> Headcount:
        here, dormant = self._here, self._room.context.dormant
        attended = not dormant and any(map(self._room.policy.is_founder, here))
        agreed = next((key for key, rival in self._rivals.items() if rival.agreed), None)
        return Headcount(list(map(_tag, here)), attended, dormant, agreed)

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
                rival.agreed, rival.answered_at = yes, self._room.clock.real

    def must_yield(self, fingerprint: str, info: Info) -> bool:
        """For each sighting of another host."""
        now, verdict = self._room.clock.real, self._verdict(fingerprint, info)
        if verdict == "stay" and fingerprint not in self._rivals:
            return False
        if fingerprint not in self._rivals:
            self._rivals[fingerprint] = _Rival(next(self._ids), verdict, now)
        rival = self._rivals[fingerprint]
        if verdict != rival.verdict:
            rival.verdict, rival.since = verdict, now
        rival.seen_at, held = now, now - rival.since
        in_doubt = (verdict == "ask" and held >= CONFIRM_SECONDS) or (
            verdict == "deadlock" and held >= DEADLOCK_SECONDS
        )
        if in_doubt and not rival.in_doubt:
            log.warning("Another laptop hosts this game too: to end that, stop one of the two")
        self._room.context.changed |= in_doubt != rival.in_doubt
        rival.in_doubt = in_doubt
        return verdict == "yield" and held >= CONFIRM_SECONDS

    def advance(self) -> None:
        self._room.context.dormant &= not self._has_company

    def every_second(self) -> None:
        now = self._room.clock.real
        for key, rival in list(self._rivals.items()):
            declined = rival.agreed is False and now - rival.answered_at > ASK_AGAIN_SECONDS
            if declined or now - rival.seen_at > FORGET_SECONDS:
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
            return "stay"
        if ours.yields_to == fingerprint:
            return "stay" if theirs.yields_to == own and own > fingerprint else "yield"
        if theirs.yields_to or ours.yields_to:
            return "stay"
        if all(laptop.fingerprint != fingerprint for laptop in self._standby.listed):
            # Its player may have come while this host was away. Only a lone person may believe it.
            descends = successors_of(self._standby.hosts, info.former_hosts)
            return "ask" if descends and not self._has_company else "stay"
        lead = self._room.saved.rounds_scored - info.rounds
        far_ahead, far_behind = lead > 1, lead < -1
        if (ours.dormant and far_behind) or (theirs.dormant and far_ahead):
            return "yield" if far_behind else "stay"
        here, there = len(ours.connected), self._believed(fingerprint, theirs)
        if here == there and ours.attended and theirs.attended:
            return "ask"
        if (here, far_ahead, ours.attended, lead, own) < (
            there,
            far_behind,
            theirs.attended,
            0,
            fingerprint,
        ):
            return "yield"
        # The other host sees its players, whether they are believed here or not.
        will_yield = not theirs.connected or (theirs.attended and len(theirs.connected) < here)
        return "stay" if will_yield else "deadlock"

    def _believed(self, fingerprint: str, theirs: Headcount) -> int:
        """How many of the players whom the other host claims can really be there."""
        room, claimed = self._room, set(theirs.connected).difference(map(_tag, self._here))
        if not self._has_company:
            return len(claimed)
        # Against a live table, latecomers and those who went before the split count for nothing.
        host = self.player_on(fingerprint)
        longest = host.seconds_gone + TAKEOVER_SECONDS if host else float("inf")
        return sum(
            _tag(member) in claimed and member.seconds_gone <= longest and not member.saved.left
            for member in room.membership.with_role("player")
        )
