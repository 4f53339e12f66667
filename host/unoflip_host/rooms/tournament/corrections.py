"""The organiser's ways to put a tournament right, and to undo them."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Earlier, Result, Signup
from unoflip_host.rooms.admission import Admission
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.names import AMONG_ENTRANTS, IN_A_RESULT, named
from unoflip_host.rooms.seating import Seating
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_host.rooms.tournament.stages import Stages
from unoflip_host.table.notices import NOT_PERSONAL, Personal
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.scoresheet import placed
from unoflip_net.engine.scoring import Scoring, scoring_of
from unoflip_net.text import counted, in_sentence, name_key, unique_name
from unoflip_protocol.messages.standings import in_a_line
from unoflip_protocol.messages.updates import Standing

Entry = int | str  # what a correction says of one player: a score, or one of ATTENDANCE
ATTENDANCE = ("absent", "present")


class Done(NamedTuple):
    """A change that has been made."""

    text: str  # for the log, the members and the organiser
    earlier: Earlier | None = None  # what `revert` needs, if the change can be undone
    code: str | None = None  # with which a readmitted entrant joins again
    personal: Personal = NOT_PERSONAL


class Corrections:
    """Changes to entrants and results. A method that raises Refusal has changed nothing."""

    def __init__(
        self,
        *,
        context: Context,
        members: dict[int, Member],
        membership: Membership,
        admission: Admission,
        seating: Seating,
        tables: Scheduler,
        stages: Stages,
        scorebook: Scorebook,
        roster: Roster,
    ) -> None:
        self._context = context
        self._members = members
        self._membership = membership
        self._admission = admission
        self._seating = seating
        self._tables = tables
        self._stages = stages
        self._scorebook = scorebook
        self._roster = roster

    def rename(self, old: str, new: str) -> Done:
        """Rename a member, or somebody on the sign-up list who has yet to check in."""
        who = self._member_or_signup(old)
        self._check_new_name(who, new)
        text = f"{in_sentence(who.name)} is now called {in_sentence(new)}."
        earlier = Earlier()
        signup = self._roster.find(who.name)
        # If the new name has a sign-up of its own, the entrant had picked the wrong one from the
        # list. Then both sign-ups stay as they are.
        if signup and self._roster.find(new) in (None, signup):
            earlier.signup = signup
            self._roster.put(replace(signup, name=new))
        if isinstance(who, Member):
            earlier.member = who.id
            earlier.name = who.name
            self._rename_member(who, new)
            return Done(text, earlier, personal={who: f"You are now called {in_sentence(new)}."})
        return Done(text, earlier)

    def correct(self, stage: int, number: int, entries: list[tuple[str, Entry]]) -> Done:
        """Change scores or attendance at a finished table. Number 0 is the stage's bye."""
        result = self._finished_result(stage, number)
        member_ids = {placing.name: placing.member for placing in result.placings}
        given = {named(name, member_ids, IN_A_RESULT): entry for name, entry in entries}
        if len(given) < len(entries):
            raise Refusal("bad_text", "Somebody is named twice: give each player once.")
        scoring = scoring_of(self._context.config.rules)
        placings = _placed_anew(result, given, scoring)
        was = in_a_line(result.placings, scoring)
        if placings == result.placings:
            raise Refusal("no_change", f"That is the result already: {was}.")
        self._scorebook.replace(replace(result, placings=placings))
        now = in_a_line(placings, scoring)
        if number:
            text = f"Stage {stage}, table {number} is corrected: {now} (it was {was})."
        else:
            text = f"Stage {stage}, the bye is corrected: {now} (it was {was})."
        return Done(text, Earlier(result=result))

    def penalise(self, name: str, points: int) -> Done:
        """Take points off an entrant's total, on top of any earlier penalty."""
        member = self._entrant(name)
        earlier = Earlier(member=member.id, penalty=member.saved.penalty)
        member.set_penalty(member.saved.penalty + points)
        amount = counted(points, "point")
        personal = {member: f"You get a penalty of {amount}."}
        return Done(f"{member.called} gets a penalty of {amount}.", earlier, personal=personal)

    def drop(self, name: str) -> Done:
        """Take out a member, or strike a name off the sign-up list. `revert` can't undo it."""
        who = self._member_or_signup(name)
        if isinstance(who, Member):
            self._membership.kick(who)
            return Done(f"{who.called} is out.")
        self._roster.put(replace(who, struck=True))
        return Done(f"{in_sentence(who.name)} is off the sign-up list.")

    def readmit(self, name: str) -> Done:
        """Take back an entrant who was dropped or knocked out."""
        member = self._entrant(name)
        _require_out(member)
        is_knockout = self._stages.is_knockout
        was_dropped = member.dropped or not is_knockout
        if is_knockout and not self._seating.playing_at(member):
            if self._stages.has_later_stage:
                member.let_through(self._stages.current)
            elif not was_dropped:
                raise Refusal("not_now", f"No stage is left for {member.called} to play in.")
        code = None
        with self._seating.showing(member):
            if was_dropped and not member.bot:
                code = self._admission.readmit(member)
            member.reinstate()
        earlier = Earlier(member=member.id, dropped=was_dropped)
        personal = {member: "You are back in, with your points."}
        return Done(f"{member.called} is back in, with their points.", earlier, code, personal)

    def revert(self, earlier: Earlier) -> None:
        """Put back whatever a correction changed."""
        if earlier.signup:
            self._roster.put(earlier.signup)
        if earlier.result:
            placings = [
                replace(placing, name=self._members[placing.member].name)
                for placing in earlier.result.placings
            ]
            self._scorebook.replace(replace(earlier.result, placings=placings))
        # A member who was changed in the lobby may have left since.
        if earlier.member is not None and earlier.member in self._members:
            self._revert_member(self._members[earlier.member], earlier)

    def news_of_reverting(self, earlier: Earlier) -> Personal:
        """What to tell the member whose correction has just been reverted, if there is one."""
        if earlier.member is None or earlier.member not in self._members:
            return NOT_PERSONAL
        member = self._members[earlier.member]
        if earlier.name is not None:
            return {member: f"You are called {member.called} again."}
        if earlier.penalty is not None:
            return {member: "Your last penalty is taken back."}
        return {member: "Your readmission is undone, so you are out again."}

    def _revert_member(self, member: Member, earlier: Earlier) -> None:
        if earlier.name is not None:
            others = [other.name for other in self._members.values() if other is not member]
            self._rename_member(member, unique_name(earlier.name, others))
        if earlier.penalty is not None:
            member.set_penalty(earlier.penalty)
        if earlier.dropped is not None:
            member.let_through(0)
            if earlier.dropped:
                self._membership.kick(member)
            else:
                member.knock_out()

    def _member_or_signup(self, name: str) -> Member | Signup:
        choices: dict[str, Member | Signup] = {}
        choices |= {signup.name: signup for signup in self._roster.missing}
        choices |= {member.name: member for member in self._members.values()}
        return named(name, choices)

    def _entrant(self, name: str) -> Member:
        entrants = self._membership.with_role("player", "out")
        return named(name, {member.name: member for member in entrants}, AMONG_ENTRANTS)

    def _check_new_name(self, who: Member | Signup, new: str) -> None:
        if new == who.name:
            raise Refusal("no_change", f"{in_sentence(new)} is called that already.")
        if name_key(new) == name_key(who.name):
            return  # it is only spelt differently
        taken = [member.name for member in self._members.values()]
        if isinstance(who, Signup):  # a member may take an expected name, and so check in as them
            taken += self._roster.expected
        if name_key(new) in map(name_key, taken):
            raise Refusal("name", f'"{new}" is taken: choose another, or rename its holder first.')

    def _rename_member(self, member: Member, name: str) -> None:
        member.rename(name)
        self._scorebook.update_name(member)

    def _finished_result(self, stage: int, number: int) -> Result:
        for result in self._scorebook.of_stage(stage):
            if result.number == number:
                return result
        playing = [table.saved.number for table in self._tables]
        if stage == self._stages.current and number in playing:
            raise Refusal("not_now", "That table is still playing: correct it once it is done.")
        if number:
            message = f"Stage {stage} has no table {number}: see `unoflip admin export`."
        else:
            message = f"Stage {stage} has no bye: see `unoflip admin export`."
        raise Refusal("no_such_table", message)


