"""The sign-up list, and waiting for the start."""

import logging

import pytest

from unoflip_host.model.schema import Signup
from unoflip_protocol.features import ROSTER
from unoflip_protocol.messages import requests as rq

ASKS = {"features": (ROSTER,)}


@pytest.fixture
def signed_up(event):
    def make(*names, **options):
        world = event(**options)
        signups = [Signup(id=n, name=name, seed=n) for n, name in enumerate(names, 1)]
        world.room.roster.load(signups)
        world.flush()
        return world

    return make


def expected(world):
    return world.admin("status").data["progress"]["expected"]


def test_arrivals_pick_from_the_names_not_yet_taken(signed_up):
    world = signed_up("Ann Lee", "Bo", "Cy")
    assert world.join("BO", **ASKS).room.members[0].name == "Bo"
    assert world.join("ann", **ASKS).bye.names == ["Ann Lee", "Cy"]
    ann = world.join("Ann Lee", **ASKS)
    assert world.join("Ann Lee", **ASKS).bye.names == ["Cy"] == ann.room.progress.expected
    ann.ask(rq.Leave())
    world.restart()
    assert expected(world) == ["Ann Lee", "Cy"]


def test_walk_ins_and_onlookers_take_nobodys_name(signed_up):
    world = signed_up("Ann", "Di 2")
    world.join("Ann", watch=True), world.join("Di"), world.join("Di")
    assert [m.name for m in world.join("Ann").room.members] == ["Ann 2", "Di", "Di 3", "Ann"]


def test_the_list_is_behind_the_pin(signed_up):
    world = signed_up("Ann")
    world.room.config.pin = "42"
    assert world.join("Eve", **ASKS).bye.names == []


@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_seeds_set_the_first_stage(signed_up, format_):
    world = signed_up(*"ABCDEF", format=format_, start_at=7, table_size=2)
    for name in ["Walk-in", *"FEDCBA"]:
        world.join(name)
    seated = [{member.name for member in table.seats} for table in world.room.tables]
    first = {"swiss": [{"A", "F"}, {"B", "E"}, {"C", "D"}]}
    assert seated == first.get(format_, [{"B", "Walk-in"}, {"C", "F"}, {"D", "E"}])


def test_the_organiser_mends_the_list(signed_up):
    world = signed_up("Jhon", "Robert", "Cy", "Dee")
    world.join("Jhon"), world.join("Bob")
    for command in (("rename", "jhon", "John"), ("rename", "Bob", "Robert"), ("drop", "Cy")):
        assert world.admin(*command).ok
    assert expected(world) == ["Dee"] and world.room.roster.seed("John") == 1
    assert not world.admin("rename", "Dee", "john").ok
    world.admin("undo"), world.admin("undo")
    world.restart()
    assert expected(world) == ["Robert", "Dee"] and world.room.roster.seed("Jhon") == 1


def test_loading_the_sheet_again_keeps_what_the_organiser_did(signed_up):
    world = signed_up("Jhon", "Bo", "Cy")
    world.admin("rename", "Jhon", "John"), world.admin("drop", "Bo")
    world.room.roster.load([Signup(id=1, name=name, seed=7) for name in ("Al", "Bo", "Jhon")])
    assert expected(world) == ["John", "Al"] and world.room.roster.seed("John") == 7
    world.admin("undo")
    assert expected(world) == ["Jhon", "Al"]


def test_an_entrant_with_the_lid_shut_stays_entered(event):
    world = event(bots=1)
    ann = world.join("Ann")
    ann.drop()
    world.wait(3600)
    world.admin("start")
    assert ann.hello().table.view.seat is not None and not ann.table.stood_in


def test_a_place_that_lapses_at_a_table_is_logged(new_world, caplog):
    caplog.set_level(logging.INFO)
    world = new_world()
    world.join("Ann").drop()
    world.wait(61)
    assert "Ann is away, and has lost their place" in caplog.text
