"""Putting things right, and changing the schedule."""

import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.rooms.organiser import check_books, random_correction, random_schedule_change
from tests.support.rooms.world import World
from unoflip_host.model.schema import Schedule
from unoflip_host.storage.export import results_of
from unoflip_protocol.messages import requests as rq

NAMES = ("Ann", "Bo Ng", "Cy", "Di")


@pytest.fixture
def in_break(event):
    """Four people, after the first stage."""

    def make(**shape):
        world = event(start_at=4, pace=1, **shape)
        world.people = {name: world.join(name) for name in NAMES}
        world.play_until(lambda: world.room.saved.phase == "break", world.people.values())
        return world

    return make


def totals(visitor):
    return {row.name: row.score for row in visitor.room.standings}


def test_a_correction_reaches_every_screen_and_outlives_the_host(in_break):
    world = in_break()
    assert world.admin("correct", 1, 1, "ann=9 Bo Ng=5, Cy=5 Di=ABSENT").ok
    wanted = {"Bo Ng": 100, "Cy": 100, "Ann": 40, "Di": 0}
    assert all(totals(person) == wanted for person in world.people.values())
    world.restart()
    di = world.people["Di"].hello()
    assert totals(di) == wanted and di.room.progress.tables[0].absent == [di.id]
    assert world.admin("correct", 1, 1, "Di=0").ok and totals(di)["Di"] == 120


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (("correct", 1, 1, "Anne=3"), 'did you mean "Ann"?'),
        (("penalty", "ng", 3), 'did you mean "Bo Ng"?'),
        (("reseat", "Dee"), 'did you mean "Di"?'),
        (("correct", 1, 1, "Ann=1 ann=2"), "twice"),
        (("correct", 1, 1, "Ann=1 Cy=-2"), "not NAME=SCORE"),
        (("correct", 1, 1, "Ann=present"), "already"),
        (("correct", 1, 2, "Ann=3"), "no table 2"),
        (("rename", "Ann", "CY"), "taken"),
        (("readmit", "Ann"), "not dropped"),
        (("undo",), "no rename"),
    ],
)
def test_a_mistaken_command_says_why_and_changes_nothing(in_break, command, reason):
    world = in_break(rules={"hand_size": 1, "rounds": 1})
    before, reply = world.store.load(), world.admin(*command)
    assert not reply.ok and reason in reply.message
    assert world.store.load() == before


def test_a_seated_stage_stays_and_its_players_see_a_new_name(in_break):
    world = in_break(table_size=2)
    world.admin("start")
    seats, ann = [table.saved.seats for table in world.room.tables], world.people["Ann"]
    assert "still playing" in world.admin("correct", 2, 1, "Ann=1").message
    assert world.admin("penalty", "Ann", 5000).ok and world.admin("rename", "Ann", "Anne").ok
    assert totals(ann)["Anne"] == 0 and ann.table.players[ann.table.view.seat].name == "Anne"
    assert [table.saved.seats for table in world.room.tables] == seats
    assert "Ann" not in [p.name for result in world.store.load().results for p in result.placings]


def test_a_single_round_is_corrected_by_the_hands(in_break):
    world = in_break(rules={"hand_size": 2, "scoring": "single"})
    first, *rest = [placing.name for placing in world.room.results[0].placings]
    assert "every hand" in world.admin("correct", 1, 1, "Ann=3").message
    world.admin("correct", 1, 1, f"{first}=absent")
    assert [placing.name for placing in world.room.results[0].placings] == [*rest, first]
    world.admin("correct", 1, 1, "Di=0 Cy=1 Bo Ng=2 Ann=3")
    assert list(totals(world.people["Ann"])) == list(reversed(NAMES))


@pytest.mark.parametrize("by_code", [False, True])
def test_a_dropped_entrant_is_readmitted_with_their_points(in_break, by_code):
    world = in_break()
    name, points = next(iter(totals(world.people["Ann"]).items()))
    world.admin("drop", name)
    code = world.admin("readmit", name).data["code"]
    world.restart()
    back = world.join("Spare", code=code) if by_code else world.people[name].hello()
    world.admin("start")
    assert totals(back)[name] == points and back.table.view.seat is not None
    assert world.admin("undo").ok and back.bye.reason == "kicked"
    assert world.join("Spare", code=code).bye.reason == "code"


def in_the_running(world):
    return {member.name for member in world.room.membership.with_role("player")}


def test_a_knockout_corrected_in_the_break_sends_the_right_player_on(in_break):
    world = in_break(format="knockout", table_size=2)
    result, before = world.room.results[0], in_the_running(world)
    winner, loser = (placing.name for placing in result.placings)
    world.admin("correct", 1, result.number, f"{winner}=9 {loser}=1")
    assert in_the_running(world) == before - {winner} | {loser}
    world.admin("undo")
    assert in_the_running(world) == before
    world.admin("readmit", loser)
    world.admin("start")
    assert in_the_running(world) == before | {loser}
    assert [(t.stage, len(t.advancing)) for t in world.room.progress().bracket][:2] in (
        [(1, 1), (1, 2)],
        [(1, 2), (1, 1)],
    )


def test_a_knockout_corrected_afterwards_has_a_new_winner(event):
    world = event(bots=4, start_at=4, format="knockout", table_size=2)
    world.play_until(lambda: world.room.farewell)
    winner, loser = (row.name for row in world.room.standings()[:2])
    assert world.desk("correct", 2, 1, f"{winner}=absent")
    assert [row.name for row in world.room.standings()[:2]] == [loser, winner]


