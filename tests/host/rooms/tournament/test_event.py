import pytest

from unoflip_host.model.members import STAND_IN_SECONDS
from unoflip_host.model.schema import Schedule
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said, TableUpdate


def finish(world, players=()):
    world.play_until(lambda: world.room.farewell, players)
    (report,) = world.reported("tournament_over")
    return [row["name"] for row in report["standings"]]


def placings_of(world, name):
    return [(p, r) for r in world.room.results for p in r.placings if p.name == name]


@pytest.mark.parametrize("entrants", [2, 3, 5, 33, 256])
@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_an_event_runs_itself_up_to_a_winner(event, format_, entrants):
    rules = {"hand_size": 1, "scoring": "single"}
    world = event(bots=entrants - 1, start_at=entrants, format=format_, stages=2, rules=rules)
    ann = world.join("Ann")
    assert "minutes at most" in ann.heard(Said)[0].text
    ranking = finish(world, [ann])
    assert len(set(ranking)) == entrants
    assert (ann.room.phase, ann.bye.reason) == ("over", "finished")
    assert [row.name for row in ann.room.standings] == ranking
    if format_ == "knockout":
        assert ranking[0] == world.room.results[-1].placings[0].name


def test_it_starts_on_the_organisers_word_and_no_entrant_has_a_say(event):
    world = event()
    ann = world.join("Ann")
    assert not world.admin("start").ok
    world.admin("add-bot", "normal")
    assert [member.name for member in ann.room.members] == ["Ann", "Ada Bot"]
    assert ann.ask(rq.Start()).error == "not_owner"
    assert world.admin("start").ok
    assert {ann.ask(r).error for r in (rq.Pause(), rq.Kick(2), rq.Close())} == {"not_owner"}
    world.admin("say", "Pizza!")
    assert ann.heard(Said)[-1] == Said(None, "Organiser: Pizza!", announcement=True)


def test_a_no_show_ranks_last_and_nobody_waits_past_the_grace(event):
    world = event(bots=1, stages=6)
    ann, bo = world.join("Ann"), world.join("Bo")
    bo.drop()
    world.admin("start")
    finish(world, [ann])
    assert world.now <= STAND_IN_SECONDS + 1
    assert [(p.place, p.absent) for p, _ in placings_of(world, "Bo")] == [(3, True)] * 6
    assert any(p.score == min(o.score for o in r.placings) for p, r in placings_of(world, "Bo"))


def test_the_table_shows_the_same_ranking_that_counts(event):
    world = event(start_at=3, stages=1)
    ann, *_ = world.join("Ann"), world.join("Bo"), world.join("Cy")
    finish(world, [ann])
    shown = [(row.place, row.absent) for row in ann.table.standings]
    assert shown == [(1, False), (3, True), (3, True)]
    assert [(p.place, p.absent) for p in world.room.results[0].placings] == shown


def test_a_table_of_absentees_has_no_winner(event):
    world = event(start_at=2, format="knockout")
    ann, _ = world.join("Ann"), world.join("Bo")
    finish(world)
    assert [row.place for row in ann.table.standings] == [2, 2] and "tie-breaks" in ann.bye.message
    assert all(row["absent"] for row in world.reported("match_over")[0]["standings"])
    assert [row.score for row in ann.room.standings] == [0, 0]


@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_a_finished_table_keeps_its_ranking_whoever_comes_back(event, format_):
    world = event(start_at=8, format=format_, pace=1)
    idler, *players = everybody = [world.join(f"P{number}") for number in range(8)]
    world.play_until(lambda: world.room.saved.phase == "break", players)
    shown = [visitor.table.standings for visitor in everybody]
    assert [row.name for row in idler.table.standings if row.absent] == ["P0"]
    assert [visitor.hello().table.standings for visitor in everybody] == shown


def test_a_short_drop_is_no_absence(event):
    world = event(start_at=2, stages=1)
    ann, bo = world.join("Ann"), world.join("Bo")
    bo.drop()
    world.wait(5)
    finish(world, [ann, bo.hello()])
    assert not placings_of(world, "Bo")[0][0].absent


def test_late_entry_withdrawal_and_a_drop(event):
    world = event(bots=2, start_at=4, stages=3, pace=0.1)
    ann, bo = world.join("Ann"), world.join("Bo")
    cy = world.join("Cy")
    assert cy.room.progress.entry_open
    ann.ask(rq.Leave())
    world.admin("drop", "Bo")
    assert bo.bye.reason == "kicked"
    world.play_until(lambda: world.room.saved.stage == 3, [cy])
    assert world.join("Di").bye.reason == "entry_closed" and not cy.room.progress.entry_open
    assert len(finish(world, [cy])) == 5
    stages = {name: [r.stage for _, r in placings_of(world, name)] for name in ("Ann", "Bo", "Cy")}
    assert stages == {"Ann": [1], "Bo": [1], "Cy": [2, 3]}


def test_when_time_is_up_every_hand_is_scored_as_it_stands(event):
    world = event(start_at=2, stages=1, stage_time=20)
    ann, _ = world.join("Ann"), world.join("Bo")
    held = world.table.move_log.round.state.held_points()
    finish(world)
    assert world.now == pytest.approx(20)
    assert [player.score for player in ann.table.players] == held


