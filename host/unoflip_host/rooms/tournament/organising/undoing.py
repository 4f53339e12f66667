"""Taking back one of the organiser's corrections, and saying what holds again."""

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.schema import Earlier, Result, Signup
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.tournament.organising.corrections import Done, table_words
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import in_sentence, unique_name
from unoflip_protocol.messages.standings import in_a_line


class Undoing:
    def __init__(
        self,
        context: Context,
        members: dict[int, Member],
        membership: Membership,
        scorebook: Scorebook,
        roster: Roster,
    ) -> None:
        self._context = context
        self._members = members
        self._membership = membership
        self._scorebook = scorebook
        self._roster = roster

    def is_possible(self, earlier: Earlier) -> bool:
        """Whether what was changed is still there. A stage may have been called off since."""
        if earlier.result:
            return any(result.id == earlier.result.id for result in self._scorebook.results)
        return earlier.signup is not None or earlier.member in self._members

    def revert(self, earlier: Earlier) -> Done:
        if earlier.result:
            return self._revert_result(earlier.result)
        if earlier.signup:
            self._roster.put(earlier.signup)
        if earlier.member is not None and earlier.member in self._members:
            return self._revert_member(self._members[earlier.member], earlier)
        assert earlier.signup is not None
        return _news_of_signup(earlier.signup)

    def _revert_result(self, result: Result) -> Done:
        placings = [replace(each, name=self._members[each.member].name) for each in result.placings]
        self._scorebook.replace(replace(result, placings=placings))
        line = in_a_line(placings, scoring_of(self._context.config.rules))
        return Done(f"{table_words(result)} is as it was before: {line}.")

    def _revert_member(self, member: Member, earlier: Earlier) -> Done:
        called = member.called
        if earlier.name is not None:
            others = [other.name for other in self._members.values() if other is not member]
            self._scorebook.rename(member, unique_name(earlier.name, others))
            text = f"{called} is called {member.called} again."
            own = f"You are called {member.called} again."
        elif earlier.penalty is not None:
            member.set_penalty(earlier.penalty)
            text, own = (
                f"{called}'s last penalty is taken back.",
                "Your last penalty is taken back.",
            )
        elif earlier.let_through is not None:
            member.let_through(earlier.let_through)
            text, own = f"{called} is no longer let through.", "You are no longer let through."
        else:
            member.let_through(0)
            if earlier.dropped:
                self._membership.kick(member)
            else:
                member.knock_out()
            text, own = f"{called} is out again.", "You are out again."
        return Done(text, personal={member: own})


def _news_of_signup(signup: Signup) -> Done:
    if signup.struck:
        return Done(f"{in_sentence(signup.name)} is off the sign-up list again.")
    return Done(f"The sign-up list has {in_sentence(signup.name)} again.")
