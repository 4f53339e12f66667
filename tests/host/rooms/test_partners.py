"""Seats, pairs and hints in the lobby, and pairs through a match."""

import pytest

from tests.support.positions import play, position
from tests.support.rooms.simulation import check_pairs
from unoflip_host.storage.export import results_of
from unoflip_host.storage.results_page import results_page
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.pairs import lobby_pairs
from unoflip_protocol.messages.updates import Said

PARTNERS = {"partners": True, "hand_size": 2, "rounds": 3, "scoring": "points"}


@pytest.fixture
def lobby(new_world):
    def make(*guests, rules=PARTNERS):
        world = new_world(rules=rules)
        return world, world.found("Ann"), *map(world.join, guests)

    return make


def pairs(visitor):
    names = {member.id: member.name for member in visitor.room.members}
    return {frozenset(names[member] for member in pair) for pair in lobby_pairs(visitor.room.seats)}


def seated(visitor):
    return [player.name for player in visitor.table.players]


@pytest.mark.parametrize("rules", [PARTNERS, {}])
def test_the_owner_arranges_the_seats_and_they_outlast_a_restart(lobby, rules):
    world, ann, bo, cy, di = lobby("Bo", "Cy", "Di", rules=rules)
    order = (di.id, ann.id, cy.id, bo.id)
    assert bo.ask(rq.Arrange(order)).error == "not_owner"
    for wrong in (order[1:], (*order, ann.id), (*order[1:], 99)):
        assert ann.ask(rq.Arrange(wrong)).error == "stale"
    assert not ann.ask(rq.Arrange(order)).error and bo.room.seats == list(order)
    world.restart(owned=True)
    ann.hello().ask(rq.Start())
    assert seated(ann) == ["Di", "Ann", "Cy", "Bo"]
    assert ann.ask(rq.Arrange(shuffle=True)).error == "not_now"


def test_a_shuffle_reaches_every_pairing_and_is_announced(lobby):
    _, ann, bo, *_ = lobby("Bo", "Cy", "Di")
    seen = set()
    for _ in range(20):
        ann.ask(rq.Arrange(shuffle=True))
        seen |= pairs(bo)
    assert len(seen) == 6 and bo.heard(Said)[-1].text == "Ann shuffled the seats."


def test_arranged_pairs_stay_together_while_others_come_and_go(lobby):
    world, ann, bo, cy, di = lobby("Bo", "Cy", "Di")
    ann.ask(rq.Arrange((ann.id, cy.id, bo.id, di.id)))
    world.join("Eli"), world.join("Fay")
    assert pairs(ann) == set(map(frozenset, [("Ann", "Bo"), ("Cy", "Di"), ("Eli", "Fay")]))
    cy.send(rq.Leave())
    assert frozenset({"Ann", "Bo"}) in pairs(ann)


def test_a_newcomer_parts_no_pair_that_the_lobby_has_shown(lobby):
    world, ann, *_ = lobby("Bo", "Cy", "Di")
    shown = pairs(ann)
    world.join("Eli")
    assert pairs(ann) == shown | {frozenset({"Eli"})}


def test_a_pair_that_was_removed_whole_cannot_win(lobby):
    world, ann, bo, _, di = lobby("Bo", "Cy", "Di")
    ann.ask(rq.Start())
    world.table.saved.match.scores[:] = [0, 90, 0, 90]
    for request in (rq.Kick(bo.id), rq.Kick(di.id), rq.EndMatch()):
        ann.ask(request)
    places = [(row.name, row.place) for row in ann.table.standings]
    assert places == [("Ann", 1), ("Cy", 1), ("Bo", 2), ("Di", 2)]


def test_an_odd_table_waits_until_its_owner_adds_a_bot(lobby):
    world, *people = lobby("Bo", "Cy")
    for person in people:
        person.ask(rq.Ready())
    world.wait(120)
    ann = people[0]
    assert ann.table is None and "4, 6, 8 or 10" in ann.ask(rq.Start()).message
    ann.ask(rq.AddBot())
    assert seated(ann) == ["Ann", "Bo", "Cy", "Ada Bot"]


