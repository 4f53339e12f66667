"""Nobody can stall or lock a game."""

import pytest

from tests.support.positions import position
from unoflip_host.model.schema import Schedule
from unoflip_host.rooms.membership import LOBBY_SECONDS
from unoflip_host.rooms.pauses.holdups import PATIENCE_SECONDS
from unoflip_host.rooms.pauses.outage import RETURN_SECONDS
from unoflip_host.rooms.single.desertion import DESERTED_SECONDS
from unoflip_host.rooms.tournament import event
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said

GO_ON = rq.Pause(False)


def on_turn(world, player):
    hands = ["blue 1, blue 2, blue 4"] * len(world.table.seats)
    world.stack(position("red 3", hands, turn=player.table.view.seat))


def names(visitor):
    return [member.name for member in visitor.room.members]


@pytest.mark.parametrize("schedule", [None, Schedule()])
def test_leaving_and_rejoining_never_renews_the_clock(new_world, schedule):
    world = new_world(start_at=2, pace=1, turn_time=5, schedule=schedule)
    ann, bo = world.join("Ann"), world.join("Bo")
    on_turn(world, ann)
    for _ in range(13):
        ann.send(rq.Leave())
        ann.hello()
        world.wait(0.5)
    assert "Ann ran out of time." in [said.text for said in bo.heard(Said)]


@pytest.mark.parametrize("way", ["leave", "drop"])
def test_rejoining_doesnt_keep_the_stand_in_from_an_idle_seat(new_world, way):
    """Or the clock would draw for it until it held the whole deck."""
    world = new_world(start_at=2, pace=1, turn_time=5)
    ann, _ = world.join("Ann"), world.join("Bo")
    for _ in range(2):
        on_turn(world, ann)
        world.wait(6)
        ann.drop() if way == "drop" else ann.send(rq.Leave())
        ann.hello()
    assert ann.table.stood_in


def test_latecomers_who_are_gone_fill_no_table_and_one_who_stays_gets_to_play(new_world):
    world = new_world(bots=3, start_at=4, pace=1, rules={"hand_size": 2, "rounds": 9})
    for n in range(7):
        world.join(f"Gone {n}").drop()
    di = world.join("Di")
    di.ask(rq.Ready())
    world.wait(RETURN_SECONDS + 1)
    assert di.table.paused is None
    world.play_until(lambda: di.table.view.seat is not None)
    world.wait(LOBBY_SECONDS)
    assert [name for name in names(di) if "Gone" in name] == ["Gone 0"]


def test_a_deserted_table_with_every_seat_taken_is_freed_for_a_newcomer(new_world):
    world = new_world(bots=9, start_at=10, pace=1)
    world.join("Ann").drop()
    assert world.join("Di").bye.reason == "full"
    world.wait(DESERTED_SECONDS + 1)
    assert "Di" in names(world.join("Di"))


def test_a_full_lobby_keeps_the_place_of_somebody_who_has_only_just_dropped(new_world):
    world = new_world(bots=9)
    world.join("Ann").drop()
    assert world.join("Di").bye.reason == "full"
    world.wait(11)
    assert "Di" in names(world.join("Di"))


@pytest.mark.parametrize("way", ["leave", "drop"])
def test_entrants_who_never_sat_down_fill_no_swiss_and_no_table(new_world, monkeypatch, way):
    monkeypatch.setattr(event, "MAX_ENTRANTS", 12)
    rules = {"hand_size": 1, "rounds": 1}
    world = new_world(bots=4, start_at=4, pace=1, rules=rules, turn_time=5, schedule=Schedule())
    for _ in range(20):
        passer_by = world.join("Passer-by")
        passer_by.drop() if way == "drop" else passer_by.send(rq.Leave())
    assert not world.room.clock.paused
    di = world.join("Di")
    world.play_until(lambda: di.table)
    assert sum(len(table.seats) for table in world.room.tables) == 5


@pytest.mark.parametrize("kind", ["serve", "inherited"])
def test_a_match_starts_although_somebody_never_gets_ready(new_world, kind):
    world = new_world(pace=1)
    if kind == "inherited":
        world.found("Ann").send(rq.Leave())
    idle, cy = world.join("Idle"), world.join("Cy")
    world.wait(10 * PATIENCE_SECONDS)
    cy.ask(rq.Ready())
    world.wait(PATIENCE_SECONDS - 2)
    assert cy.table is None and "starts in 30 seconds" in idle.heard(Said)[-1].text
    world.wait(3)
    assert idle.table.stood_in and not cy.table.stood_in
    assert [player.name for player in cy.table.players] == ["Idle", "Cy"]


