"""The organiser sets the pace, late corrections, and rounds that time cuts short."""

import pytest

from tests.support.rooms.organiser import check_books
from unoflip_host.model.schema import Signup
from unoflip_host.storage.export import results_of
from unoflip_host.table.table import TURNS_TO_COUNT
from unoflip_protocol.features import ROSTER
from unoflip_protocol.messages.updates import Said

NAMES = ("Ann", "Bo", "Cy", "Di", "Eli", "Fay")


def in_break(event, people=4, **shape):
    options = {"break_time": "wait", "rules": {"hand_size": 1, "rounds": 1}} | shape
    world = event(start_at=people, pace=1, **options)
    world.people = {name: world.join(name) for name in NAMES[:people]}
    play_until(world, lambda: world.room.saved.phase == "break")
    return world


def play_until(world, done):
    world.play_until(done, world.people.values())


def seated(world):
    return {member.name for table in world.room.tables for member in table.seats}


def names_at(result):
    return [placing.name for placing in result.placings]


def test_a_held_break_waits_through_a_restart_and_says_what_for(event):
    world = in_break(event)
    world.restart()
    ann, *_ = [person.hello() for person in world.people.values()]
    world.wait(3600)
    assert ann.room.phase == "break" and ann.room.progress.seconds_left is None
    assert "on the organiser's word" in ann.room.progress.headline
    assert "until you start" in world.admin("extend", 60).message
    assert world.admin("start").ok and ann.room.progress.stage == 2


def test_a_break_lasts_as_long_as_it_is_set_to_even_among_programs(event):
    world = event(bots=4, start_at=4, break_time=300)
    world.play_until(lambda: world.room.saved.phase == "break")
    world.wait(298)
    assert world.room.saved.stage == 1
    world.wait(4)
    assert world.room.saved.stage == 2


def test_a_correction_in_the_break_changes_who_is_in_the_final(event):
    world = in_break(event, stages=1, final=True, table_size=2)
    winner, loser = names_at(world.room.results[0])
    reply = world.admin("correct", 1, world.room.results[0].number, f"{winner}=9 {loser}=1")
    world.admin("start")
    assert loser in seated(world) and winner not in seated(world) and "sooner" not in reply.message


@pytest.mark.parametrize("shape", [{"stages": 1, "final": True}, {"format": "knockout"}])
def test_a_late_correction_warns_and_a_redraw_seats_the_right_player(event, shape):
    world = in_break(event, table_size=2, **shape)
    result = world.room.results[0]
    winner, loser = names_at(result)
    world.admin("start")
    assert "sooner" not in world.admin("rename", winner, winner.upper()).message
    reply = world.admin("correct", 1, result.number, f"{winner}=9 {loser}=1").message
    assert f"{loser} would be in" in reply and f"not {winner.upper()}." in reply
    assert "redraw" in reply and loser not in seated(world)
    assert world.admin("redraw").ok
    assert loser in seated(world) and winner.upper() not in seated(world)
    assert world.people[winner].table.view.seat is None  # they look on, and hold no stale hand
    assert world.people[loser].table.view.seat is not None and world.room.saved.stage == 2
    world.restart()
    for person in world.people.values():
        person.hello()
    play_until(world, lambda: world.room.farewell)
    check_books(world)
    assert loser in names_at(world.room.results[-1])


def test_once_a_round_has_ended_the_warning_says_so_and_a_redraw_is_refused(event):
    rules = {"hand_size": 1, "rounds": 3}
    world = in_break(event, stages=1, final=True, table_size=2, rules=rules)
    assert "No stage is under way" in world.admin("redraw").message
    world.admin("start")
    play_until(world, lambda: world.table.saved.match.rounds_played)
    assert "stay as they are" in world.admin("penalty", min(seated(world)), 500).message
    assert "too late" in world.admin("redraw").message


def test_a_redraw_of_the_first_stage_seats_a_latecomer(event):
    world = event(bots=3, pace=1)
    world.admin("start")
    late = world.join("Late")
    assert world.admin("redraw").ok and late.table.view.seat is not None
    assert world.room.saved.stage == 1


@pytest.mark.parametrize("ending", ["finish", "redraw"])
def test_a_correction_of_a_stage_that_was_called_off_is_not_undone(event, ending):
    world = event(bots=3, start_at=3, pace=1, table_size=2)
    world.play_until(lambda: world.room.saved.stage == 2)
    (name,) = names_at(world.room.results[-1])
    assert world.desk("penalty", name, 5) and world.desk("correct", 2, 0, f"{name}=absent")
    assert world.desk(ending) and world.desk("undo") and not world.desk("undo")
    assert set(check_books(world)[2].values()) == {0}


