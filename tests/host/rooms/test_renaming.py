"""Changing one's own name in the lobby."""

import pytest

from unoflip_host.model.schema import Schedule
from unoflip_net.text import MAX_NAME
from unoflip_protocol.features import RENAMING
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said, Welcome


def names(visitor):
    return [member.name for member in visitor.room.members]


def test_a_new_name_is_told_to_everybody_and_outlasts_a_restart(new_world):
    world = new_world()
    ann, bo, eye = world.join("Ann"), world.join("Bo"), world.join("Eye", watch=True)
    assert RENAMING in bo.heard(Welcome)[0].features
    assert not bo.ask(rq.Rename("  Zoë\x1b ")).error and not eye.ask(rq.Rename("Spy")).error
    assert names(ann) == ["Ann", "Zoë", "Spy"]
    assert "Bo is now called Zoë." in [said.text for said in ann.heard(Said)]
    world.restart()
    assert bo.hello().heard(Welcome)[-1].name == "Zoë"


def test_a_name_that_is_taken_is_numbered_but_ones_own_may_change_its_case(new_world):
    world = new_world()
    ann, bo = world.join("ann"), world.join("Bo")
    ann.ask(rq.Rename("Ann"))
    bo.ask(rq.Rename("ANN"))
    assert names(ann) == ["Ann", "ANN 2"]


@pytest.mark.parametrize("name", ["", " \t", "x" * (MAX_NAME + 1), "Bo"])
def test_a_bad_name_changes_nothing(new_world, name):
    bo = new_world().join("Bo")
    assert bo.ask(rq.Rename(name)).error == "name" and names(bo) == ["Bo"]


def test_nobody_can_flood_the_lobby_with_names(new_world):
    bo = new_world().join("Bo")
    assert "too_fast" in [bo.ask(rq.Rename(f"Bo{number}")).error for number in range(12)]


def test_a_name_changes_only_between_matches_and_keeps_its_wins(new_world):
    world = new_world(bots=1, rules={"hand_size": 1, "rounds": 1})
    bo = world.found("Bo")
    bo.ask(rq.Start())
    assert bo.ask(rq.Rename("Zoë")).error == "not_now"
    world.play_until(lambda: world.room.saved.phase == "lobby", [bo])
    world.room.members[bo.id].set_wins(3)
    bo.ask(rq.Rename("Zoë"))
    assert "Zoë" in [row.name for row in bo.room.standings]
    bo.ask(rq.Start())
    assert world.room.members[bo.id].saved.wins == 3


def test_a_tournament_refuses(new_world):
    bo = new_world(schedule=Schedule()).join("Bo")
    assert RENAMING not in bo.heard(Welcome)[0].features
    assert "only the organiser can change a name" in bo.ask(rq.Rename("Zoë")).message


def test_a_new_name_goes_to_the_next_host(new_laptops):
    lan = new_laptops("Ann", "Bo", "Cy")
    ann, bo, cy = lan.players
    bo.ask(rq.Rename("Zoë"))
    ann.die()
    lan.wait(10)
    cy.take_over()
    lan.wait(1)
    assert bo.world is cy.host and names(bo) == ["Ann", "Zoë", "Cy"]
