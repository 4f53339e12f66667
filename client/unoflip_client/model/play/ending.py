"""How a match ended: who won, how the lead went, what stood out, and the evening's tally."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from unoflip_net.engine.cards import POINTS
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.standings import winners
from unoflip_protocol.messages.updates import MemberView, Player, Standing, TableUpdate

MOST_HIGHLIGHTS = 4
COMEBACK = 50  # points behind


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


def viewer(table: TableUpdate) -> int | None:
    return None if table.view.seat is None else table.players[table.view.seat].member


def wins_are_the_score(table: TableUpdate) -> bool:
    """Single rounds have no points. A tournament and an older host count no wins."""
    return table.view.rules.scoring == "single" and any(player.wins for player in table.players)


def result_of(table: TableUpdate, standing: Standing) -> int:
    """The score; or for a single round, which has none, the worth of the hand."""
    seats = zip(table.players, table.view.seats, strict=True)
    held = {player.member: sum(map(POINTS.__getitem__, seat.faces)) for player, seat in seats}
    return held.get(standing.member, 0) if table.view.rules.scoring == "single" else standing.score


def leads(table: TableUpdate) -> list[Lead]:
    """After each round of the sheet."""
    found = []
    for line in table.sheet:
        (best, member), (second, _), *_ = sorted(
            zip(_signed(table, line.totals), line.members, strict=True)
        )
        found.append(Lead(member if second > best else None, second - best))
    return found


def highlights(table: TableUpdate) -> list[str]:
    """One of each kind, the rarest first."""
    names = {standing.member: in_sentence(standing.name) for standing in table.standings}
    names |= {me: "You"} if (me := viewer(table)) is not None else {}
    told = {}
    for highlight in sorted(table.highlights, key=lambda highlight: highlight.amount):
        who = None if highlight.member is None else names.get(highlight.member)
        amount, number = highlight.amount, highlight.round
        match highlight.kind:
            case "recovered" if who:
                told[1] = f"{who} held {amount} cards in round {number}, and still won it."
            case "drew" if who:
                told[2] = f"{who} drew {amount} cards at once in round {number}."
            case "bluffs" if who:
                told[3] = f"{who} exposed {counted(amount, 'bluff')}."
            case "catches" if who:
                told[4] = f"{who} caught {counted(amount, 'missed UNO call')}."
            case "flips":
                told[5] = f"The cards were flipped {amount} times in round {number}."
    found = [
        *_comeback(table, names),
        *map(told.__getitem__, sorted(told)),
        *_dearest(table, names),
    ]
    return found[:MOST_HIGHLIGHTS]


def tally(people: Iterable[Player | MemberView]) -> str:
    """From the first rematch on."""
    ahead = sorted((person for person in people if person.wins), key=lambda person: -person.wins)
    if sum(person.wins for person in ahead) < 2:
        return ""
    return f"Matches won so far: {listed(f'{in_sentence(p.name)} {p.wins}' for p in ahead)}."


def _signed(table: TableUpdate, totals: list[int]) -> list[int]:
    """Lower is better."""
    return totals if table.view.rules.scoring == "lowest" else [-total for total in totals]


def _dearest(table: TableUpdate, names: dict[int, str]) -> Iterator[str]:
    gains = [
        (gain, line.round, member)
        for line in table.sheet
        for member, gain in zip(line.members, line.gains, strict=True)
    ]
    if len(table.sheet) > 1 and (most := max(gains))[2] in names:
        points, number, member = most
        verb = "ended up holding" if table.view.rules.scoring == "lowest" else "scored"
        yield f"{names[member]} {verb} {counted(points, 'point')} in round {number}."


def _comeback(table: TableUpdate, names: dict[int, str]) -> Iterator[str]:
    first = [standing.member for standing in winners(table.standings)]
    behind = [
        (totals[line.members.index(first[0])] - min(totals), line.round)
        for line in table.sheet[:-1]
        if len(first) == 1 and first[0] in line.members
        for totals in [_signed(table, line.totals)]
    ]
    if behind and (worst := max(behind))[0] >= COMEBACK:
        yield f"{names[first[0]]} came back from {worst[0]} points behind after round {worst[1]}."
