"""Who goes on in a knockout."""

from collections.abc import Sequence

from unoflip_host.model.members import Member
from unoflip_host.model.schema import Result, SavedRoom
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.tournament.pairing import advancing
from unoflip_protocol.messages.updates import Said


def going_on(
    room: SavedRoom, by_merit: Sequence[Member], results: Sequence[Result], running: int
) -> set[int]:
    """The ids of those who go on from this stage, as far as its `results` tell.

    `running` is the number of its tables that have yet to finish. `by_merit` breaks ties.
    """
    assert room.config.schedule is not None
    is_over = room.phase == "over"
    is_final = len(results) + running == 1
    eligible = [member for member in by_merit if not member.dropped]
    if is_over and not is_final:
        # Somebody who left could have come back for the next stage, but now there is none.
        eligible = [member for member in eligible if not member.saved.left]
    merit = {member.id: rank for rank, member in enumerate(eligible)}

    through: set[int] = set()
    if not is_over:
        through.update(member.id for member in eligible if member.saved.let_through == room.stage)
    for result in results:
        present = [p for p in result.placings if not p.absent and p.member in merit]
        present.sort(key=lambda placing: (placing.place, merit[placing.member]))
        places = 1 if is_final else advancing(len(result.placings), room.config.schedule)
        through.update(placing.member for placing in present[:places])
    return through


def keep_only(membership: Membership, through: set[int]) -> None:
    """Knock out all but these members, and bring back any of them who were out."""
    out = [member for member in membership.with_role("player") if member.id not in through]
    back = [member for member in membership.with_role("out") if member.id in through]
    for member in out:
        member.knock_out()
    for member in back:
        member.reinstate()
    membership.say(Said(None, "You are out. Stay and watch any table."), out)
    membership.say(Said(None, "You go on after all.", prominent=True), back)
