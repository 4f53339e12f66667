import logging

from tests.support.rooms.world import Visitor
from unoflip_protocol import limits
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import AdminReply, Info


def test_a_pin_keeps_out_players_and_spectators_but_not_a_returning_token(new_world):
    world = new_world(pin="4711")
    for fields in ({}, {"watch": True}, {"pin": "4712"}):
        stranger = world.join("Eve", **fields)
        assert stranger.inbox == [stranger.bye] and stranger.bye.reason == "pin"
    ann = world.join("Ann", pin="4711")
    ann.drop()
    assert ann.hello().bye is None


def test_guesses_are_limited_for_each_address_and_in_all(new_world):
    world = new_world(pin="4711")

    def knock(address, pin):
        bye = Visitor(world, "Eve", address).hello(pin=pin).bye
        return bye and bye.reason

    assert [knock("10.0.0.1", "0") for _ in range(5)] == ["pin"] * 5
    assert knock("10.0.0.1", "4711") == "too_many_guesses"
    assert knock("10.0.0.2", "4711") is None
    assert [knock(f"10.0.1.{n}", "0") for n in range(60)][-1] == "too_many_guesses"
    world.wait(60)
    assert knock("10.0.0.1", "4711") is None


def test_secrets_reach_no_log_probe_or_other_player_and_tokens_no_file(new_world, caplog):
    caplog.set_level(logging.DEBUG)
    world = new_world(pin="open-sesame", start_at=2)
    ann, bo = world.join("Ann", pin="open-sesame"), world.join("Bo", pin="open-sesame")
    prober = Visitor(world, "").connect()
    prober.send(rq.Probe())
    assert prober.heard(Info)[0].private and "Ann joined" in caplog.text
    public = f"{caplog.text} {world.reports} {bo.inbox} {prober.inbox}"
    assert "open-sesame" not in public and ann.token not in public
    assert ann.token not in repr(world.store.load())


def test_a_flood_costs_only_its_sender(new_world):
    world = new_world()
    ann, eve = world.join("Ann"), world.join("Eve")
    for _ in range(limits.MESSAGE_RATE[0]):
        if eve.peer:
            eve.send(rq.Ping())
    assert (eve.bye.reason, ann.bye) == ("too_fast", None)


def test_legal_moves_at_wire_speed_are_no_flood(new_world):
    world = new_world(start_at=2, rules={"rounds": 12})
    players = [world.join("Ann"), world.join("Bo")]
    world.play_until(lambda: world.reported("match_over") or players[0].bye, players)
    assert world.now == 0 and len(players[0].inbox) > 5 * limits.MESSAGE_RATE[0]
    assert not (players[0].bye or players[1].bye)


def test_a_request_before_the_hello_is_turned_away(new_world):
    eve = Visitor(new_world(), "Eve").connect()
    eve.send(rq.Start())
    assert eve.bye.reason == "protocol"


def test_spectators_are_limited(new_world):
    world = new_world()
    eyes = [world.join("Eye", watch=True) for _ in range(limits.MAX_SPECTATORS + 1)]
    assert (eyes[-2].bye, eyes[-1].bye.reason) == (None, "full")


def test_admin_needs_the_key_and_the_hosts_own_machine(new_world):
    world = new_world()
    for address, key in (("127.0.0.1", "guess"), ("10.0.0.9", world.dispatcher.admin_key)):
        eve = Visitor(world, "Eve", address).connect()
        eve.send(rq.Admin(key, "stop"))
        assert eve.bye.reason == "not_admin" and not eve.heard(AdminReply)
    assert world.room.farewell is None
