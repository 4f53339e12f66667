"""A new or restarted host waits for guests over ssh, who can't come back by themselves."""

import json

import pytest

from tests.support.rooms.attendees import GatewayGuest
from tests.support.rooms.world import Visitor
from unoflip_host.model.schema import Schedule
from unoflip_protocol.features import CLAIMS
from unoflip_protocol.limits import GUEST_SECONDS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.guests import Guest


def over_ssh(world, name, **facts):
    guest = Guest(world.dispatcher.gateway_secret, "10.0.0.7", name, **facts)
    return Visitor(world, name, "127.0.0.1").hello(guest=guest, features=(CLAIMS,))


@pytest.fixture
def moved(new_laptops):
    """Bo hosts Cy now, and Max and Pat are not back."""

    def make(how, start=True):
        lan = new_laptops("Ann", "Bo", "Cy", ssh=True, pace=1)
        ann, bo, cy = lan.players
        lan.add_guest("Max"), lan.add_guest("Pat")
        if start:
            ann.ask(rq.Start())
        if how == "handover":
            ann.ask(rq.HandOver(bo.id))
            bo.accept_table()
        else:
            if how == "an older host's copy":
                copy = json.loads(bo.seat.standby.game)
                for member in copy["members"]:
                    del member["route"], member["ssh_key"]
                bo.seat.standby.game = json.dumps(copy).encode()
                lan.ledgers[bo.seat.standby.game] = []
            ann.die()
            lan.wait(10)
            bo.take_over()
        lan.wait(2)
        return lan, bo, cy

    return make


def missing(player):
    return [m.name for m in player.room.members if m.id in player.room.missing_guests]


@pytest.mark.parametrize("how", ["takeover", "handover", "an older host's copy"])
def test_play_waits_until_the_last_guest_is_back(moved, how):
    lan, bo, cy = moved(how)
    lan.wait(2 * GUEST_SECONDS)
    assert cy.table.paused == "waiting" and missing(cy) == ["Max", "Pat"]
    assert cy.ask(rq.Pause(False)).error == "not_owner"
    for name, rest in (("Max", ["Pat"]), ("Pat", [])):
        assert cy.table.paused
        code = bo.host.admin("reseat", name).data["code"]
        bo.host.join(name, code=code)
        assert missing(cy) == rest
    assert cy.table.paused is None


def test_whoever_runs_the_table_can_go_on_and_the_guests_are_still_shown(moved):
    lan, bo, cy = moved("takeover")
    bo.ask(rq.Pause(False))
    assert cy.table.paused is None and missing(cy) == ["Max", "Pat"]
    assert [player.presence for player in cy.table.players[3:]] == ["stand_in"] * 2
    GatewayGuest(lan, "Max").ssh(bo).drop()
    assert missing(cy) == ["Pat"] and cy.table.paused is None


def test_a_lobby_keeps_their_places_and_doesnt_start_by_itself(moved):
    lan, bo, cy = moved("takeover", start=False)
    bo.ask(rq.Ready()), cy.ask(rq.Ready())
    lan.wait(2 * GUEST_SECONDS)
    assert cy.room.phase == "lobby" and missing(cy) == ["Max", "Pat"]
    bo.ask(rq.Start())
    assert cy.table.paused is None


KNOCKOUT = {"schedule": Schedule(format="knockout", table_size=2), "turn_time": 5}


@pytest.mark.parametrize("options", [{}, KNOCKOUT], ids=["table", "knockout"])
@pytest.mark.parametrize("comes_back", [True, False])
def test_a_headless_game_waits_three_minutes(new_world, options, comes_back):
    world = new_world(ssh=True, start_at=2, pace=1, **options)
    bo, guest = world.join("Bo"), over_ssh(world, "Max", key="K")
    world.restart()
    world.wait(600)  # nobody is kept waiting yet
    bo.hello()
    world.wait(GUEST_SECONDS - 2)
    assert bo.table.paused == "waiting" and bo.room.missing_guests == [guest.id]
    if comes_back:
        over_ssh(world, "Max", key="K")
    world.wait(3)
    assert bo.table.paused is None
    assert world.room.members[guest.id].presence == ("here" if comes_back else "stand_in")


def test_a_tournament_doesnt_start_by_itself_without_a_guest_who_had_checked_in(new_world):
    world = new_world(ssh=True, start_at=2, **KNOCKOUT)
    over_ssh(world, "Max")
    world.restart()
    bo, _ = world.join("Bo"), world.join("Cy")
    world.wait(GUEST_SECONDS - 2)
    assert bo.room.phase == "lobby"
    world.wait(3)
    assert bo.room.phase == "playing"


def test_nobody_waits_for_guests_once_ssh_is_off(new_world):
    world = new_world(start_at=2)
    bo, _ = world.join("Bo"), over_ssh(world, "Max")
    world.restart()
    bo.hello()
    world.wait(40)
    assert bo.table.paused is None and not bo.room.missing_guests


@pytest.mark.parametrize(("name", "lost_code"), [("Max", False), ("Guest", True), ("Zed", False)])
def test_a_full_table_lets_in_whoever_may_have_had_a_seat(new_world, name, lost_code):
    world = new_world(bots=8)
    world.found("Ann"), over_ssh(world, "Max")
    again = over_ssh(world, name, lost_code=lost_code)
    assert (again.bye.reason if again.bye else "in") == ("full" if name == "Zed" else "in")
