"""The end of a match, in lines."""

from unoflip_client.model.play import ending
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.plain import describe
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.updates import TableUpdate


def result_lines(table: TableUpdate) -> list[str]:
    """The winner, the standings, what stood out, and the evening's tally."""
    scoreboard = Scoreboard(table)
    names = ending.winners_names(table.standings, ending.viewer(table))
    lines = [f"The match is over. First place: {listed(names or ['nobody'])}."]
    for row in table.standings:
        figure = scoreboard.final_figure(row)
        words = "" if figure is None else scoreboard.scoring.figure_text(figure)
        lines.append(describe.standing_line(row, ending.viewer(table), words))
    lines += ending.highlights(table)
    if tally := ending.tally(table.players):
        lines.append(tally)
    return lines


def sheet_lines(table: TableUpdate) -> list[str]:
    """A line for each round: who scored what, and who led after it."""
    names = {row.member: in_sentence(row.name) for row in table.standings}
    lines = []
    for line, (leader, margin) in zip(table.sheet, ending.leads(table), strict=True):
        gains = zip(line.members, line.gains, strict=True)
        scored = [f"{names.get(member, '?')} {gain}" for member, gain in gains if gain]
        if leader is None:
            lead = "It is level."
        else:
            lead = f"{names.get(leader, '?')} leads by {counted(margin, 'point')}."
        lines.append(f"Round {line.round}: {listed(scored or ['no points'])}. {lead}")
    return lines
