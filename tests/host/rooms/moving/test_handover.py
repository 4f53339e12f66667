import pytest

from tests.support.rooms.laptops import position
from unoflip_host.rooms.moving.handover import ANSWER_SECONDS, START_SECONDS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Handover


def test_play_goes_on_at_the_same_move_and_the_table_can_come_back(playing):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    before = position(ann.host)
    for giver, taker in ((ann, bo), (bo, ann)):
        giver.ask(rq.HandOver(taker.id))
        assert not taker.heard(Handover) and not cy.proposal
        taker.accept_table()
        assert cy.table.paused and giver.ask(rq.EndMatch()).error == "not_now"
        assert not giver.host.admin("drop", "Cy").ok
        lan.wait(1)
        assert lan.hosts == [taker.host] and position(taker.host) == before
        assert all(p.world is taker.host and p.room.owner == taker.id for p in lan.players)
        assert f"{taker.name}'s laptop hosts" in cy.notices and cy.table.paused is None
    assert not cy.heard(Handover)


@pytest.mark.parametrize("how", ["no", "silence", "gone"])
def test_until_the_cards_have_left_a_failure_costs_nothing(playing, how):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    before = position(ann.host)
    ann.ask(rq.HandOver(bo.id))
    {"no": lambda: bo.answer(False), "silence": lambda: lan.wait(ANSWER_SECONDS), "gone": bo.quit}[
        how
    ]()
    assert "the table stays" in cy.notices and not cy.room.handing_over
    assert position(ann.host) == before


@pytest.mark.parametrize("how", ["no start", "unreachable", "gone", "crash"])
def test_once_the_cards_have_left_a_failure_deals_again(playing, how):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    deck = ann.host.table.saved.deck
    ann.ask(rq.HandOver(bo.id))
    bo.answer(True)
    if how == "no start":
        bo.ask(rq.TookOver())
    elif how == "unreachable":
        bo.ask(rq.TookOver(1))
        lan.wait(START_SECONDS)
    elif how == "gone":
        bo.quit()
    else:
        ann.end_host()
        ann.resume()
        lan.wait(9)
    assert ann.host.table.saved.deck != deck and cy.table.round == 2
    assert "dealt again, because its cards had" in cy.notices and cy.table.paused is None


def test_only_the_hosting_player_hands_over_and_only_to_a_laptop_that_can_host(playing):
    _, ann, bo, bot = playing("Ann", "Bo", "bot")
    assert ann.room.successors == [bo.id]
    assert bo.ask(rq.HandOver(bo.id)).error == "not_owner"
    assert {ann.ask(rq.HandOver(p.id)).error for p in (ann, bot)} == {"no_such_member"}
    ann.ask(rq.HandOver(bo.id))
    assert bot.ask(rq.Answer(bo.proposal.id, True)).error == "stale" and not bot.heard(Handover)


def test_a_client_that_cant_follow_is_told_a_command_that_gives_its_seat_back(playing):
    lan, ann, bo = playing("Ann", "Bo")
    old = ann.host.join("Old")
    ann.ask(rq.HandOver(bo.id))
    bo.accept_table()
    lan.wait(1)
    command, _, code = old.bye.message.rpartition(" --code ")
    assert old.bye.reason == "moved" and command.endswith("unoflip join 10.0.0.2:47112")
    again = bo.host.join("Anybody", code=code)
    assert again.id == old.id
    again.drop()
    assert bo.host.join("Thief", code=code).bye.reason == "code"
