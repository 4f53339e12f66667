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
    """From this stage's `results`, while that many tables are `running`."""
    assert room.config.schedule is not None
    over, is_final = room.phase == "over", len(results) + running == 1
    gives_up = over and not is_final  # whoever left then has no stage to come back for
    able = [m for m in by_merit if not (m.dropped or (gives_up and m.saved.left))]
    order = {member.id: place for place, member in enumerate(able)}
    through = {m.id for m in able if m.saved.let_through == room.stage and not over}
    for result in results:
        fit = [p for p in result.placings if not p.absent and p.member in order]
        fit.sort(key=lambda placing: (placing.place, order[placing.member]))
        places = 1 if is_final else advancing(len(result.placings), room.config.schedule)
        through.update(placing.member for placing in fit[:places])
    return through


def keep_only(membership: Membership, through: set[int]) -> None:
    """A correction can also bring back somebody who was out."""
    out = [member for member in membership.with_role("player") if member.id not in through]
    back = [member for member in membership.with_role("out") if member.id in through]
    for member in out:
        member.knock_out()
    for member in back:
        member.reinstate()
    membership.say(Said(None, "You are out. Stay and watch any table."), out)
    membership.say(Said(None, "You go on after all.", prominent=True), back)
