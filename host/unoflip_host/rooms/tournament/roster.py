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
        self._context, self._members = context, members
        self._by_id = {signup.id: signup for signup in signups}
        self._index()

    def find(self, name: str) -> Signup | None:
        return self._by_name.get(name_key(name))

    def seed(self, name: str) -> float:
        signup = self.find(name)
        return signup.seed if signup and signup.seed else inf

    @property
    def missing(self) -> list[Signup]:
        here = {name_key(member.name) for member in self._members.values() if self._by_name}
        return [signup for key, signup in self._by_name.items() if key not in here]

    @property
    def expected(self) -> list[str]:
        return [signup.name for signup in self.missing]

    def free_name(self, name: str) -> str:
        """Numbered, if need be, so that it is nobody's who is here or signed up."""
        return unique_name(name, [*self._by_name, *(m.name for m in self._members.values())])

    def put(self, *signups: Signup) -> None:
        self._by_id |= {signup.id: signup for signup in signups}
        self._index()
        self._context.save(*signups)

    def load(self, sheet: Iterable[Signup]) -> None:
        """If it was loaded before, what the organiser has renamed or struck since stays so."""
        known = {name_key(old.listed_as): old for old in self._by_id.values()} | self._by_name
        loaded = {old.id: replace(old, struck=True, listed_as="") for old in self._by_id.values()}
        ids = count(max(self._by_id, default=0) + 1)
        for row in sheet:
            signup = known.get(name_key(row.name)) or replace(row, id=next(ids))
            loaded[signup.id] = replace(signup, seed=row.seed, listed_as=row.name)
        self.put(*loaded.values())

    def _index(self) -> None:
        self._by_name = {name_key(s.name): s for s in self._by_id.values() if not s.struck}