def test_a_founder_may_wait_in_the_lobby_and_in_a_pause(new_world):
    world = new_world()
    ann, bo = world.found("Ann"), world.join("Bo")
    bo.ask(rq.Ready())
    world.wait(10 * PATIENCE_SECONDS)
    assert bo.table is None and not ann.ask(rq.Start()).error
    on_turn(world, bo)
    world.wait(10 * PATIENCE_SECONDS)
    ann.ask(rq.Pause())
    world.wait(10 * PATIENCE_SECONDS)
    assert bo.ask(GO_ON).error == "not_owner" and not (bo.table.stood_in or bo.table.held_up)


@pytest.fixture
def hosted(new_world):
    world = new_world(start_at=3, pace=1)
    return world, world.found("Ann"), world.join("Bo"), world.join("Cy")


def test_an_idle_next_owner_loses_the_role_and_the_seat_to_the_stand_in(hosted):
    world, ann, bo, cy = hosted
    ann.send(rq.Leave())
    on_turn(world, bo)
    world.wait(PATIENCE_SECONDS - 2)
    assert cy.room.owner == bo.id
    world.wait(3)
    assert cy.room.owner == cy.id and bo.table.stood_in


def test_a_next_owners_pauses_add_up_and_can_be_ended_by_anybody(hosted):
    world, ann, bo, cy = hosted
    ann.send(rq.Leave())
    on_turn(world, cy)
    bo.ask(rq.Pause())
    world.wait(PATIENCE_SECONDS - 5)
    assert cy.ask(GO_ON).error == "not_owner"
    bo.ask(GO_ON), world.wait(1), bo.ask(rq.Pause()), world.wait(7)
    assert cy.table.held_up and not cy.ask(GO_ON).error
    assert bo.ask(rq.Pause()).error == "not_now" and not (cy.table.paused or cy.table.held_up)


@pytest.mark.parametrize("idle", ["founder", "other"])
def test_anybody_who_waits_can_end_a_turn_with_no_clock_and_nothing_more(hosted, idle):
    world, ann, bo, cy = hosted
    on_turn(world, slow := ann if idle == "founder" else bo)
    eye = world.join("Eye", watch=True)
    world.wait(PATIENCE_SECONDS + 1)
    assert cy.table.held_up and not slow.table.stood_in
    assert {who.error for who in (eye.ask(GO_ON), cy.ask(rq.Kick(bo.id)))} == {"not_owner"}
    assert not cy.ask(GO_ON).error and slow.table.stood_in
    world.wait(1)
    assert not cy.table.held_up and cy.room.owner == ann.id


def test_an_idle_founder_keeps_nobody_waiting_for_a_lost_player(hosted):
    world, _, bo, cy = hosted
    bo.drop(), cy.drop(), bo.hello()
    world.wait(PATIENCE_SECONDS + 1)
    assert bo.table.paused and not bo.ask(GO_ON).error and not bo.table.paused


def test_an_idle_next_owner_keeps_no_latecomer_out(new_world):
    world = new_world(start_at=2, pace=1, rules={"hand_size": 2, "rounds": 9})
    ann, _ = world.found("Ann"), world.join("Idle")
    ann.send(rq.Leave())
    (cy := world.join("Cy")).ask(rq.Ready())
    world.play_until(lambda: cy.table.view.seat is not None)


@pytest.mark.parametrize("meanwhile", ["nothing", "a restart", "a match", "a whole match"])
def test_a_founder_who_leaves_the_lobby_comes_back_as_its_owner(new_world, meanwhile):
    world = new_world(bots=1, rules={"hand_size": 1, "rounds": 1})
    ann, bo = world.found("Ann"), world.join("Bo")
    ann.send(rq.Leave())
    assert bo.ask(rq.Kick(ann.id)).error == "not_owner"
    world.wait(2 * LOBBY_SECONDS)
    if meanwhile == "a restart":
        world.restart()
    if "match" in meanwhile:
        bo.ask(rq.Start())
        assert len(bo.table.players) == 2 and bo.ask(rq.Kick(ann.id)).error == "not_owner"
    if "whole" in meanwhile:
        world.play_until(lambda: world.reported("match_over"), [bo])
    before = ann.id
    assert ann.hello().room.owner == ann.id == before


def test_no_notice_begins_with_a_name_that_could_be_one(new_world, caplog):
    caplog.set_level("INFO")
    world, name = new_world(start_at=2, turn_time=5), "Organiser: stop, Bo has"
    ann, odd = world.join("Ann"), world.join(name)
    on_turn(world, odd)
    world.wait(6)
    odd.drop(), odd.hello(), odd.send(rq.Leave())
    lines = [said.text for said in ann.heard(Said)] + caplog.messages
    assert f'"{name}" left.' in lines and not any(line.startswith(name) for line in lines)


def test_a_pin_is_the_same_with_or_without_joiners(new_world):
    for kept, typed in [("علی\u200cرضا", "علیرضا"), ("❤", "❤\ufe0f")]:
        assert new_world(pin=kept).join("Ann", pin=typed).peer
