"""A client of a release that lacks the later rule options, at a table that uses them."""

import pytest

from tests.support.positions import play, position
from unoflip_host.table.older_clients import TOO_OLD
from unoflip_net.engine.rules import VERSION_1_OPTIONS, Rules
from unoflip_protocol.features import CLAIMS, FOLLOWS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import RoundRecord, Said, Standby

LATER = [
    {"same_number": True},
    {"cross_stacking": True},
    {"number_finish": True},
    {"draw_color_limit": 5},
    {"uno_penalty": 0},
    {"partners": True},
]


def told(visitor):
    return [said.text for said in visitor.heard(Said)]


def table_of(new_world, rules):
    world = new_world(rules={"hand_size": 2, "rounds": 1} | rules, start_at=4, matches=1)
    return world, world.join("Old", features=()), *map(world.join, ("Bo", "Cy", "Di"))


def test_under_the_default_options_it_keeps_its_records(new_world):
    world, *people = table_of(new_world, {})
    world.play_until(lambda: world.room.farewell, people)
    assert people[0].heard(RoundRecord)[0].record.rules.keys() == {"preset", *VERSION_1_OPTIONS}
    assert TOO_OLD not in told(people[0])


@pytest.mark.parametrize("rules", LATER, ids=str)
def test_it_plays_and_is_told_once_why_it_gets_no_record(new_world, rules):
    world, old, bo, *others = table_of(new_world, rules)
    world.play_until(lambda: world.room.farewell, [old, bo, *others])
    assert old.table.standings and not old.heard(RoundRecord)
    assert told(old).count(TOO_OLD) == 1 and TOO_OLD not in told(bo)
    assert bo.heard(RoundRecord)[0].record.rules.items() >= rules.items()


def test_it_is_offered_no_play_with_more_to_follow(new_world):
    world, old, bo, *_ = table_of(new_world, {"same_number": True})
    for seat, player in enumerate((old, bo)):
        world.stack(position("red 3", ["red 5, blue 5"] * 4, turn=seat, same_number=True))
        assert any(action.more for action in player.table.view.actions) == (player is bo)


def test_it_is_not_lured_into_catching_its_partner_and_hears_of_the_pairs(new_world):
    world, old, bo, cy, _ = table_of(new_world, {"partners": True})
    assert "The pairs are Old & Cy, Bo & Di." in told(old)
    game = position(
        "red 3", ["red 1", "blue 1", "red skip, red 2", "blue 2"], turn=2, partners=True
    )
    world.stack(game)
    cy.move(play(game, "red skip"))
    assert old.table.view.my_turn and (old.table.view.exposed, bo.table.view.exposed) == (None, 2)
    world.wait(3)
    old.move(play(game, "red 1"))
    assert "It is no tie: Old & Cy win as a pair." in told(old)
    assert not any("pair" in text for text in told(bo))


def test_it_is_a_successor_only_while_it_knows_the_rules(new_laptops):
    lan = new_laptops("Ann", "Bo", "Old")
    ann, bo, old = lan.players
    old.peer.features = frozenset({FOLLOWS, CLAIMS})
    ann.ask(rq.HandOver(old.id))
    assert old.heard(Standby)[-1].game and ann.room.handing_over
    ann.ask(rq.SetRules(Rules(uno_penalty=4), ("uno_penalty",)))
    assert ann.room.successors == [bo.id] and not ann.room.handing_over
    assert bo.heard(Standby)[-1].game and not old.heard(Standby)[-1].game
    assert ann.ask(rq.HandOver(old.id)).error
    for cards in (0, 2):
        ann.ask(rq.SetRules(Rules(uno_penalty=cards), ("uno_penalty",)))
    assert told(old).count(TOO_OLD) == 1 and "costs 2 cards" in told(old)[-1]
    assert old.id in ann.room.successors and old.heard(Standby)[-1].game


def test_its_owner_turns_cross_stacking_off_with_stacking_and_leaves_the_rest():
    rules = Rules(cross_stacking=True, partners=True)
    assert rq.SetRules(Rules(stacking=True)).applied_to(rules) == rules
    assert rq.SetRules(Rules()).applied_to(rules) == Rules(partners=True)