def _require_out(member: Member) -> None:
    if member.role == "out":
        return
    if member.saved.left:
        message = f"{member.called} was not dropped: they are seated again once they rejoin."
    else:
        message = f"{member.called} was not dropped: they are in."
    raise Refusal("not_now", message)


def _placed_anew(result: Result, given: Mapping[int, Entry], scoring: Scoring) -> list[Standing]:
    """A result's placings with these entries, by member id, applied. Raises Refusal."""
    rows = [replace(placing) for placing in result.placings]
    for row in rows:
        entry = given.get(row.member)
        if entry is not None:
            row.absent = entry == "absent"
        if isinstance(entry, int):
            row.score = entry
    is_bye = len(rows) == 1
    if scoring.keeps_totals or is_bye:
        return placed(rows, [row.score for row in rows], scoring)
    # In a single round, the hands that were left give the places. They aren't saved, so the
    # organiser must give them all again, unless the old order can simply stand.
    if all(entry == "absent" for entry in given.values()):
        figures = [row.place for row in rows]
    elif all(row.absent or isinstance(given.get(row.member), int) for row in rows):
        figures = [row.score for row in rows]
    else:
        raise Refusal("bad_text", "For a single round, give the points left in every hand.")
    return placed([replace(row, score=0) for row in rows], figures, scoring)
