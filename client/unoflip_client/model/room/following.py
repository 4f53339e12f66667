"""The copies of a game that a laptop holds, and which host it follows when its own is lost."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from unoflip_client.model.news import LaterCopy
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Info, Standby

MAX_LATER_COPIES = 8
MAX_GIVEN_UP = 4


class Copies:
    """The standby copies of one game on this laptop.

    A copy is replaced only by one that has all its rounds. Any other is kept, as a later copy.
    """

    def __init__(
        self,
        newest: Standby | None = None,
        later: Iterable[Standby] = (),
        given_up: Iterable[Course] = (),
    ) -> None:
        self.newest = newest  # from the host that was reached last
        self.later = list(later)
        self.given_up = list(given_up)  # courses that this player or an owner gave up

    @property
    def best(self) -> Standby | None:
        """The copy to take over from when the host is lost."""
        if self.newest and self.later and not _missing(self.newest, self.later[-1]):
            return self.later[-1]
        return self.newest

    @property
    def laptops(self) -> list[Laptop]:
        """The laptops that the copies list. This game is believed to turn up only on those."""
        copies = [self.newest, *self.later] if self.newest else self.later
        return list(dict.fromkeys(laptop for copy in copies for laptop in copy.laptops))

    @property
    def on_offer(self) -> LaterCopy | None:
        """The later copy that the player is offered, compared with the host's table."""
        return _compared(self.later[-1], self.newest) if self.later and self.newest else None

    def has_rounds_beyond(self, host: Info) -> bool:
        return bool(self._lacked_by(host.course))

    def receive(self, standby: Standby) -> LaterCopy | None:
        """Keep a host's copy. Returns what this laptop knows of rounds that the host lacks."""
        course = _course_of(standby)
        ahead = _without_needless(self._lacked_by(course))
        # A spectator's or a bot's copy holds no game, so it can only be told of, once.
        self.newest = standby
        self.later = [copy for copy in ahead if copy.game][-MAX_LATER_COPIES:]
        self.given_up = [each for each in self.given_up if not course.includes(each)]
        if self.later:
            return self.on_offer
        return _compared(ahead[-1], standby) if ahead else None

    def give_up_later(self) -> None:
        """Give up the later copy that is on offer."""
        if self.later:
            self._give_up(self.later.pop())

    def give_up_newest(self) -> None:
        """Give up the newest copy's rounds, as the player or that table's owner has agreed to."""
        if self.newest:
            self._give_up(self.newest)

    def return_to_later(self) -> None:
        """Give up the host's course for that of the copy on offer."""
        if self.later:
            self.give_up_newest()
            self.newest = self.later.pop()

    def _give_up(self, copy: Standby) -> None:
        self.given_up = [*self.given_up, _course_of(copy)][-MAX_GIVEN_UP:]

    def _lacked_by(self, course: Course) -> list[Standby]:
        """The copies that are still wanted, and have rounds which that course lacks."""
        copies = [*self.later, self.newest] if self.newest else self.later
        wanted = [copy for copy in copies if _course_of(copy) not in self.given_up]
        return [copy for copy in wanted if _course_of(copy).missing_from(course)]


class Following:
    """Chooses which host to go to, from the loss of one host until the next is reached."""

    def __init__(self, lost_host: str | None, copies: Copies, *, was_connected: bool) -> None:
        self.seconds_lost: float = 0
        self._lost_host = lost_host
        self._copies = copies
        self._was_connected = was_connected

    @property
    def laptops(self) -> list[Laptop]:
        return self._copies.laptops

    def wants(self, fingerprint: str) -> bool:
        """Whether the host with this certificate is worth a call."""
        if fingerprint == self._lost_host:
            return True
        # A client that has only just started has no live table to be drawn away from.
        has_waited = self.seconds_lost >= TAKEOVER_SECONDS or not self._was_connected
        return has_waited and any(each.fingerprint == fingerprint for each in self.laptops)

    def choose(self, answers: Mapping[str, Info]) -> str | None:
        """Choose among the hosts that answer: the lost one, or else the least behind."""
        if self._lost_host in answers:
            return self._lost_host
        wanted = [fingerprint for fingerprint in answers if self.wants(fingerprint)]
        return min(wanted, key=lambda each: self._rounds_lacking(answers[each]), default=None)

    def _rounds_lacking(self, host: Info) -> int:
        best = self._copies.best
        return _course_of(best).missing_from(host.course) if best else 0


def _without_needless(copies: list[Standby]) -> list[Standby]:
    """Leave out each copy whose rounds are all in another."""
    kept: list[Standby] = []
    for copy in copies:
        if all(_missing(copy, other) for other in kept):
            kept = [other for other in kept if _missing(other, copy)]
            kept.append(copy)
    return kept


def _course_of(copy: Standby) -> Course:
    """A copy's course. An older host tells only how many rounds there are."""
    return copy.course or Course(copy.rounds)


def _missing(copy: Standby, other: Standby) -> int:
    """How many of a copy's rounds the other copy lacks."""
    return _course_of(copy).missing_from(_course_of(other))


def _compared(kept: Standby, current: Standby) -> LaterCopy:
    return LaterCopy(
        _outline(kept, current),
        _outline(current, kept),
        can_take_over=bool(kept.game),
        replaces_host=current.is_here,
    )


def _outline(copy: Standby, other: Standby) -> Outline:
    outline = copy.outline or Outline(
        address=copy.laptops[0].addresses[0], rounds_scored=copy.rounds
    )
    return replace(outline, own_rounds=_missing(copy, other))
