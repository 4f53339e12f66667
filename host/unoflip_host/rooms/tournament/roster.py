"""The sign-up list. It is tied to the entrants by their names alone."""

from collections.abc import Iterable
from itertools import count
from math import inf

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.schema import Signup
from unoflip_net.text import name_key, unique_name


class Roster:
    def __init__(self, context: Context, members: dict[int, Member], signups: list[Signup]) -> None:
        self._context = context
        self._members = members
        self._by_id = {signup.id: signup for signup in signups}
        self._index()

    def find(self, name: str) -> Signup | None:
        return self._by_name.get(name_key(name))

    def find_missing(self, name: str) -> Signup | None:
        """The sign-up with this name, if they have not checked in."""
        signup = self.find(name)
        return signup if signup in self.missing else None

    def seed(self, name: str) -> float:
        """The seed of the sign-up with this name. Anybody unseeded sorts last."""
        signup = self.find(name)
        return signup.seed if signup and signup.seed else inf

    @property
    def missing(self) -> list[Signup]:
        """The sign-ups who have not checked in."""
        if not self._by_name:
            return []  # every update asks, so a large room with no list is spared the rest
        here = {name_key(member.name) for member in self._members.values()}
        return [signup for key, signup in self._by_name.items() if key not in here]

    @property
    def expected(self) -> list[str]:
        """The names of the sign-ups who have not checked in."""
        return [signup.name for signup in self.missing]

    @property
    def struck(self) -> list[Signup]:
        """The sign-ups that the organiser took off the list, unless their name is in use again."""
        taken = {*self._by_name, *(name_key(member.name) for member in self._members.values())}
        struck = [each for each in self._by_id.values() if each.struck]
        # The others were struck by a newer sheet that lacks them.
        by_organiser = [each for each in struck if each.listed_as or each.added]
        return [each for each in by_organiser if name_key(each.name) not in taken]

    def add(self, name: str) -> Signup:
        signup = Signup(id=max(self._by_id, default=0) + 1, name=name, added=True)
        self.put(signup)
        return signup

    def free_name(self, name: str) -> str:
        """The name, numbered if a member or a sign-up has it already."""
        return unique_name(name, [*self._by_name, *(m.name for m in self._members.values())])

    def put(self, *signups: Signup) -> None:
        """Add or replace these sign-ups, and save them."""
        self._by_id |= {signup.id: signup for signup in signups}
        self._index()
        self._context.save(*signups)

    def load(self, sheet: Iterable[Signup]) -> None:
        """Make the list match a sheet. What the organiser has changed stays so."""
        before = list(self._by_id.values())
        known = {name_key(signup.listed_as): signup for signup in before} | self._by_name
        # Everybody is struck off, unless they turn out to be on the sheet.
        loaded = {
            signup.id: signup if signup.added else replace(signup, struck=True, listed_as="")
            for signup in before
        }
        new_ids = count(max(self._by_id, default=0) + 1)
        for row in sheet:
            signup = known.get(name_key(row.name))
            if signup is None:
                signup = replace(row, id=next(new_ids))
            loaded[signup.id] = replace(signup, seed=row.seed, listed_as=row.name)
        self.put(*loaded.values())

    def _index(self) -> None:
        listed = [signup for signup in self._by_id.values() if not signup.struck]
        self._by_name = {name_key(signup.name): signup for signup in listed}
