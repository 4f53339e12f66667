"""The rounds that a table has scored, in a form that two tables of one game can compare.

Rounds are numbered from 1 through all of a game's matches. Each time that a host starts, it makes
up a random name for the rounds that it will score, and that name with a round's number is the
round's id. So a course stays small, however long its table runs.
"""

from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from unoflip_protocol.limits import MAX_STRETCHES

RoundCount = Annotated[int, Meta(ge=0, lt=2**53)]


class Stretch(Struct, frozen=True):
    """The rounds that one host scored between starting and stopping."""

    name: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,32}\Z")]
    first: RoundCount
    last: RoundCount


Stretches = Annotated[tuple[Stretch, ...], Meta(max_length=MAX_STRETCHES)]


class Course(Struct, frozen=True):
    """The rounds that a table has scored.

    A round that is in no stretch has no id, and is compared by its number alone.
    """

    rounds: RoundCount = 0
    stretches: Stretches = ()  # the latest ones, oldest first
    # How many of the last rounds in a row only stand-ins and built-in bots played.
    unattended: RoundCount = 0

    def with_round(self, stretch_name: str, *, attended: bool) -> Self:
        """This course, after one more round."""
        number = self.rounds + 1
        stretches = list(self.stretches)
        if stretches and stretches[-1].name == stretch_name:
            stretches[-1] = replace(stretches[-1], last=number)
        else:
            stretches.append(Stretch(stretch_name, number, number))
        return replace(
            self,
            rounds=number,
            stretches=tuple(stretches[-MAX_STRETCHES:]),
            unattended=0 if attended else self.unattended + 1,
        )

    def shared_with(self, other: "Course") -> int:
        """How many rounds the two courses have in common before they part."""
        shared = min(self.rounds, other.rounds)
        for ours in self.stretches:
            for theirs in other.stretches:
                first_of_both = max(ours.first, theirs.first)
                overlap = first_of_both <= min(ours.last, theirs.last)
                if overlap and ours.name != theirs.name:
                    shared = min(shared, first_of_both - 1)
        return shared

    def worth_keeping_after(self, shared: int) -> int:
        """How many rounds follow the first `shared`, up to the last one that a person played."""
        return max(0, self.rounds - self.unattended - shared)

    def missing_from(self, other: "Course") -> int:
        """How many rounds worth keeping would be lost by going on from the other course."""
        return self.worth_keeping_after(self.shared_with(other))

    def includes(self, other: "Course") -> bool:
        """Whether this course has every round of the other."""
        return self.shared_with(other) == other.rounds

    def agrees_with(self, other: "Course") -> bool:
        """Whether one of the two courses is the beginning of the other."""
        return self.includes(other) or other.includes(self)
