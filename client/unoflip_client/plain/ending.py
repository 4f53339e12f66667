"""The end of a match, in lines."""

from collections.abc import Iterable

from unoflip_client.model.play import ending
from unoflip_client.model.play.partners import teams, viewer
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.plain import describe
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.pairs import by_team
from unoflip_protocol.messages.updates import TableUpdate


def result_lines(table: TableUpdate) -> list[str]:
    """The winner, the standings, what stood out, and the evening's tally."""
    scoreboard = Scoreboard(table)
    if table.view.rules.partners:
        lines = [f"The match is over. {ending.headline(table)}"]
    else:
        names = ending.winners_names(table.standings, viewer(table))
        lines = [f"The match is over. First place: {listed(names or ['nobody'])}."]
    for team in by_team(table.standings):
        figure = scoreboard.final_figure(team[0])
        words = "" if figure is None else scoreboard.scoring.figure_text(figure)
        lines.append(describe.standing_line(team, viewer(table), words))
    lines += ending.highlights(table)
    if tally := ending.tally(teams(table)):
        lines.append(tally)
    return lines


def sheet_lines(table: TableUpdate) -> list[str]:
    """A line for each round: who scored what, and who led after it."""
    names = {row.member: in_sentence(row.name) for row in table.standings}

    def named(members: Iterable[int]) -> str:
        return " & ".join(names.get(member, "?") for member in members)

    lines = []
    for line, (leaders, margin) in zip(table.sheet, ending.leads(table), strict=True):
        scored = [
            f"{named(line.members[seat] for seat in team)} {line.gains[team[0]]}"
            for team in table.view.rules.teams(len(line.members))
            if line.gains[team[0]]
        ]
        if not leaders:
            lead = "It is level."
        elif len(leaders) == 1:
            lead = f"{named(leaders)} leads by {counted(margin, 'point')}."
        else:
            lead = f"{named(leaders)} lead by {counted(margin, 'point')}."
        lines.append(f"Round {line.round}: {listed(scored or ['no points'])}. {lead}")
    return lines
