"""Putting things right. Each method returns what it did, and what `revert` needs to undo it."""

from collections.abc import Mapping

from msgspec.structs import replace

from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import Earlier, Result, Signup
from unoflip_host.rooms.names import named
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.table.scoresheet import placed
from unoflip_net.engine.scoring import Scoring, scoring_of
from unoflip_net.text import in_sentence, name_key, unique_name
from unoflip_protocol.messages.standings import in_a_line
from unoflip_protocol.messages.updates import Standing

Done = tuple[str, Earlier]
Entry = int | str  # a score, or one of ATTENDANCE
ATTENDANCE = ("absent", "present")


class Corrections:
    """They raise Refusal, and have then changed nothing."""

    def __init__(self, event: Tournament) -> None:
        self._event = event
        self.code: str | None = None  # for whoever was readmitted

    def anybody(self, name: str) -> Member | Signup:
        """Who is here, or expected."""
        roster = self._event.roster
        choices: dict[str, Member | Signup] = {signup.name: signup for signup in roster.missing}
        return named(name, choices | {m.name: m for m in self._event.members.values()})

    def rename(self, old: str, new: str) -> Done:
        """The sign-up follows, unless the new name has one: then the wrong one had been picked."""
        event, who = self._event, self.anybody(old)
        if new == who.name:
            raise Refusal("no_change", f"{in_sentence(new)} is called that already.")
        taken = [member.name for member in event.members.values()]
        taken += event.roster.expected if isinstance(who, Signup) else []
        if name_key(new) != name_key(who.name) and name_key(new) in map(name_key, taken):
            raise Refusal("name", f'"{new}" is taken: choose another, or rename its holder first.')
        text = f"{in_sentence(who.name)} is now called {in_sentence(new)}."
        earlier, signup = Earlier(), event.roster.find(who.name)
        if signup and event.roster.find(new) in (None, signup):
            earlier.signup = signup
            event.roster.put(replace(signup, name=new))
        if isinstance(who, Member):
            earlier.member, earlier.name = who.id, who.name
            self._call(who, new)
        return text, earlier

    def correct(self, stage: int, number: int, entries: list[tuple[str, Entry]]) -> Done:
        result = self._result(stage, number)
        seats = {placing.name: placing.member for placing in result.placings}
        where = f" in that result ({', '.join(map(in_sentence, seats))})"
        given = {named(name, seats, where): entry for name, entry in entries}
        if len(given) < len(entries):
            raise Refusal("bad_text", "Somebody is named twice: give each player once.")
        scoring = scoring_of(self._event.config.rules)
        placings = _placed_anew(result, given, scoring)
        if placings == result.placings:
            already = in_a_line(placings, scoring)
            raise Refusal("no_change", f"That is the result already: {already}.")
        self._put(replace(result, placings=placings))
        text = f"Stage {stage}, {f'table {number}' if number else 'the bye'} is corrected:"
        text += f" {in_a_line(placings, scoring)} (it was {in_a_line(result.placings, scoring)})."
        return text, Earlier(result=result)

    def penalise(self, name: str, points: int) -> Done:
        member = self._entrant(name)
        earlier = Earlier(member=member.id, penalty=member.saved.penalty)
        member.set_penalty(member.saved.penalty + points)
        return f"{member.called} gets a penalty of {points} point{'s' * (points != 1)}.", earlier

    def readmit(self, name: str) -> Done:
        event, member = self._event, self._entrant(name)
        if member.role != "out":
            how = "they are seated again once they rejoin" if member.saved.left else "they are in"
            raise Refusal("not_now", f"{member.called} was not dropped: {how}.")
        earlier = Earlier(member=member.id, dropped=member.dropped or not event.knockout)
        needs_place = event.knockout and not event.seating.playing_at(member)
        if needs_place and event.has_later_stage:
            member.let_through(event.saved.stage)
        elif needs_place and not earlier.dropped:
            raise Refusal("not_now", f"No stage is left for {member.called} to play in.")
        with event.seating.showing(member):
            if earlier.dropped and not member.bot:
                self.code = event.admission.readmit(member)
            member.reinstate()
        return f"{member.called} is back in, with their points.", earlier

    def revert(self, earlier: Earlier) -> None:
        event = self._event
        member = event.members.get(earlier.member or 0)  # in the lobby, they may have left since
        if signup := earlier.signup:
            event.roster.put(signup)
        if result := earlier.result:
            placings = [replace(p, name=event.members[p.member].name) for p in result.placings]
            self._put(replace(result, placings=placings))
        if member is None:
            return
        if earlier.name is not None:
            others = [other.name for other in event.members.values() if other is not member]
            self._call(member, unique_name(earlier.name, others))
        if earlier.penalty is not None:
            member.set_penalty(earlier.penalty)
        if earlier.dropped is not None:
            member.let_through(0)
            event.membership.kick(member) if earlier.dropped else member.knock_out()

    def _entrant(self, name: str) -> Member:
        entrants = self._event.membership.with_role("player", "out")
        return named(name, {member.name: member for member in entrants}, " who has checked in")

    def _result(self, stage: int, number: int) -> Result:
        event = self._event
        finished = {result.number: result for result in event.results if result.stage == stage}
        if number in finished:
            return finished[number]
        if stage == event.saved.stage and any(t.saved.number == number for t in event.tables):
            raise Refusal("not_now", "That table is still playing: correct it once it is done.")
        which = f"table {number}" if number else "bye"
        raise Refusal("no_such_table", f"Stage {stage} has no {which}: see `unoflip admin export`.")

    def _put(self, result: Result) -> None:
        results = self._event.results
        results[[other.id for other in results].index(result.id)] = result
        self._event.context.save(result)

    def _call(self, member: Member, name: str) -> None:
        member.rename(name)
        for result in self._event.results:
            for placing in result.placings:
                if placing.member == member.id:
                    placing.name = name
                    self._event.context.save(result)


def _placed_anew(result: Result, given: Mapping[int, Entry], scoring: Scoring) -> list[Standing]:
    rows = [replace(placing) for placing in result.placings]
    for row in rows:
        if (entry := given.get(row.member)) is not None:
            row.absent = entry == "absent"
            row.score = entry if isinstance(entry, int) else row.score
    figures = [row.score for row in rows]
    if not scoring.keeps_totals and len(rows) > 1:  # the hands give the places, and aren't saved
        rows = [replace(row, score=0) for row in rows]
        if set(given.values()) == {"absent"}:
            figures = [row.place for row in rows]
        elif not all(row.absent or isinstance(given.get(row.member), int) for row in rows):
            raise Refusal("bad_text", "For a single round, give the points left in every hand.")
    return placed(rows, figures, scoring)
