"""A tournament's board, in lines."""

from collections.abc import Iterable
from itertools import groupby

from unoflip_client.plain import describe
from unoflip_net.engine.scoring import Scoring, scoring_of
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.pairs import by_team
from unoflip_protocol.messages.standings import tie_break_notes
from unoflip_protocol.messages.updates import RoomUpdate, TableSummary

LEADERS = 10  # rows of the standings that are said unasked


def standings_lines(room: RoomUpdate, me: int | None, most: int | None = None) -> list[str]:
    """The room's standings, or only their first `most` rows and the viewer's.

    Those of a tournament count its own points. Those of a single table are its last match's.
    """
    notes = tie_break_notes(room.progress.tie_breaks if room.progress else [])
    totals = [row.score for row in room.standings]
    has_points = room.kind == "tournament" or scoring_of(room.rules).are_worth_showing(totals)
    lines = []
    for index, team in enumerate(by_team(room.standings)):
        row = team[0]
        if most is None or index < most or row.member == me:
            points = counted(row.score, "point") if has_points else ""
            lines.append(describe.standing_line(team, me, points, notes.get(row.member, "")))
    return lines


def expected_lines(room: RoomUpdate) -> list[str]:
    progress = room.progress
    if not (progress and progress.entry_open and progress.expected):
        return []
    names = [in_sentence(name) for name in progress.expected]
    return [f"Not here yet ({len(names)}): {', '.join(names)}."]


def tables_lines(room: RoomUpdate) -> list[str]:
    return _lines_for(room.progress.tables if room.progress else [], room)


def bracket_lines(room: RoomUpdate) -> list[str]:
    bracket = room.progress.bracket if room.progress else []
    lines = []
    for stage, tables in groupby(bracket, key=lambda table: table.stage):
        lines += [f"Stage {stage}:", *_lines_for(tables, room)]
    return lines


def _lines_for(tables: Iterable[TableSummary], room: RoomUpdate) -> list[str]:
    names = {member.id: in_sentence(member.name) for member in room.members}
    return [_table_line(table, names, scoring_of(room.rules)) for table in tables]


def _table_line(table: TableSummary, names: dict[int, str], scoring: Scoring) -> str:
    if not table.number:
        return f"  {names[table.members[0]]} has a bye."
    seats = "; ".join(
        _seat_text(table, place, names[member], scoring)
        for place, member in enumerate(table.members)
    )
    if not table.done:
        line = f"  Table {table.number}, round {table.round}: {seats}."
    elif scoring.keeps_totals:
        line = f"  Table {table.number}, finished: {seats}."
    else:
        line = f"  Table {table.number}, finished, best first: {seats}."
    if table.time_ran_out:
        line += " Time ran out."
    if table.advancing:
        line += f" Through: {listed(names[member] for member in table.advancing)}."
    return line


def _seat_text(table: TableSummary, place: int, name: str, scoring: Scoring) -> str:
    facts = []
    if table.members[place] in table.absent:
        facts.append("absent")
    elif scoring.keeps_totals:
        facts.append(scoring.figure_text(table.scores[place]))
    if not table.done:
        facts.append(counted(table.cards[place], "card"))
    return f"{name} {', '.join(facts)}" if facts else name