def test_an_undo_leads_with_what_holds_again(event):
    world = in_break(event)
    first = names_at(world.room.results[0])[0]
    world.admin("correct", 1, 1, f"{first}=absent")
    world.admin("undo")
    told = world.people["Ann"].heard(Said)[-1].text
    assert told.startswith(f"Stage 1, table 1 is as it was before: 1. {first}")
    assert "absent" not in told


def test_a_penalty_can_have_a_reason(event):
    world = in_break(event)
    world.admin("penalty", "Bo", 20, "late to the table")
    assert "late to the table" in world.people["Bo"].heard(Said)[-1].text
    assert "late to the table" in results_of(world.store.load())["changes"][0]["text"]


def test_a_knockouts_loser_is_let_through_while_another_table_plays(event):
    world = event(bots=4, start_at=4, pace=1, format="knockout", table_size=2)
    world.play_until(lambda: world.room.results and world.room.tables)
    winner, loser = names_at(world.room.results[0])
    assert "they are in" in world.admin("readmit", winner).message
    assert "they are in" in world.admin("readmit", world.table.seats[0].name).message
    reply = world.admin("readmit", loser).message
    assert "goes on" in reply and "3 stages long" in reply
    assert world.admin("undo").ok and world.room.progress().stages == 2
    world.admin("readmit", loser)
    world.play_until(lambda: world.room.saved.stage == 2)
    assert loser in seated(world) | set(names_at(world.room.results[-1]))


def test_a_readmission_in_the_break_says_that_it_adds_a_stage(event):
    world = in_break(event, format="knockout", table_size=2)
    assert "3 stages long" in world.admin("readmit", names_at(world.room.results[0])[1]).message
    assert "stages long" not in world.admin("readmit", names_at(world.room.results[1])[1]).message


def test_the_sign_up_list_gains_loses_and_regains_a_name(event):
    world = event()
    roster = world.room.roster
    roster.load([Signup(id=1, name="Zoë")])
    world.join("Zoe")
    assert world.admin("expect", "Max").ok and roster.expected == ["Zoë", "Max"]
    assert not world.admin("expect", "MAX").ok and not world.admin("expect", "Zoe").ok
    assert world.admin("drop", "Zoë").ok and world.admin("readmit", "zoë").ok
    assert roster.expected == ["Zoë", "Max"]
    assert world.admin("undo").ok and roster.expected == ["Max"]
    roster.load([Signup(id=1, name="Ivy")])  # as --resume --roster does
    assert roster.expected == ["Max", "Ivy"]
    assert world.join("Who", features=(ROSTER,)).bye.names == ["Max", "Ivy"]


def test_the_free_names_are_told_only_with_the_pin(event):
    world = event()
    world.room.config.pin = "42"
    world.admin("expect", "Max")
    assert world.join("", only_roster=True).bye.reason == "pin"
    assert world.join("Max", only_roster=True, pin="42").bye.names == ["Max"]
    assert not world.room.members


@pytest.mark.parametrize("by", ["time", "finish"])
@pytest.mark.parametrize(
    ("round_", "turns", "counts"),
    [(1, 0, True), (2, TURNS_TO_COUNT - 1, False), (2, TURNS_TO_COUNT, True)],
)
def test_a_round_that_is_cut_short_counts_if_it_is_the_first_or_well_under_way(
    event, by, round_, turns, counts
):
    rules = {"hand_size": 10, "rounds": 2, "scoring": "lowest"}
    world = event(bots=3, start_at=3, pace=1, stages=1, rules=rules)
    table = world.table
    world.play_until(lambda: (table.saved.round, table.move_log.fewest_turns()) == (round_, turns))
    scores = sorted(table.saved.match.scores)
    if by == "time":
        table.saved.ends_at = world.room.clock.now
        world.room.tables.refresh_all()
        world.play_until(lambda: world.room.farewell)
    else:
        world.admin("finish")
    (result,) = results_of(world.store.load())["tables"]
    assert result["time_ran_out"] and result["rounds"] == (round_ if counts else round_ - 1)
    assert ([row["score"] for row in result["standings"]] != scores) == counts
    assert world.reported("match_over")[0]["time_ran_out"]
