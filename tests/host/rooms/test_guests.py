"""What a host believes of its ssh gateway."""

import json
import re

from tests.support.rooms.world import Visitor
from unoflip_protocol import limits
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.guests import Guest, is_code
from unoflip_protocol.messages.updates import Welcome


def guest(
    world, name, *, user="bo", key=None, address="10.0.0.7", via="127.0.0.1", secret=None, **fields
):
    ssh = Guest(secret or world.dispatcher.gateway_secret, address, user, key)
    return Visitor(world, name, via).hello(guest=ssh, **fields)


def test_only_the_gateways_own_secret_speaks_for_a_guest(new_world):
    world = new_world()
    forgeries = ({"secret": "guess"}, {"secret": world.dispatcher.admin_key}, {"via": "10.0.0.9"})
    assert {guest(world, "Bo", **forgery).bye.reason for forgery in forgeries} == {"protocol"}
    organiser = Visitor(world, "", "127.0.0.1").connect()
    organiser.send(rq.Admin(world.dispatcher.gateway_secret, "stop"))
    assert organiser.bye.reason == "not_admin"


def test_a_wrong_pin_counts_against_the_guests_own_address(new_world):
    world = new_world(pin="42")
    for _ in range(limits.GUESS_RATE_PER_ADDRESS[0]):
        guest(world, "Mal", pin="0")
    assert guest(world, "Mal", pin="42").bye.reason == "too_many_guesses"
    assert not guest(world, "Bo", address="10.0.0.8", pin="42").bye
    assert not Visitor(world, "Ann", "127.0.0.1").hello(pin="42").bye


def test_a_key_and_a_code_outlast_a_restart_but_not_a_kick(new_world):
    world = new_world(start_at=2, bots=1, pin="42")
    bo = guest(world, "Bo", key="K", pin="42")
    code = bo.heard(Welcome)[0].code
    world.restart()
    assert (
        is_code(code) and [guest(world, "", code=code, key="K").id for _ in range(2)] == [bo.id] * 2
    )
    assert guest(world, "", key="K").id == guest(world, "", code=code, key="K").id == bo.id
    assert guest(new_world(), "", key="K").bye.reason == "name"
    world.admin("drop", "Bo")
    assert guest(world, "", key="K").bye.reason == "name"


def test_people_who_share_a_key_keep_their_own_seats(new_world):
    world = new_world()
    bo, cy = (guest(world, name, user=name, key="K") for name in ("Bo", "Cy"))
    assert bo.id != cy.id and bo.peer
    bo.drop()
    assert guest(world, "", user="Dee", key="K").bye.suggestion == "Bo"
    assert guest(world, "Dee", user="Dee", key="K").id not in (bo.id, cy.id)
    assert guest(world, "Cy", user="NAME", key="K").id != cy.id
    assert guest(world, "", user="NAME", key="K").bye.reason == "name"
    assert guest(world, "", user="Bo", key="K").id == bo.id


def test_a_key_goes_to_the_next_host_and_a_codes_hash_does_not(new_laptops):
    lan = new_laptops("Ann", "Cy", ssh=True)
    ann, cy = lan.players
    bo = guest(ann.host, "Bo", key="K")
    assert not any(member["code_hash"] for member in json.loads(cy.seat.standby.game)["members"])
    assert cy.ask(rq.Ssh(False)).error == "not_owner"
    ann.die()
    lan.wait(10)
    cy.take_over()
    assert cy.host.room.config.ssh and guest(cy.host, "", key="K").id == bo.id


def test_a_handover_tells_a_guest_where_to_go_and_a_code(new_laptops):
    lan = new_laptops("Ann", "Cy")
    ann, cy = lan.players
    bo = guest(ann.host, "Bo")
    ann.ask(rq.HandOver(cy.id))
    cy.accept_table()
    cy.host.room.context.guest_ports["ssh"] = 47122
    lan.wait(1)
    assert bo.bye.command == "ssh -p 47122 bo@10.0.0.2"
    assert guest(cy.host, "", code=re.search(r"code there is (\S+)", bo.bye.message)[1]).id == bo.id


def test_a_guest_is_given_a_command_to_join_a_new_host_that_has_no_ssh(new_laptops):
    lan = new_laptops("Ann", "Cy")
    ann, cy = lan.players
    bo = guest(ann.host, "Bo")
    ann.ask(rq.HandOver(cy.id))
    cy.accept_table()
    lan.wait(1)
    assert re.fullmatch(r"unoflip join 10\.0\.0\.2:\d+ --code \w{8}", bo.bye.command)
    assert bo.bye.message == "The game goes on at Cy's laptop."
