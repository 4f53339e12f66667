"""This host's table as an outline, for standby copies, other hosts and questions."""

from collections.abc import Callable

from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedRoom
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.messages.outlines import Outline


def outline_of(
    room: SavedRoom, members: dict[int, Member], tables: Scheduler, label: Callable[[Member], str]
) -> Outline:
    """Outline the match under way, or else the last one. `label` gives a name or a tag."""
    outline = Outline(rounds_scored=room.rounds_scored, match=room.matches_played + 1)
    if room.founder is not None and room.founder in members:
        outline.host = label(members[room.founder])
    if table := tables.first():
        outline.round = table.saved.round
        seats = zip(table.seats, table.saved.match.scores, strict=True)
        outline.scores = [(label(member), score) for member, score in seats]
    else:
        players = [row for row in room.standings if row.member in members and not row.absent]
        outline.scores = [(label(members[row.member]), row.score) for row in players]
    return outline
