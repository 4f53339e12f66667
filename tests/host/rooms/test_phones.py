"""Guests in browsers: their keys, their locked phones, and their way to a new host."""

import json

import pytest

from tests.support.positions import position
from tests.support.rooms.world import Visitor
from unoflip_host.model.members import LOCKED_TURN_SECONDS
from unoflip_host.model.schema import Schedule
from unoflip_host.rooms.single.desertion import DESERTED_SECONDS
from unoflip_protocol import limits
from unoflip_protocol.features import CLAIMS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.guests import NOT_ENCRYPTED, Guest
from unoflip_protocol.messages.updates import Said, Welcome

KEY = "5eed" * 8


def phone(world, name="", key=KEY, address="10.0.0.7", picked_seat=False, **fields):
    secret = world.dispatcher.gateway_secret
    guest = Guest(secret, address, key=key, route="web", picked_seat=picked_seat)
    return Visitor(world, name, "127.0.0.1").hello(guest=guest, features=(CLAIMS,), **fields)


def said(visitor):
    return [each.text for each in visitor.heard(Said)]


@pytest.fixture
def grans_turn(new_world):
    """Ann hosts, and it is Gran's turn."""

    def make(**options):
        world = new_world(web=True, pace=1, **options)
        ann, gran = world.found("Ann"), phone(world, "Gran")
        ann.ask(rq.Start())
        world.stack(position("red 3", ["red 1, red 2", "red 4, red 5, red 6"], turn=1))
        ann.inbox.clear()
        return world, ann, gran

    return make


def test_a_key_opens_its_seat_with_no_name_or_pin_and_only_its_hash_is_saved(new_world):
    world = new_world(web=True, pin="42")
    gran = phone(world, "Gran", pin="42")
    assert gran.heard(Welcome)[0].code is None
    world.restart()
    assert phone(world).id == gran.id and phone(world, key="other").bye.reason == "pin"
    files = world.store.path.parent.glob("world-*")
    assert not any(KEY.encode() in file.read_bytes() for file in files)


def test_a_wrong_pin_counts_against_the_phones_own_address(new_world):
    world = new_world(pin="42")
    tries, _ = limits.GUESS_RATE_PER_ADDRESS
    assert {phone(world, "Eve", pin="0").bye.reason for _ in range(tries)} == {"pin"}
    assert phone(world, "Eve", pin="42").bye.reason == "too_many_guesses"
    assert phone(world, "Gran", address="10.0.0.8", pin="42").id


def test_locking_is_no_news_and_no_pause(grans_turn):
    world, ann, gran = grans_turn()
    for _ in range(3):
        gran.drop()
        world.wait(LOCKED_TURN_SECONDS - 2)
        assert ann.room.locked_phones == [gran.id] and ann.room.members[1].connected
        assert ann.table.paused is None and ann.table.players[1].presence == "here"
        gran = phone(world)
    assert said(ann) == [] and not ann.table.held_up and gran.table.view.my_turn
    assert world.room.saved.barred == []


@pytest.mark.parametrize("turn_time", [0, 60])
def test_a_turn_that_has_waited_ten_seconds_is_told_and_may_go_to_the_stand_in(
    grans_turn, turn_time
):
    world, ann, gran = grans_turn(turn_time=turn_time)
    gran.drop()
    world.wait(LOCKED_TURN_SECONDS + 20)
    assert said(ann) == ["It is Gran's turn, but their phone is locked."]
    assert ann.table.held_up and ann.table.paused is None and not ann.table.view.my_turn
    ann.ask(rq.Pause(False))
    world.wait(3)
    assert ann.table.players[1].presence == "stand_in" and ann.table.view.my_turn
    assert phone(world).table.players[1].presence == "here"


def test_a_phone_that_is_locked_on_somebody_elses_turn_keeps_nobody_waiting(grans_turn):
    world, ann, gran = grans_turn()
    gran.move(gran.table.view.plays[0])
    gran.drop()
    world.wait(50)
    assert ann.table.view.my_turn and said(ann) == []


@pytest.mark.parametrize("schedule", [None, Schedule()], ids=["table", "tournament"])
def test_a_game_whose_phones_have_all_gone_is_not_played_out_by_stand_ins(new_world, schedule):
    world = new_world(web=True, start_at=2, turn_time=30, pace=1, schedule=schedule)
    phones = [phone(world, "Gran"), phone(world, "Max", key="max")]
    for each in phones:
        each.drop()
    world.wait(20)
    assert world.room.clock.paused is None
    world.wait(3600)
    assert world.room.clock.paused == "waiting" and not world.reported("round_over")
    assert phone(world).table.paused is None


def test_nor_is_one_whose_phone_locks_after_the_stand_in_took_over(new_world):
    world = new_world(web=True, start_at=2, bots=1, turn_time=5, pace=1)
    gran = phone(world, "Gran")
    world.play_until(lambda: gran.table.stood_in)
    gran.drop()
    assert world.room.clock.paused == "waiting"


def test_phones_that_are_shut_out_are_away(grans_turn):
    world, ann, gran = grans_turn()
    gran.drop()
    ann.ask(rq.Web(False))
    world.wait(2)
    assert not ann.room.members[1].connected and "Gran lost the connection." in said(ann)


