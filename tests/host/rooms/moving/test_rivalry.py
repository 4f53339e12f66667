import pytest

from tests.support.rooms.laptops import apart, together_at
from unoflip_host.rooms.moving.meetings import tag_of
from unoflip_host.rooms.moving.rivalry import GOING_SECONDS
from unoflip_protocol.messages import requests as rq

SETTLED = GOING_SECONDS + 2


@pytest.mark.parametrize("others", [["Bo"], ["Bo", "Cy"]])
def test_the_old_host_steps_down_and_its_player_gets_the_seat_back(playing, others):
    lan, ann, bo, *_ = playing("Ann", *others)
    seat = ann.id
    ann.die()
    lan.wait(10)
    bo.take_over()
    lan.step()
    ann.resume()
    lan.wait(SETTLED)
    assert together_at(lan, bo) and ann.id == seat
    assert ann.file.load().room.moved


def test_a_player_whose_own_wifi_was_down_comes_back_to_the_live_table(playing):
    lan, ann, _, cy = playing("Ann", "Bo", "Cy")
    deck = ann.host.table.saved.deck
    apart(lan, cy)
    lan.split()
    lan.wait(SETTLED)
    assert together_at(lan, ann) and ann.host.table.saved.deck == deck


def test_the_smaller_side_of_a_split_gives_way(playing):
    lan, _, _, cy, dee, eli = playing("Ann", "Bo", "Cy", "Dee", "Eli")
    apart(lan, cy, dee, eli)
    lan.split()
    lan.wait(SETTLED)
    assert together_at(lan, cy)


@pytest.mark.parametrize("willing", [[1], [2], [1, 2]])
def test_on_a_tie_both_are_asked_and_one_host_remains(playing, willing):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    ann.die()
    lan.wait(10)
    bo.take_over(), cy.take_over()
    lan.wait(20)
    assert len(lan.hosts) == 2 and (bo.proposal.by, cy.proposal.by) == (cy.id, bo.id)
    for place in willing:
        lan.players[place].answer(True)
    lan.wait(SETTLED)
    (host,) = lan.hosts
    assert bo.world is cy.world is host and (
        len(willing) == 2 or host.player is lan.players[3 - willing[0]]
    )


def test_a_headless_host_yields_on_a_tie(playing):
    lan, _, bo, cy = playing("Server", "Bo", "Cy", headless=True)
    apart(lan, bo)
    lan.split()
    lan.wait(SETTLED)
    assert lan.hosts == [bo.host] and cy.world is bo.host


def test_of_two_empty_hosts_one_remains(playing):
    lan, ann, bo = playing("Ann", "Bo")
    apart(lan, bo)
    ann.quit(), bo.quit()
    lan.split()
    lan.wait(SETTLED)
    assert lan.hosts == [max(ann, bo, key=lambda player: player.laptop.fingerprint).host]


def test_one_player_cant_pull_a_live_table_away_by_claiming_the_others(playing):
    lan, ann, bo, cy, *gone_home = playing("Ann", "Bo", "Cy", "Dee", "Eli", "Fay", bots=3)
    everybody = list(map(tag_of, ann.host.room.members.values()))
    for player in gone_home:
        player.quit()
    lan.wait(15)
    apart(lan, cy)
    info = cy.host.room.info()
    info.contender.outline.people = everybody
    info.contender.course = info.contender.course.with_round("bad", attended=True)
    cy.host.room.info = lambda: info
    for _ in range(40):
        lan.step()
        ann.host.sight(cy.laptop, info)
    assert not ann.host.room.farewell and bo.world is ann.host


def test_a_kicked_players_host_is_not_believed(playing):
    lan, ann, _, cy, dee, eli = playing("Ann", "Bo", "Cy", "Dee", "Eli")
    apart(lan, cy, dee, eli)
    ann.ask(rq.Kick(cy.id))
    lan.split()
    lan.wait(30)
    assert ann.host and not ann.proposal


def test_a_lone_old_host_asks_about_a_successor_that_it_has_never_heard_of(playing):
    lan, ann, bo = playing("Ann", "Bo")
    ann.die()
    lan.wait(10)
    bo.take_over()
    zed = lan.add("Zed").launch(bo)
    bo.die()
    lan.wait(10)
    zed.take_over()
    ann.resume()
    lan.wait(5)
    assert ann.proposal.by is None
    ann.answer(True)
    lan.wait(SETTLED)
    assert lan.hosts == [zed.host] and ann.table.players[0].presence == "here"


def test_two_lobbies_that_have_dropped_each_others_players_still_meet(new_laptops):
    lan = new_laptops("Ann", "Bo", "Cy")
    ann, bo, cy = lan.players
    ann.die()
    apart(lan, cy)
    bo.take_over()
    lan.wait(90)
    lan.split()
    lan.wait(SETTLED)
    cy.answer(True)
    lan.wait(SETTLED)
    assert lan.hosts == [bo.host] and cy.world is bo.host


def test_a_host_that_was_cut_off_in_its_lobby_for_long_gives_way(new_laptops):
    lan = new_laptops("Ann", "Bo", "Cy")
    _, bo, cy = lan.players
    apart(lan, bo, cy)
    lan.wait(90)
    lan.split()
    lan.wait(SETTLED)
    assert together_at(lan, bo)


def test_latecomers_of_ones_own_pull_nobody_away(playing):
    lan, ann, _, mal = playing("Ann", "Bo", "Mal")
    puppets = [lan.add(f"bot{n}").launch(ann) for n in range(3)]
    apart(lan, mal, *puppets)
    lan.split()
    lan.wait(30)
    assert ann.host


@pytest.mark.parametrize("case", ["resumed", "headless"])
def test_a_host_that_is_rounds_behind_doesnt_win_with_a_single_player(playing, case):
    lan, first, bo, cy = playing("Ann", "Bo", "Cy", headless=case == "headless")
    if case == "resumed":
        first.die()
        apart(lan, bo, cy)
        lan.play_until(lambda: bo.table.round == 5)
        bo.quit(), cy.quit()
        first.resume()
    else:
        lan.split(cy)
        lan.play_until(lambda: bo.table.round == 5)
        cy.take_over()
    lan.split()
    lan.wait(SETTLED)
    (host,) = lan.hosts
    assert host.room.saved.rounds_scored >= 4


def test_after_two_noes_the_question_comes_again(playing):
    lan, ann, bo = playing("Ann", "Bo")
    apart(lan, bo)
    lan.split()
    lan.wait(SETTLED)
    ann.answer(False), bo.answer(False)
    lan.wait(60)
    assert not ann.proposal
    lan.wait(65)
    assert ann.proposal and bo.proposal
