"""A tournament as the organiser's desk is shown it."""

from unoflip_host.model.members import Member
from unoflip_host.model.schema import Change, corrected_results
from unoflip_host.rooms.tournament.event import Tournament
from unoflip_host.table.table import Table
from unoflip_protocol.messages.guests import page_address, ssh_command
from unoflip_protocol.messages.overview import (
    ChangeFacts,
    Entrant,
    EntrantState,
    Overview,
    SeatFacts,
    TableFacts,
)
from unoflip_protocol.messages.standings import tie_break_notes

MOST_CHANGES = 500  # so that an overview always fits a frame


def overview_of(event: Tournament) -> Overview:
    progress = event.progress()
    notes = tie_break_notes(progress.tie_breaks)
    entrants = []
    for row in event.scorebook.ranked():
        member = event.members[row.member.id]
        figures = row.points, member.saved.penalty, notes.get(member.id, "")
        entrants.append(Entrant(member.id, member.name, _state(member), *figures))
    undoable = event.desk.undoable
    return Overview(
        game=event.saved.game,
        title=event.config.title,
        rules=event.config.rules,
        is_knockout=event.stages.is_knockout,
        phase=event.saved.phase,
        paused=event.clock.paused,
        headline=progress.headline,
        stage=progress.stage,
        stages=progress.stages,
        seconds_left=progress.seconds_left,
        ways_in=_ways_in(event),
        entrants=entrants,
        expected=progress.expected,
        entry_open=event.stages.entry_open,
        struck=[signup.name for signup in event.roster.struck],
        tables=tables_of(event, progress.stage),
        changes=list(map(_change, event.desk.changes[-MOST_CHANGES:])),
        undoable=_change(undoable) if undoable else None,
        can_redraw=event.draw.can_be_called_off,
    )


def tables_of(event: Tournament, stage: int) -> list[TableFacts]:
    """A stage's tables in order of number, with any bye last."""
    corrected = corrected_results(event.desk.changes)
    tables = [
        TableFacts(
            id=result.id,
            stage=stage,
            number=result.number,
            done=True,
            round=result.rounds,
            seats=[SeatFacts(p.member, p.score, p.place, p.absent) for p in result.placings],
            time_ran_out=result.time_ran_out,
            corrected=result.id in corrected,
        )
        for result in event.scorebook.of_stage(stage)
    ]
    if stage == event.saved.stage:
        tables += [_running(table, stage) for table in event.tables]
    return sorted(tables, key=lambda table: (table.number == 0, table.number))


def _running(table: Table, stage: int) -> TableFacts:
    saved = table.saved
    awaited, seconds = table.awaited()
    return TableFacts(
        id=saved.id,
        stage=stage,
        number=saved.number,
        done=False,
        round=saved.round,
        seats=list(map(SeatFacts, saved.seats, saved.match.scores)),
        awaited=[member.id for member in awaited],
        seconds_waited=seconds,
    )


def _change(change: Change) -> ChangeFacts:
    return ChangeFacts(change.id, change.at, change.text, change.undone)


def _state(member: Member) -> EntrantState:
    if member.role == "out":
        return "dropped" if member.dropped else "out"
    if member.saved.left:
        return "withdrawn"
    return "locked" if member.is_locked else member.presence


def _ways_in(event: Tournament) -> list[str]:
    if not event.context.addresses:
        return []
    address, ports = event.context.addresses[0], event.context.guest_ports
    ways = [f"unoflip join {address}"]
    if "web" in ports:
        ways.append(page_address(address, ports["web"]))
    if "ssh" in ports:
        ways.append(ssh_command(address, ports["ssh"]))
    return ways
