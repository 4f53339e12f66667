"""What `admin status` says of a tournament, and what `readmit` says at check-in."""

import msgspec

from unoflip_host.commands.status import status_lines, status_of
from unoflip_host.model.schema import Schedule, Signup
from unoflip_net.engine.scoring import scoring_of
from unoflip_protocol.messages.overview import Overview
from unoflip_protocol.messages.updates import RoomUpdate


def status(world):
    data = world.admin("status").data
    room, overview = msgspec.convert(data, RoomUpdate), msgspec.convert(data["overview"], Overview)
    return "\n".join(status_lines(status_of("game", room, overview), scoring_of(room.rules)))


def test_status_shows_waits_stand_ins_the_bye_penalties_and_drops(new_world):
    world = new_world(schedule=Schedule(table_size=2), turn_time=30, pace=1)
    people = [world.join(name) for name in ("Ann", "Bo", "Cy")]
    world.admin("start")
    slow = world.table.seats[world.table.move_log.round.turn].name
    (resting,) = {"Ann", "Bo", "Cy"} - {seat.name for seat in world.table.seats}
    world.wait(12)
    assert f"for {slow}: " in status(world) and "has waited 0:1" in status(world)
    assert f"  bye: {resting}" in status(world)

    world.admin("penalty", resting, 5)
    world.admin("drop", resting)
    assert f"{resting} (penalty 5) (dropped)" in status(world)
    assert "2 here, 1 out" in status(world)

    (other,) = [each for each in people if each.name not in (slow, resting)]
    world.play_until(lambda: "stand-in" in status(world), [other])
    assert f"{slow} (player, away: stand-in)" in status(world)
    assert "1 here, 1 out, 1 away" in status(world)


def test_readmit_suggests_nobody_else_for_somebody_dropped_at_check_in(new_world):
    world = new_world(schedule=Schedule(), bots=2)
    world.room.roster.load([Signup(id=1, name="Bo")])
    for name in ("Bo", "Walker"):
        world.join(name)
        world.admin("drop", name)
    assert world.admin("readmit", "bo").message == "Bo is expected, and only has to check in."
    reply = world.admin("readmit", "Walker").message
    assert "just joins again" in reply and "did you mean" not in reply