def test_coming_back_is_news_if_going_was(grans_turn):
    world, ann, gran = grans_turn()
    gran.ask(rq.Leave())
    phone(world)
    assert said(ann)[0] == "Gran left." and said(ann)[-1] == "Gran is back."


def test_a_latecomer_can_end_the_wait_for_a_locked_phone(new_world):
    world = new_world(web=True, start_at=2, bots=1)
    phone(world, "Gran").drop()
    bo = world.join("Bo")
    world.wait(LOCKED_TURN_SECONDS + 2)
    assert bo.table.held_up and not bo.ask(rq.Pause(False)).error


def test_a_headless_table_of_locked_phones_is_freed_in_the_end(new_world):
    world = new_world(web=True, start_at=2, bots=1)
    phone(world, "Gran").drop()
    world.wait(DESERTED_SECONDS + 5)
    world.join("Bo").ask(rq.Ready())
    world.wait(2)
    assert world.reported("match_over")


def test_a_locked_phone_is_no_witness_that_the_wifi_works(new_world):
    world = new_world(web=True, pace=1)
    ann, bo, gran = world.found("Ann"), world.join("Bo"), phone(world, "Gran")
    ann.ask(rq.Start())
    gran.drop(), bo.drop()
    assert ann.table.paused == "waiting"
    assert bo.hello().table.paused is None


def test_a_place_in_the_lobby_is_kept_until_the_table_is_full(new_world):
    world = new_world(web=True, bots=7)
    ann, gran = world.found("Ann"), phone(world, "Gran")
    gran.drop()
    world.wait(3600)
    world.join("Bo")
    assert "Gran" in [member.name for member in ann.room.members]
    world.join("Cy")
    assert "Gran" not in [member.name for member in ann.room.members]
    assert phone(world).bye.reason == "name"


def test_a_lobby_waits_for_a_locked_phone_only_if_it_is_not_ready(new_world):
    world = new_world(web=True, bots=1)
    ann, gran = world.found("Ann"), phone(world, "Gran")
    gran.drop()
    ann.ask(rq.Ready())
    assert ann.room.phase == "lobby"
    ann.ask(rq.Ready(False))
    gran = phone(world)
    gran.ask(rq.Ready()), gran.drop()
    ann.ask(rq.Ready())
    assert [player.name for player in ann.table.players] == ["Ada Bot", "Ann", "Gran"]


def test_a_locked_phone_stays_checked_in(new_world):
    world = new_world(web=True, start_at=2, turn_time=30, schedule=Schedule())
    phone(world, "Gran").drop()
    world.wait(3600)
    assert {player.name for player in world.join("Bo").table.players} == {"Bo", "Gran"}


def test_a_locked_phone_is_no_person_when_hosts_compare_and_its_seat_can_be_asked_for(grans_turn):
    world, ann, gran = grans_turn()
    assert world.room.members[gran.id].is_present
    gran.drop()
    assert not world.room.members[gran.id].is_present
    laptop = world.join("Gran")
    laptop.ask(rq.Claim(gran.id))
    ann.ask(rq.Answer(ann.room.proposals[0].id, True))
    assert laptop.id == gran.id and phone(world).bye.reason == "name"


def test_a_kicked_phones_key_opens_nothing(grans_turn):
    world, ann, gran = grans_turn()
    gran.drop()
    ann.ask(rq.Kick(gran.id))
    assert phone(world).bye.reason == "name"


def test_only_the_founder_lets_phones_in_and_is_warned(new_world):
    world = new_world()
    ann, bo = world.found("Ann"), world.join("Bo")
    assert bo.ask(rq.Web()).error == "not_owner" and not world.room.config.web
    ann.ask(rq.Web())
    assert world.room.config.web and NOT_ENCRYPTED in said(ann)


def test_a_handover_sends_the_page_on_with_a_code(new_laptops):
    lan = new_laptops("Ann", "Cy", web=True)
    ann, cy = lan.players
    gran = phone(ann.host, "Gran")
    ann.ask(rq.HandOver(cy.id))
    cy.accept_table()
    gran = phone(ann.host)  # it reloads, after the game was copied
    lan.wait(1)
    assert gran.bye.page == "http://10.0.0.2:47180"
    for _ in range(2):  # the second time, the code is used up and the new key counts
        assert phone(cy.host, key="new", code=gran.bye.code).id == gran.id


def test_after_a_takeover_play_waits_while_a_phone_picks_its_seat(new_laptops):
    lan = new_laptops("Ann", "Cy", web=True, pace=1, pin="42")
    ann, cy = lan.players
    gran = phone(ann.host, "Gran", pin="42")
    ann.ask(rq.Start())
    assert {member["route"] for member in json.loads(cy.seat.standby.game)["members"]} == {"client"}
    ann.die()
    lan.wait(10)
    cy.take_over()
    lan.wait(600)
    assert cy.table.paused == "waiting" and cy.room.missing_phones == [gran.id]
    assert phone(cy.host, key="new").bye.names == []  # not before the PIN
    assert phone(cy.host, key="new", pin="42").bye.names == ["Gran"]
    again = phone(cy.host, "Gran", key="new", pin="42", picked_seat=True)
    assert again.table.view.seat is None
    cy.answer(True)
    assert again.id == gran.id and cy.table.paused is None
    assert phone(cy.host, key="new").id == gran.id