@pytest.mark.parametrize(("bots", "size"), [(1, 4), (3, 4), (4, 6)])
def test_a_solo_game_adds_the_bots_that_the_pairs_lack(new_world, bots, size):
    world = new_world(rules=PARTNERS, solo=True, start_at=bots + 1, pace=1)
    code = world.founder_code()
    for _ in range(bots):
        world.room.membership.add_bot("hard", "player")
    ann = world.join("Ann", code=code)
    assert len(seated(ann)) == size
    assert {member.bot for member in ann.room.members} == {None, "hard"}


def test_a_table_that_nobody_runs_adds_them_too(new_world):
    world = new_world(rules=PARTNERS, pace=1)
    people = [world.join(name) for name in ("Ann", "Bo", "Cy")]
    for person in people:
        person.ask(rq.Ready())
    assert seated(people[0]) == ["Ann", "Bo", "Cy", "Ada Bot"]


def test_a_pair_shares_its_score_place_and_win(lobby):
    world, ann, bo, *_ = lobby("Bo", "Cy", "Di", rules={"partners": True, "target": 5})
    ann.ask(rq.Start())
    game = position("red 3", ["red 5", "blue 1", "wild", "blue 7"], partners=True, target=5)
    world.stack(game)
    ann.move(play(game, "red 5"))
    (report,) = world.reported("match_over")
    assert report["standings"] == [
        {"name": "Ann", "score": 8, "place": 1, "partner": "Cy"},
        {"name": "Cy", "score": 8, "place": 1, "partner": "Ann"},
        {"name": "Bo", "score": 0, "place": 2, "partner": "Di"},
        {"name": "Di", "score": 0, "place": 2, "partner": "Bo"},
    ]
    assert [member.wins for member in bo.room.members] == [1, 0, 1, 0]
    results = results_of(world.store.load())
    assert results["tables"][0]["standings"][0]["partner"] == "Cy"
    assert "with Cy" in results_page(results)


def test_a_kicked_players_seat_stays_and_a_latecomer_waits_for_the_next_match(lobby):
    world, ann, bo, cy, di = lobby("Bo", "Cy", "Di")
    ann.ask(rq.Start())
    eli = world.join("Eli")
    eli.ask(rq.Ready())
    assert "you play from the next one" in " ".join(said.text for said in eli.heard(Said))
    ann.ask(rq.Kick(cy.id))
    di.drop()
    world.play_until(lambda: ann.table.state == "match_over", [ann, bo])
    assert ann.table.round >= 3 and seated(ann) == ["Ann", "Bo", "Cy", "Di"]
    check_pairs(ann.table.standings, in_pairs=True)
    assert [row.name for row in ann.table.standings if row.absent] == ["Cy"]
    assert frozenset({"Ann", "Eli"}) in pairs(ann)


@pytest.mark.parametrize("how", ["takeover", "handover"])
def test_pairs_and_hints_stay_through_a_change_of_host(new_laptops, how):
    lan = new_laptops("Ann", "Bo", "Cy", "Di", rules=PARTNERS, pace=1)
    ann, bo, cy, di = lan.players
    ann.ask(rq.Arrange((bo.id, ann.id, di.id, cy.id)))
    ann.ask(rq.AllowHints(di.id))
    ann.ask(rq.Start())
    lan.play_until(lambda: bo.table.round == 2)
    scores = [player.score for player in bo.table.players]
    if how == "takeover":
        ann.die()
        lan.wait(10)
        bo.take_over()
    else:
        ann.ask(rq.HandOver(bo.id))
        bo.accept_table()
    lan.wait(2)
    assert cy.world is bo.host and cy.table.view.rules.partners
    assert seated(cy) == ["Bo", "Ann", "Di", "Cy"]
    assert [player.score for player in cy.table.players] == scores
    assert [player.hints for player in cy.table.players] == [False, False, True, False]


def test_hints_for_one_player_are_shown_to_everybody(lobby):
    world, ann, bo, cy = lobby("Bo", "Cy", rules={})
    assert cy.ask(rq.AllowHints(cy.id)).error == "not_owner"
    assert ann.ask(rq.AllowHints(99)).error == "no_such_member"
    ann.ask(rq.AllowHints(bo.id))
    assert [member.hints for member in cy.room.members] == [False, True, False]
    assert cy.heard(Said)[-1].text == "Hints are on for Bo." and not cy.room.hints
    ann.ask(rq.Start())
    ann.ask(rq.AllowHints(bo.id, on=False))
    assert not any(player.hints for player in cy.table.players)
    old = world.join("Old", features=())
    assert "too old" in ann.ask(rq.AllowHints(old.id)).message
