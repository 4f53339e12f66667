"""The end of a match, in lines."""

from unoflip_client.model.play import ending
from unoflip_client.plain import describe
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.standings import winners
from unoflip_protocol.messages.updates import TableUpdate


def result_lines(table: TableUpdate) -> list[str]:
    names = [in_sentence(row.name) for row in winners(table.standings)]
    wins = {player.member: player.wins for player in table.players}
    single = ending.wins_are_the_score(table)
    return [
        f"The match is over. First place: {listed(names or ['nobody'])}.",
        *describe.standings_lines(
            table.standings, ending.viewer(table), wins=wins if single else None
        ),
        *ending.highlights(table),
        *filter(None, [ending.tally(table.players) * (not single)]),
    ]


def sheet_lines(table: TableUpdate) -> list[str]:
    names, lines = {row.member: in_sentence(row.name) for row in table.standings}, []
    for line, (leader, margin) in zip(table.sheet, ending.leads(table), strict=True):
        gains = zip(line.members, line.gains, strict=True)
        scored = [f"{names.get(member, '?')} {gain}" for member, gain in gains if gain]
        lead = (
            "It is level"
            if leader is None
            else f"{names.get(leader, '?')} leads by {counted(margin, 'point')}"
        )
        lines.append(f"Round {line.round}: {listed(scored or ['no points'])}. {lead}.")
    return lines