def test_the_leaders_play_a_final(event):
    world = event(bots=9, start_at=9, stages=2, final=True)
    ranking = finish(world)
    (final,) = [result for result in world.room.results if result.stage == 3]
    assert set(ranking[:4]) == {placing.name for placing in final.placings}
    assert ranking[0] == final.placings[0].name


def test_the_board_shows_progress_and_watching_shows_no_hand(event):
    world = event(bots=8, start_at=8, pace=1)
    board = world.join("Board", watch=True)
    first = board.room.progress.tables
    world.wait(10)
    assert len(first) == 2 and board.room.progress.tables != first
    assert board.ask(rq.Watch(99)).error == "no_such_table"
    board.ask(rq.Watch(first[0].table))
    world.wait(5)
    views = [update.view for update in board.heard(TableUpdate)]
    assert len(views) > 1
    assert not any(v.hand or v.draw_back or any(s.backs for s in v.seats) for v in views)


def test_a_restart_at_any_moment_keeps_pairings_and_results(event):
    world = event(bots=7, start_at=7, stages=3, table_size=2, pace=0.5)
    phases = set()
    while not world.room.farewell:
        seating = {table.saved.id: table.saved.seats for table in world.room.tables}
        phases.add(world.room.saved.phase)
        world.restart()
        assert {table.saved.id: table.saved.seats for table in world.room.tables} == seating
        world.wait(25 if world.room.saved.phase == "break" else 3)
    results = world.store.load().results
    for stage in (1, 2, 3):
        seated = [p.member for result in results if result.stage == stage for p in result.placings]
        assert sorted(seated) == list(range(1, 8))
    assert phases == {"playing", "break"}


def test_nothing_is_played_while_everybody_is_cut_off(event):
    world = event(bots=6, start_at=8, pace=1)
    players = [world.join("Ann"), world.join("Bo")]
    for player in players:
        player.drop()
    world.wait(5000)
    assert not world.room.results
    for player in players:
        player.hello()
    assert players[0].table.stage_left == pytest.approx(1200)


def test_a_failing_table_doesnt_stop_the_others(event):
    world = event(bots=8, start_at=8, stages=2)
    world.tolerate_faults()
    world.table.turns._apply = lambda *_, **__: 1 / 0
    assert len(finish(world)) == 8
    assert sorted(result.rounds > 0 for result in world.room.results) == [
        False,
        True,
        True,
        True,
    ]


def test_a_no_show_holds_nothing_up_after_the_last_person_withdraws(event):
    world = event(bots=2, start_at=4, pace=1)
    ann, bo = world.join("Ann"), world.join("Bo")
    ann.drop()
    world.play_until(lambda: world.room.saved.stage == 2, [bo])
    bo.ask(rq.Leave())
    assert len(finish(world)) == 4


def test_an_outage_in_a_break_waits_for_everybody_too(event):
    world = event(start_at=2, pace=1)
    ann, bo = players = [world.join("Ann"), world.join("Bo")]
    world.play_until(lambda: world.room.saved.phase == "break", players)
    world.restart()
    world.wait(600)
    assert (ann.hello().room.phase, ann.room.paused) == ("break", "waiting")
    assert bo.hello().room.members[1].connected and bo.room.paused is None


def test_a_knockout_winner_can_restart_their_client_between_stages(event):
    world = event(start_at=4, pace=1, format="knockout", table_size=2)
    players = [world.join(name) for name in ("Ann", "Bo", "Cy", "Di")]
    world.play_until(lambda: world.room.results, players)
    (winner,) = [p for p in players if p.id == world.room.results[0].placings[0].member]
    winner.ask(rq.Leave())
    world.play_until(lambda: world.room.saved.phase == "break", players)
    winner.hello()
    world.play_until(lambda: world.room.saved.stage == 2)
    assert winner.id in world.table.saved.seats


def test_a_no_shows_bye_earns_nothing(event):
    world = event(bots=1, table_size=2, stages=3)
    ann, bo = world.join("Ann"), world.join("Bo")
    bo.drop()
    world.wait(STAND_IN_SECONDS + 1)
    world.admin("start")
    finish(world, [ann])
    assert any(len(result.placings) == 1 for _, result in placings_of(world, "Bo"))
    assert next(row.score for row in ann.room.standings if row.name == "Bo") == 0


def test_a_dropped_leader_cant_win(event):
    world = event(bots=4, start_at=4, pace=1)
    world.play_until(lambda: world.room.saved.stage == 4)
    leader = world.room.standings()[0].name
    world.admin("drop", leader)
    assert finish(world)[-1] == leader


def test_a_resumed_event_waits_for_somebody_although_stand_ins_have_every_seat(new_world):
    world = new_world(schedule=Schedule(), start_at=2, turn_time=5, pace=1)
    ann, bo = world.join("Ann"), world.join("Bo")
    world.play_until(lambda: ann.table.stood_in and bo.table.stood_in)
    world.restart()
    world.wait(600)
    prompt = ann.table.prompt
    assert (ann.hello().table.prompt, ann.table.paused, ann.table.stood_in) == (prompt, None, True)
