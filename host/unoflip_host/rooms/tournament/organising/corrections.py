"""The organiser's ways to put a tournament right."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Earlier, Result, Signup
from unoflip_host.rooms.admission import Admission
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.names import AMONG_ENTRANTS, AMONG_THE_OUT, IN_A_RESULT, named
from unoflip_host.rooms.seating import Seating
from unoflip_host.rooms.tournament.qualifying import Qualifying
from unoflip_host.rooms.tournament.roster import Roster
from unoflip_host.rooms.tournament.scorebook import Scorebook
from unoflip_host.rooms.tournament.stages import Stages
from unoflip_host.table.notices import NOT_PERSONAL, Personal
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.scoresheet import placed
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted, in_sentence, name_key
from unoflip_protocol.limits import MAX_ENTRANTS
from unoflip_protocol.messages.standings import in_a_line
from unoflip_protocol.messages.updates import Standing

Entry = int | str  # what a correction says of one player: a score, or one of ATTENDANCE
ATTENDANCE = ("absent", "present")


class Done(NamedTuple):
    """A change that has been made."""

    text: str  # for the log, the members and the organiser
    earlier: Earlier | None = None  # what `Undoing` needs, if the change can be undone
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
        qualifying: Qualifying,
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
        self._qualifying = qualifying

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
            self._scorebook.rename(who, new)
            return Done(text, earlier, personal={who: f"You are now called {in_sentence(new)}."})
        return Done(text, earlier)

    def correct(self, stage: int, number: int, entries: list[tuple[str, Entry]]) -> Done:
        """Change scores or attendance at a finished table. Number 0 is the stage's bye."""
        result = self._finished_result(stage, number)
        member_ids = {placing.name: placing.member for placing in result.placings}
        given = {named(name, member_ids, IN_A_RESULT): entry for name, entry in entries}
        if len(given) < len(entries):
            raise Refusal("bad_text", "Somebody is named twice: give each player once.")
        rules = self._context.config.rules
        placings = _placed_anew(result, given, rules)
        scoring = scoring_of(rules)
        was = in_a_line(result.placings, scoring)
        if placings == result.placings:
            raise Refusal("no_change", f"That is the result already: {was}.")
        self._scorebook.replace(replace(result, placings=placings))
        now = in_a_line(placings, scoring)
        text = f"{table_words(result)} is corrected: {now} (it was {was})."
        return Done(text, Earlier(result=result))

    def penalise(self, name: str, points: int, reason: str = "") -> Done:
        """Take points off an entrant's total, on top of any earlier penalty."""
        member = self._entrant(name)
        earlier = Earlier(member=member.id, penalty=member.saved.penalty)
        member.set_penalty(member.saved.penalty + points)
        amount = counted(points, "point")
        why = f' The reason is "{reason}".' if reason else ""
        personal = {member: f"You get a penalty of {amount}.{why}"}
        return Done(f"{member.called} gets a penalty of {amount}.{why}", earlier, personal=personal)

    def expect(self, name: str) -> Done:
        """Put a name on the sign-up list."""
        if not self._stages.entry_open:
            raise Refusal("entry_closed", "It is too late for anybody to enter.")
        if self._roster.find_missing(name):
            raise Refusal("no_change", f"{in_sentence(name)} is expected already.")
        if any(name_key(member.name) == name_key(name) for member in self._members.values()):
            raise Refusal("name", f'Somebody called "{name}" is here already.')
        if len(self._roster.expected) >= MAX_ENTRANTS:
            raise Refusal("full", "The sign-up list is full.")
        if struck := self._struck(name):
            self._roster.put(replace(struck, struck=False, added=True))
            return Done(
                f"{in_sentence(struck.name)} is back on the sign-up list.", Earlier(signup=struck)
            )
        signup = self._roster.add(name)
        earlier = Earlier(signup=replace(signup, struck=True))
        return Done(f"{in_sentence(name)} is on the sign-up list.", earlier)

    def drop(self, name: str) -> Done:
        """Take out a member, or strike a name off the sign-up list. It can't be undone."""
        who = self._member_or_signup(name)
        if isinstance(who, Member):
            self._membership.kick(who)
            return Done(f"{who.called} is out.")
        self._roster.put(replace(who, struck=True))
        return Done(f"{in_sentence(who.name)} is off the sign-up list.")

    def readmit(self, name: str) -> Done:
        """Take back somebody who was dropped or knocked out, or who has just lost in a knockout."""
        if self._struck(name):
            return self.expect(name)
        member = self._to_readmit(name)
        stages_before = self._stages.total
        done = self._take_back(member) if member.role == "out" else self._let_loser_through(member)
        if self._stages.total <= stages_before:
            return done
        longer = f"That makes the tournament {counted(self._stages.total, 'stage')} long."
        personal = {member: f"{done.personal[member]} {longer}"}
        return done._replace(text=f"{done.text} {longer}", personal=personal)

    def _to_readmit(self, name: str) -> Member:
        """The entrant of this name. For a misspelt one, only somebody who is out is suggested."""
        if signup := self._roster.find_missing(name):
            message = f"{in_sentence(signup.name)} is expected, and only has to check in."
            raise Refusal("no_change", message)
        for member in self._membership.with_role("player"):
            if name_key(member.name) == name_key(name):
                return member
        out = self._membership.with_role("out")
        return named(name, {member.name: member for member in out}, AMONG_THE_OUT)

    def _take_back(self, member: Member) -> Done:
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

    def _let_loser_through(self, member: Member) -> Done:
        """Send on somebody who has lost, but who is put out only when every table has finished."""
        if member.saved.left:
            message = f"{member.called} was not dropped: they are seated again once they rejoin."
            raise Refusal("not_now", message)
        is_undecided = not self._tables or self._seating.playing_at(member)
        if not self._stages.is_knockout or is_undecided or member.id in self._qualifying.going_on():
            raise Refusal("not_now", f"{member.called} was not dropped: they are in.")
        earlier = Earlier(member=member.id, let_through=member.saved.let_through)
        member.let_through(self._stages.current)
        personal = {member: "You go on to the next stage after all."}
        return Done(
            f"{member.called} goes on to the next stage after all.", earlier, None, personal
        )

    def _struck(self, name: str) -> Signup | None:
        struck = self._roster.struck
        return next((each for each in struck if name_key(each.name) == name_key(name)), None)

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


def table_words(result: Result) -> str:
    """A result's table, to begin a sentence with."""
    if result.number:
        return f"Stage {result.stage}, table {result.number}"
    return f"Stage {result.stage}, the bye"


def _placed_anew(result: Result, given: Mapping[int, Entry], rules: Rules) -> list[Standing]:
    """A result's placings with these entries, by member id, applied. Raises Refusal."""
    rows = [replace(placing) for placing in result.placings]
    for row in rows:
        entry = given.get(row.member)
        if entry is not None:
            row.absent = entry == "absent"
        if isinstance(entry, int):
            row.score = entry
    is_bye = len(rows) == 1
    if scoring_of(rules).keeps_totals or is_bye:
        return placed(rows, [row.score for row in rows], rules)
    # In a single round, the hands that were left give the places. They aren't saved, so the
    # organiser must give them all again, unless the old order can simply stand.
    if all(entry == "absent" for entry in given.values()):
        figures = [row.place for row in rows]
    elif all(row.absent or isinstance(given.get(row.member), int) for row in rows):
        figures = [row.score for row in rows]
    else:
        raise Refusal("bad_text", "For a single round, give the points left in every hand.")
    return placed([replace(row, score=0) for row in rows], figures, rules)
