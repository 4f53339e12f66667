import json

import pytest

from tests.support.rooms.attendees import GAME
from tests.support.rooms.laptops import apart, together_at
from unoflip_host.commands.adopting import take_over
from unoflip_host.rooms.membership import LOBBY_SECONDS
from unoflip_host.rooms.moving.inheritance import UnusableCopy
from unoflip_host.rooms.pauses.outage import ARRIVAL_SECONDS
from unoflip_host.storage.game_files import GameFile
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said, Standby
from unoflip_protocol.network.proofs import prove


def replace_host(lan, taker):
    lan.hosts[0].player.die()
    lan.wait(10)
    taker.take_over()
    lan.step()


def kept(player):
    table, room = player.table, player.room
    seats = [(each.member, each.name, each.score) for each in table.players]
    return seats, table.round, table.view.dealer, table.view.seat, room.rules, room.private


def test_all_but_the_broken_round_is_kept_and_the_others_follow(playing):
    lan, ann, bo, cy, bot = playing("Ann", "Bo", "Cy", "bot", bots=1, pin="42")
    before, deck, prompt = (
        [kept(p) for p in (bo, cy, bot)],
        ann.host.table.saved.deck,
        cy.table.prompt,
    )
    replace_host(lan, bo)
    assert [kept(p) for p in (bo, cy, bot)] == before and cy.world is bot.world is bo.host
    assert bo.host.table.saved.deck != deck and cy.table.prompt > prompt and not cy.table.moves
    assert "Round 2 was dealt again, because" in cy.notices
    assert cy.room.owner == bo.id
    assert "dealt again" in bo.host.join("Eye", watch=True, pin="42").heard(Said)[0].text
    assert bo.host.join("Dee").bye.reason == "pin" and not bo.host.join("Dee", pin="42").bye


def test_the_stand_in_plays_for_the_missing_once_they_have_had_time_to_arrive(playing):
    lan, _, bo, cy = playing("Ann", "Bo", "Cy")
    replace_host(lan, bo)
    lan.wait(ARRIVAL_SECONDS - 2)
    assert cy.table.paused == "waiting" and cy.table.players[0].presence == "away"
    lan.wait(3)
    assert cy.table.paused is None and cy.table.players[0].presence == "stand_in"


def test_between_rounds_the_next_is_dealt_by_the_next_dealer(playing):
    lan, _, bo, cy = playing("Ann", "Bo", "Cy")
    lan.play_until(lambda: cy.table.state == "round_over")
    dealer, scores = cy.table.view.dealer, [player.score for player in cy.table.players]
    replace_host(lan, bo)
    assert (cy.table.round, cy.table.view.dealer) == (3, (dealer + 1) % 3)
    assert [player.score for player in cy.table.players] == scores and "again" not in cy.notices


def test_a_lobby_moves_with_its_rules_and_bots(new_laptops):
    lan = new_laptops("Ann", "Bo", "Cy", bots=1, rules={"stacking": True})
    _, bo, cy = lan.players
    replace_host(lan, bo)
    assert [member.name for member in cy.room.members] == ["Ann", "Ada Bot", "Bo", "Cy"]
    assert not bo.ask(rq.Start()).error and cy.table.view.rules.stacking


def test_a_restarted_client_takes_over_and_somebody_who_missed_two_hosts_gets_back(playing):
    lan, ann, bo, cy, dee = playing("Ann", "Bo", "Cy", "Dee")
    seat = dee.id
    dee.quit()
    ann.die()
    bo.launch()
    lan.wait(10)
    bo.take_over()
    lan.step()
    replace_host(lan, cy)
    assert dee.launch(cy).id == seat and dee.table.view.hand


def test_a_laptop_that_hosts_a_second_time_knows_a_player_who_has_joined_anew(new_laptops):
    lan = new_laptops("Ann", "Bo", "Cy")
    ann, bo, cy = lan.players
    apart(lan, bo, cy)
    lan.wait(70)  # their places at Ann's table lapse
    bo.end_host()
    lan.split()
    lan.wait(20)
    ann.ask(rq.HandOver(bo.id))
    bo.accept_table()
    lan.wait(2)
    assert together_at(lan, bo) and bo.room.owner == bo.id
    assert [member.name for member in cy.room.members] == ["Ann", "Bo", "Cy"]


def test_a_host_that_died_on_a_living_laptop_starts_again_with_its_round(playing):
    lan, ann, bo = playing("Ann", "Bo")
    hand = bo.table.view.hand
    ann.end_host()
    lan.wait(10)
    ann.take_over()
    lan.step()
    assert bo.is_live and bo.table.view.hand == hand and not ann.host.room.saved.former_hosts


def test_a_kicked_player_stays_out_and_is_no_successor(playing):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    ann.ask(rq.Kick(cy.id))
    assert cy.laptop not in bo.seat.standby.laptops
    replace_host(lan, bo)
    assert cy.launch(bo).bye.reason == "kicked"


def test_only_people_with_seats_hold_a_copy_and_old_clients_get_none(playing):
    _, ann, bo, bot = playing("Ann", "Bo", "bot")
    eye, old = ann.host.join("Eye", watch=True, features=("follows",)), ann.host.join("Old")
    eye.ask(rq.CanHost(*prove(bot.pem, GAME, ann.laptop.fingerprint, eye.id), 1))
    assert bo.seat.standby.game and not (bot.seat.standby.game or eye.heard(Standby)[-1].game)
    assert set(bot.seat.standby.laptops) == {ann.laptop, bo.laptop} and not old.heard(Standby)


def test_a_move_sends_no_copy(playing):
    lan, _, bo = playing("Ann", "Bo", rules={"rounds": 9})
    moves = bo.table.moves
    bo.inbox.clear()
    lan.play_until(lambda: bo.table.moves > moves + 3)
    assert not bo.heard(Standby)


@pytest.mark.parametrize(
    "change",
    [
        {"game": "../../escape"},
        {"founder": 99},
        {"former_hosts": []},
        {"phase": 3},
        {"rounds_scored": -1},
    ],
)
def test_a_bad_copy_is_refused_and_writes_nothing(playing, change):
    _, _, bo = playing("Ann", "Bo")
    game = json.loads(bo.seat.standby.game)
    game["room"] |= change
    with pytest.raises(UnusableCopy):
        take_over(json.dumps(game).encode(), GAME)
    assert not GameFile.of(GAME).path.exists()


def test_nobody_looks_for_the_game_on_the_laptop_of_a_kicked_player(new_laptops):
    """Bo's place lapses, so his laptop is listed as lost. He joins again, and is then kicked."""
    lan = new_laptops("Ann", "Bo")
    ann, bo = lan.players
    lan.wait(1)
    bo.quit()
    lan.wait(LOBBY_SECONDS + 2)
    assert ann.host.room.succession.sought == [bo.laptop]
    bo.launch(ann)
    lan.wait(1)
    assert ann.host.admin("drop", "Bo").ok
    assert ann.host.room.succession.sought == []
