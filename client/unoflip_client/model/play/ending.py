"""How a match ended: who won, how the lead went, what stood out, and the evening's tally."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.standings import winners
from unoflip_protocol.messages.updates import Highlight, MemberView, Player, Standing, TableUpdate

MOST_HIGHLIGHTS = 4
COMEBACK = 50  # points behind, for a win to count as one
_RAREST_FIRST = ("recovered", "drew", "bluffs", "catches", "flips")


class Lead(NamedTuple):
    member: int | None  # None in a tie
    margin: int


def headline(table: TableUpdate) -> str:
    first = winners(table.standings)
    if not first:
        return "Everybody was absent, so nobody wins."
    if len(first) > 1:
        return "It ends in a tie."
    if first[0].member == viewer(table):
        return "You win the match!"
    return f"{in_sentence(first[0].name)} wins the match!"


def winners_names(standings: Sequence[Standing], reader: int | None) -> list[str]:
    """Those in first place, with "you" for the reader, who comes last."""
    first = winners(standings)
    names = [in_sentence(row.name) for row in first if row.member != reader]
    return names if len(names) == len(first) else [*names, "you"]


def viewer(table: TableUpdate) -> int | None:
    """The member whose seat the update is for, or None for a spectator."""
    return None if table.view.seat is None else table.players[table.view.seat].member


def leads(table: TableUpdate) -> list[Lead]:
    """Who led after each round of the sheet, and by how much."""
    scoring = scoring_of(table.view.rules)
    found = []
    for line in table.sheet:
        leader = scoring.leader(line.totals)
        member = None if leader is None else line.members[leader[0]]
        found.append(Lead(member, scoring.lead(line.totals)))
    return found


def highlights(table: TableUpdate) -> list[str]:
    """A few sentences on what stood out: the best of each kind, the rarest kind first."""
    names = {standing.member: in_sentence(standing.name) for standing in table.standings}
    if (me := viewer(table)) is not None:
        names[me] = "You"
    best_of_kind = {}
    for highlight in sorted(table.highlights, key=lambda highlight: highlight.amount):
        if sentence := _highlight_text(highlight, names):
            best_of_kind[highlight.kind] = sentence
    sentences = [_comeback(table, names)]
    sentences += [best_of_kind.get(kind) for kind in _RAREST_FIRST]
    sentences.append(_largest_gain(table, names))
    return [sentence for sentence in sentences if sentence][:MOST_HIGHLIGHTS]


def tally(people: Iterable[Player | MemberView]) -> str:
    """The matches that each has won this evening. It is empty until there have been two."""
    ahead = sorted((person for person in people if person.wins), key=lambda person: -person.wins)
    if sum(person.wins for person in ahead) < 2:
        return ""
    wins = [f"{in_sentence(person.name)} {person.wins}" for person in ahead]
    return f"Matches won so far: {listed(wins)}."


def _highlight_text(highlight: Highlight, names: dict[int, str]) -> str | None:
    who = None if highlight.member is None else names.get(highlight.member)
    amount, number = highlight.amount, highlight.round
    match highlight.kind:
        case "recovered" if who:
            return f"{who} held {amount} cards in round {number}, and still won it."
        case "drew" if who:
            return f"{who} drew {amount} cards at once in round {number}."
        case "bluffs" if who:
            return f"{who} exposed {counted(amount, 'bluff')}."
        case "catches" if who:
            return f"{who} caught {counted(amount, 'missed UNO call')}."
        case "flips":
            return f"The cards were flipped {amount} times in round {number}."
    return None


def _largest_gain(table: TableUpdate, names: dict[int, str]) -> str | None:
    if len(table.sheet) < 2:
        return None
    gain, number, member = max(
        (gain, line.round, member)
        for line in table.sheet
        for member, gain in zip(line.members, line.gains, strict=True)
    )
    if member not in names:
        return None
    if scoring_of(table.view.rules).winner_collects:
        return f"{names[member]} scored {counted(gain, 'point')} in round {number}."
    return f"{names[member]} ended up holding {counted(gain, 'point')} in round {number}."


def _comeback(table: TableUpdate, names: dict[int, str]) -> str | None:
    first = winners(table.standings)
    if len(first) != 1:
        return None
    winner, scoring = first[0].member, scoring_of(table.view.rules)
    deficits = []
    for line in table.sheet[:-1]:
        if winner in line.members:
            total = line.totals[line.members.index(winner)]
            deficits.append((scoring.deficit(total, line.totals), line.round))
    points, number = max(deficits, default=(0, 0))
    if points < COMEBACK:
        return None
    return f"{names[winner]} came back from {points} points behind after round {number}."
