"""How a match ended: who won, how the lead went, what stood out, and the evening's tally."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unoflip_client.model.play.partners import as_subject, viewer
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.pairs import by_team, team_name
from unoflip_protocol.messages.standings import winners
from unoflip_protocol.messages.updates import Highlight, MemberView, Player, Standing, TableUpdate

MOST_HIGHLIGHTS = 4
COMEBACK = 50  # points behind, for a win to count as one
_RAREST_FIRST = ("recovered", "drew", "bluffs", "catches", "flips")


class Lead(NamedTuple):
    members: tuple[int, ...]  # one player or a pair, or none in a tie
    margin: int


def headline(table: TableUpdate) -> str:
    first = winners(table.standings)
    if not first:
        return "Everybody was absent, so nobody wins."
    if len(by_team(first)) > 1:
        return "It ends in a tie."
    if len(first) > 1:
        return f"{_team_of(table, first[0].member)} win the match!"
    if first[0].member == viewer(table):
        return "You win the match!"
    return f"{in_sentence(first[0].name)} wins the match!"


def winners_names(standings: Sequence[Standing], reader: int | None) -> list[str]:
    """Those in first place, with "you" for the reader, who comes last."""
    first = winners(standings)
    names = [in_sentence(row.name) for row in first if row.member != reader]
    return names if len(names) == len(first) else [*names, "you"]


def leads(table: TableUpdate) -> list[Lead]:
    """Who led after each round of the sheet, and by how much."""
    scoring = scoring_of(table.view.rules)
    found = []
    for line in table.sheet:
        leaders = tuple(line.members[seat] for seat in scoring.leader(line.totals) or ())
        found.append(Lead(leaders, scoring.lead(line.totals)))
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
    sentences = [_comeback(table)]
    sentences += [best_of_kind.get(kind) for kind in _RAREST_FIRST]
    sentences.append(_largest_gain(table))
    return [sentence for sentence in sentences if sentence][:MOST_HIGHLIGHTS]


def tally(teams: Iterable[Sequence[Player | MemberView]]) -> str:
    """The matches that each team has won this evening. It is empty until there have been two.

    Partners are counted apart if their wins differ, as after playing with somebody else.
    """
    entries = []
    for team in teams:
        if len({person.wins for person in team}) == 1:
            entries.append((team_name(team), team[0].wins))
        else:
            entries += [(in_sentence(person.name), person.wins) for person in team]
    if sum(wins for _, wins in entries) < 2:
        return ""
    entries.sort(key=lambda entry: -entry[1])
    return f"Matches won so far: {listed(f'{name} {wins}' for name, wins in entries if wins)}."


def _team_of(table: TableUpdate, member: int) -> str:
    """A member with any partner, to begin a sentence. It is empty if the standings lack them."""
    team = [row for row in table.standings if member in (row.member, row.partner)]
    return as_subject(((row.member, row.name) for row in team), viewer(table)) if team else ""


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


def _largest_gain(table: TableUpdate) -> str | None:
    if len(table.sheet) < 2:
        return None
    gain, number, member = max(
        (gain, line.round, member)
        for line in table.sheet
        for member, gain in zip(line.members, line.gains, strict=True)
    )
    who = _team_of(table, member)
    if not who:
        return None
    if scoring_of(table.view.rules).winner_collects:
        return f"{who} scored {counted(gain, 'point')} in round {number}."
    return f"{who} ended up holding {counted(gain, 'point')} in round {number}."


def _comeback(table: TableUpdate) -> str | None:
    first = winners(table.standings)
    if len(by_team(first)) != 1:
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
    return f"{_team_of(table, winner)} came back from {points} points behind after round {number}."
