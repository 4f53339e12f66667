"""This host's table as an outline, for standby copies, other hosts and questions."""

from collections.abc import Callable

from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedRoom
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.messages.outlines import Outline


def outline_of(
    room: SavedRoom, members: dict[int, Member], tables: Scheduler, label: Callable[[Member], str]
) -> Outline:
    """`label` gives what stands for a member: their name, or a tag."""
    outline = Outline(rounds_scored=room.rounds_scored, match=room.matches_played + 1)
    if founder := members.get(room.founder or 0):
        outline.host = label(founder)
    if table := next(iter(tables), None):
        outline.round = table.saved.round
        outline.scores = list(zip(map(label, table.seats), table.saved.match.scores, strict=True))
    else:
        players = [row for row in room.standings if row.member in members and not row.absent]
        outline.scores = [(label(members[row.member]), row.score) for row in players]
    return outline
