"""Players who drop or leave, and hosts that die."""

import pytest

from tests.support.rooms.world import Visitor
from unoflip_host.model.members import STAND_IN_SECONDS
from unoflip_host.rooms.membership import LOBBY_SECONDS
from unoflip_host.rooms.pauses.outage import RETURN_SECONDS
from unoflip_host.rooms.single.desertion import DESERTED_SECONDS
from unoflip_protocol.messages import requests as rq


@pytest.fixture
def playing(new_world):
    def start(*, hosted=True):
        world = new_world(pace=1, start_at=4, bots=1)
        ann = world.found("Ann") if hosted else world.join("Ann")
        return world, ann, world.join("Bo"), world.join("Cy")

    return start


def presence(observer, name):
    return next(player.presence for player in observer.table.players if player.name == name)


def test_the_stand_in_plays_after_a_grace_until_the_owner_returns(playing):
    world, ann, bo, cy = playing()
    bo.drop()
    world.wait(STAND_IN_SECONDS - 1.5)
    assert presence(ann, "Bo") == "away"
    world.wait(2)
    assert presence(ann, "Bo") == "stand_in"
    seat = bo.table.view.seat
    world.play_until(
        lambda: any(move.seat == seat for move in world.table.move_log.moves), [ann, cy]
    )
    bo.hello()
    assert (presence(ann, "Bo"), bo.table.view) == ("here", world.table.move_log.round.view(seat))


def test_a_token_replaces_a_half_open_connection_and_a_name_never_does(playing):
    world, _, bo, _ = playing()
    impostor = world.join("Bo", token="guess")
    assert (impostor.table.view.seat, bo.bye) == (None, None)
    again = world.join("Anybody", token=bo.token)
    assert (bo.bye.reason, again.table.view.hand) == ("replaced", bo.table.view.hand)


def test_the_table_waits_when_all_remote_players_drop(playing):
    world, ann, bo, cy = playing()
    bo.drop(), cy.drop()
    prompt = ann.table.prompt
    world.wait(300)
    bo.hello()
    world.wait(300)
    assert (ann.table.paused, ann.table.prompt) == ("waiting", prompt)
    cy.inbox.clear()
    cy.hello()
    assert ann.table.paused is None
    assert not any(getattr(message, "paused", None) for message in cy.inbox)


def test_the_owner_can_go_on_without_them(playing):
    _, ann, bo, cy = playing()
    bo.drop(), cy.drop()
    ann.ask(rq.Pause(False))
    assert (ann.table.paused, presence(ann, "Bo")) == (None, "stand_in")


def test_a_restart_continues_at_the_same_move_once_everybody_is_back(playing):
    world, *players = playing()
    world.play_until(
        lambda: players[0].table.round == 2 and len(world.table.move_log.moves) > 9, players
    )
    before = [(p.table.prompt, p.table.view, p.table.players) for p in players]
    world.restart()
    world.wait(300)
    for player in players:
        assert world.room.clock.paused == "waiting"
        player.hello()
    assert [(p.table.prompt, p.table.view, p.table.players) for p in players] == before
    assert players[0].table.paused is None


def test_a_headless_table_doesnt_wait_for_ever_once_somebody_is_back(playing):
    world, ann, *_ = playing(hosted=False)
    world.restart()
    ann.hello()
    world.wait(RETURN_SECONDS + 1)
    assert (ann.table.paused, presence(ann, "Bo")) == (None, "stand_in")


def test_the_owners_role_passes_on_and_comes_back(playing):
    world, ann, bo, _ = playing()
    ann.ask(rq.Leave())
    assert (bo.room.owner, presence(bo, "Ann")) == (bo.id, "stand_in")
    ann.hello()
    assert bo.room.owner == ann.id
    ann.drop()
    assert bo.room.owner != bo.id
    world.wait(STAND_IN_SECONDS + 1)
    assert bo.room.owner == bo.id


def test_the_role_passes_on_while_the_table_waits_for_its_owner(playing):
    world, _, bo, _ = playing()
    world.restart()
    bo.hello()
    world.wait(STAND_IN_SECONDS + 1)
    assert not bo.ask(rq.Pause(False)).error
    assert bo.table.paused is None


def test_a_players_host_saves_and_exits_when_nobody_is_left(playing):
    world, *players = playing()
    for player in players:
        player.ask(rq.Leave())
    prompt = world.table.move_log.prompt
    world.wait(DESERTED_SECONDS + 2)
    assert (world.room.farewell.reason, world.table.move_log.prompt) == ("suspended", prompt)
    assert not world.store.load().room.finished


def test_a_headless_table_is_freed_when_everybody_quits(playing):
    world, *players = playing(hosted=False)
    for player in players:
        player.ask(rq.Leave())
    assert world.room.saved.phase == "lobby"


def test_a_deserted_headless_table_is_freed_only_for_somebody_who_wants_it(playing):
    world, *players = playing(hosted=False)
    for player in players:
        player.drop()
    world.wait(DESERTED_SECONDS * 2)
    assert not world.reported("match_over")
    world.join("Di").ask(rq.Ready())
    world.wait(2)
    assert world.reported("match_over")


def test_a_reseat_code_works_once_and_ends_the_old_token(playing):
    world, _, bo, _ = playing(hosted=False)
    code = world.admin("reseat", "bO").data["code"]
    moved = world.join("Laptop", code=code.lower())
    assert (moved.id, moved.table.view.hand) == (bo.id, bo.table.view.hand)
    assert bo.hello().bye.reason == "kicked"
    assert Visitor(world, "Thief").hello(code=code).bye.reason == "code"


def test_a_player_on_the_hosts_machine_is_no_sign_that_the_wifi_works(new_world):
    world = new_world(start_at=3)
    local = Visitor(world, "Local", "127.0.0.1").hello()
    for remote in [world.join("Ann"), world.join("Bo")]:
        remote.drop()
    world.wait(300)
    assert local.table.paused == "waiting"


def test_on_one_machine_a_lost_player_gets_the_stand_in(new_world):
    world = new_world(start_at=2, pace=1)
    ann, bo = (Visitor(world, name, "127.0.0.1").hello() for name in ("Ann", "Bo"))
    bo.drop()
    world.wait(STAND_IN_SECONDS + 1)
    assert (ann.table.paused, presence(ann, "Bo")) == (None, "stand_in")


def test_somebody_long_gone_is_not_dealt_into_the_next_match(new_world):
    world = new_world(start_at=3, bots=1, rules={"scoring": "single"})
    ann, bo = world.join("Ann"), world.join("Bo")
    bo.drop()
    world.wait(LOBBY_SECONDS + 1)
    world.play_until(lambda: world.reported("match_over"), [ann])
    assert [member.name for member in ann.room.members] == ["Ada Bot", "Ann"]


def test_a_series_stopped_between_matches_can_be_resumed(new_world):
    world = new_world(start_at=2, bots=2, matches=3, pace=1, rules={"scoring": "single"})
    world.play_until(lambda: world.reported("match_over"))
    world.admin("stop")
    world.restart()
    world.play_until(lambda: world.room.farewell)
    assert [report["match"] for report in world.reported("match_over")] == [1, 2, 3]
