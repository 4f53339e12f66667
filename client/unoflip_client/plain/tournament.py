"""A tournament's board, in lines."""

from itertools import groupby

from unoflip_client.plain import describe
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.updates import RoomUpdate, TableSummary


def standings_lines(room: RoomUpdate, me: int | None, most: int | None = None) -> list[str]:
    tie_breaks = room.progress.tie_breaks if room.progress else []
    return describe.standings_lines(room.standings, me, most, tie_breaks)


def expected_lines(room: RoomUpdate) -> list[str]:
    names = room.progress.expected if room.progress and room.progress.entry_open else []
    return [f"Not here yet ({len(names)}): {', '.join(map(in_sentence, names))}."] if names else []


def tables_lines(room: RoomUpdate) -> list[str]:
    names = _names(room)
    return [_table_line(table, names) for table in (room.progress.tables if room.progress else [])]


def bracket_lines(room: RoomUpdate) -> list[str]:
    names, lines = _names(room), []
    for stage, tables in groupby(room.progress.bracket if room.progress else [], lambda t: t.stage):
        lines += [f"Stage {stage}:", *(_table_line(table, names) for table in tables)]
    return lines


def _names(room: RoomUpdate) -> dict[int, str]:
    return {member.id: in_sentence(member.name) for member in room.members}


def _table_line(table: TableSummary, names: dict[int, str]) -> str:
    if not table.number:
        return f"  {names[table.members[0]]} has a bye."
    seats = "; ".join(
        f"{names[member]} {'absent' if member in table.absent else counted(score, 'point')}"
        + ("" if table.done else f", {counted(cards, 'card')}")
        for member, score, cards in zip(table.members, table.scores, table.cards, strict=True)
    )
    state = "finished" if table.done else f"round {table.round}"
    ahead = [names[member] for member in table.advancing]
    return f"  Table {table.number}, {state}: {seats}." + (
        f" Through: {listed(ahead)}." if ahead else ""
    )