def test_the_clock_is_extended_in_a_break_and_in_a_stage(in_break):
    world = in_break()
    world.admin("extend", 600)
    world.restart()
    ann, *_ = [person.hello() for person in world.people.values()]
    world.wait(600)
    assert ann.room.phase == "break" and ann.hello().room.progress.seconds_left <= 20
    world.admin("start"), world.admin("extend", 90)
    assert ann.table.stage_left == pytest.approx(1290)
    world.restart()
    assert ann.hello().table.stage_left == pytest.approx(1290)


def test_the_number_of_stages_changes(in_break):
    world = in_break()
    ann = world.people["Ann"]
    assert world.admin("stages", 2).ok and ann.room.progress.stages == 2
    world.admin("start")
    assert "seated already" in world.admin("stages", 1).message and not ann.room.progress.entry_open
    world.admin("stages", 3)
    world.play_until(lambda: world.room.saved.phase == "break", world.people.values())
    assert world.admin("stages", 2).ok and ann.bye.reason == "finished"


@pytest.mark.parametrize("shape", [{"final": True}, {"format": "knockout"}])
def test_finishing_early_scores_every_table_as_it_stands(event, shape):
    world = event(bots=7, pace=1, **shape)
    ann = world.join("Ann")
    assert not world.admin("finish").ok
    world.admin("start"), world.admin("pause")
    assert world.admin("finish").ok and "ended early" in ann.bye.message
    results = results_of(world.store.load())
    assert results["finished"] and [table["final"] for table in results["tables"]] == [False] * 2


def test_a_single_table_has_no_desk(new_world):
    assert "for a tournament" in new_world().admin("penalty", "Ann", 3).message


@settings(max_examples=25)
@given(
    st.sampled_from(["swiss", "knockout"]),
    st.sampled_from(["lobby", "playing", "break", "over"]),
    st.randoms(use_true_random=True),
)
def test_any_corrections_add_up_and_undoing_them_restores_each_state(format_, phase, rng):
    schedule = Schedule(format=format_, stages=2, final=True, table_size=rng.randint(2, 3))
    options = {"rules": {"hand_size": 1, "rounds": 1}, "schedule": schedule, "pace": 0.1}
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(World(Path(folder), seed=rng.randrange(1000), bots=7, **options)) as world,
    ):
        if phase != "lobby":
            world.admin("start"), world.admin("drop", "Ada Bot")
            world.play_until(lambda: world.room.results and world.room.saved.phase == phase)
        states = [check_books(world)]
        for _ in range(20):
            command, *words = ("undo",) if rng.random() < 0.3 else random_correction(world, rng)
            if not world.desk(command, *words):
                assert check_books(world) == states[-1]
            elif command == "undo":
                assert states.pop() and check_books(world) == states[-1]
            else:
                states.append(check_books(world))
        while world.desk("undo"):
            assert states.pop() and check_books(world) == states[-1]
        assert len(states) == 1


@settings(max_examples=40)
@given(st.sampled_from(["swiss", "knockout"]), st.randoms(use_true_random=True))
def test_corrections_and_undos_add_up_amid_play_and_changes_of_the_schedule(format_, rng):
    schedule = Schedule(format=format_, stages=2, final=True, table_size=rng.randint(2, 3))
    options = {"rules": {"hand_size": 1, "rounds": 1}, "schedule": schedule, "pace": 0.1}
    bots = rng.randint(3, 7)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(World(Path(folder), seed=rng.randrange(1000), bots=bots, **options)) as world,
    ):
        for _ in range(30):
            luck = rng.random()
            if luck < 0.25 and not world.room.farewell:  # to the moment when a stage is seated
                world.play_until(lambda: not world.room.tables)
                if not world.room.farewell:
                    world.admin("start")
            elif luck < 0.4:
                world.desk(*random_schedule_change(rng))
            else:
                world.desk(*(("undo",) if luck < 0.6 else random_correction(world, rng)))
            check_books(world)
        while world.desk("undo"):
            check_books(world)


@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_quitting_just_before_the_end_can_be_forgiven(event, format_):
    world = event(start_at=2, stages=1, format=format_)
    ann, bo = world.join("Ann"), world.join("Bo")
    bo.ask(rq.Leave())
    world.play_until(lambda: world.room.farewell, [ann])
    world.desk("correct", 1, 1, "Bo=0 Ann=50")
    assert [(row.name, row.score) for row in world.room.standings()] == [("Bo", 120), ("Ann", 0)]


@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_finishing_calls_off_a_stage_in_which_no_round_has_ended(event, format_):
    world = event(bots=5, start_at=5, pace=1, table_size=2, format=format_)
    world.play_until(lambda: world.room.saved.phase == "break")
    before = check_books(world)
    world.admin("start"), world.wait(1), world.admin("finish")
    assert check_books(world) == before and not world.store.load().tables


def test_penalties_add_up_and_are_undone_one_at_a_time(in_break):
    world = in_break()
    ann = world.people["Ann"]
    leader, earned = next(iter(totals(ann).items()))
    assert world.admin("penalty", leader, 10).ok and world.admin("penalty", leader, 25).ok
    assert totals(ann)[leader] == earned - 35
    assert world.admin("undo").ok
    assert totals(ann)[leader] == earned - 10
