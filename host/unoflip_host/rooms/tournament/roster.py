"""The sign-up list. It is tied to the entrants by their names alone."""

from collections.abc import Iterable
from math import inf

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.outbox import Delete
from unoflip_host.model.schema import Signup
from unoflip_net.text import name_key, unique_name


class Roster:
    def __init__(self, context: Context, members: dict[int, Member], signups: list[Signup]) -> None:
        self._context, self._members = context, members
        self._signups = {name_key(signup.name): signup for signup in signups}

    def find(self, name: str) -> Signup | None:
        return self._signups.get(name_key(name))

    def seed(self, name: str) -> float:
        signup = self.find(name)
        return signup.seed if signup and signup.seed else inf

    @property
    def missing(self) -> list[Signup]:
        here = {name_key(member.name) for member in self._members.values() if self._signups}
        missing = [signup for key, signup in self._signups.items() if key not in here]
        return sorted(missing, key=lambda signup: signup.id)

    @property
    def expected(self) -> list[str]:
        return [signup.name for signup in self.missing]

    def free_name(self, name: str) -> str:
        """Numbered, if need be, so that it is nobody's who is here or signed up."""
        return unique_name(name, [*self._signups, *(m.name for m in self._members.values())])

    def put(self, signup: Signup) -> None:
        """In the place of any with its id."""
        self._signups = {
            key: other for key, other in self._signups.items() if other.id != signup.id
        }
        self._signups[name_key(signup.name)] = signup
        self._context.save(signup)

    def strike(self, signup: Signup) -> None:
        del self._signups[name_key(signup.name)]
        self._context.outbox.write(Delete(Signup, signup.id))
        self._context.save()

    def replace(self, signups: Iterable[Signup]) -> None:
        self._context.outbox.write(*(Delete(Signup, old.id) for old in self._signups.values()))
        self._signups = {name_key(signup.name): signup for signup in signups}
        self._context.save(*self._signups.values())
