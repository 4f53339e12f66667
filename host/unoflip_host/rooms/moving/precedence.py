"""Which of two hosts of one game goes to the other. Rounds count first, and people second.

Each rule gives this host's verdict, or None to leave it to the next rule. `RULES` has their order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Verdict = Literal[
    "stay",
    "go",
    "ask",  # stay for now, and put the choice to a person at once
    "wait",  # announce that this host will go, but don't go yet
]


@dataclass(frozen=True, kw_only=True)
class HostFacts:
    """What the rules weigh of one of the two hosts."""

    fingerprint: str
    rounds: int  # all that it has scored
    own_rounds: int  # those that are worth keeping, and that the other host lacks
    people: int  # who are present there
    attended: bool  # its founder is there, and it has not just been resumed or woken
    yields_to: str | None = None  # the fingerprint of the host to which it has decided to go

    def is_ahead_of(self, other: "HostFacts") -> bool:
        return self.own_rounds > 0 and other.own_rounds == 0


@dataclass(frozen=True, kw_only=True)
class Meeting:
    """All that this host knows when another host of its game answers."""

    ours: HostFacts
    theirs: HostFacts
    is_listed: bool = True  # the other laptop is one on which this game may turn up
    knows_these_rules: bool = True  # False for a host from before rounds had ids
    is_agreed: bool = False  # whoever runs this table has said to go
    others_are_here: bool = True  # a player other than the founder is present
    others_have_come: bool = True  # such a player has been present since this host started or woke


def both_would_go(meeting: Meeting) -> Verdict | None:
    """Each host means to go to the other. Both must pick the same one to stay, or none would."""
    ours = meeting.ours
    theirs = meeting.theirs
    if ours.yields_to != theirs.fingerprint or theirs.yields_to != ours.fingerprint:
        return None
    if ours.is_ahead_of(theirs) or (ours.own_rounds and not meeting.is_agreed):
        return "stay"
    if theirs.is_ahead_of(ours) and meeting.knows_these_rules:
        return "go"
    return _stay_if(ours.fingerprint > theirs.fingerprint)


def both_would_go_in_a_chain(meeting: Meeting) -> Verdict | None:
    """This host means to go to the other, which means to go to a third.

    The lower fingerprint keeps its plan. If all the hosts in a ring drew back, none would ever go.
    """
    ours = meeting.ours
    theirs = meeting.theirs
    is_chain = ours.yields_to == theirs.fingerprint and theirs.yields_to is not None
    return "wait" if is_chain and ours.fingerprint < theirs.fingerprint else None


def the_other_is_going(meeting: Meeting) -> Verdict | None:
    return "stay" if meeting.theirs.yields_to else None


def a_person_agreed(meeting: Meeting) -> Verdict | None:
    return "go" if meeting.is_agreed else None


def the_other_is_unlisted(meeting: Meeting) -> Verdict | None:
    """The other laptop is not known to have the game.

    Its player may have joined elsewhere while this host was away. But it may be anybody's, so only
    a founder who is alone here is asked whether to believe it.
    """
    if meeting.is_listed:
        return None
    return "stay" if meeting.others_are_here else "ask"


def rounds_would_be_lost(meeting: Meeting) -> Verdict | None:
    return "stay" if meeting.ours.own_rounds else None


def behind_and_unvisited(meeting: Meeting) -> Verdict | None:
    """The other has rounds that this host lacks, and no other player has come here."""
    return "go" if meeting.theirs.own_rounds and not meeting.others_have_come else None


def fewer_people(meeting: Meeting) -> Verdict | None:
    return "go" if meeting.ours.people < meeting.theirs.people else None


def no_tie_to_break(meeting: Meeting) -> Verdict | None:
    """This host has more people, or the tables differ in rounds that people played.

    The rules after this one are for tables that are level in both.
    """
    more_people = meeting.ours.people > meeting.theirs.people
    return "stay" if more_people or meeting.theirs.own_rounds else None


def both_are_attended(meeting: Meeting) -> Verdict | None:
    return "ask" if meeting.ours.attended and meeting.theirs.attended else None


def one_is_far_behind(meeting: Meeting) -> Verdict | None:
    """One host lacks two or more rounds, all played by stand-ins and built-in bots alone."""
    lead = meeting.ours.rounds - meeting.theirs.rounds
    return _stay_if(lead > 0) if abs(lead) > 1 else None


def only_one_is_attended(meeting: Meeting) -> Verdict | None:
    ours = meeting.ours
    theirs = meeting.theirs
    return _stay_if(ours.attended) if ours.attended != theirs.attended else None


def one_is_a_round_behind(meeting: Meeting) -> Verdict | None:
    lead = meeting.ours.rounds - meeting.theirs.rounds
    return _stay_if(lead > 0) if lead else None


def order_of_fingerprints(meeting: Meeting) -> Verdict:
    return _stay_if(meeting.ours.fingerprint > meeting.theirs.fingerprint)


RULES: tuple[Callable[[Meeting], Verdict | None], ...] = (
    both_would_go,
    both_would_go_in_a_chain,
    the_other_is_going,
    a_person_agreed,
    the_other_is_unlisted,
    rounds_would_be_lost,
    behind_and_unvisited,
    fewer_people,
    no_tie_to_break,
    both_are_attended,
    one_is_far_behind,
    only_one_is_attended,
    one_is_a_round_behind,
    order_of_fingerprints,
)


class Decision(NamedTuple):
    verdict: Verdict
    rule: str


def decide(meeting: Meeting) -> Decision:
    """What this host does, by the first rule that applies."""
    for rule in RULES:
        if verdict := rule(meeting):
            return Decision(verdict, rule.__name__)
    raise AssertionError("the last rule always applies")


def _stay_if(this_host_wins: bool) -> Verdict:
    return "stay" if this_host_wins else "go"
