"""Rounds that people played are given up only by agreement, and never silently."""

from contextlib import nullcontext

import pytest

from tests.support.rooms.laptops import apart, together_at
from unoflip_host.rooms.moving.rivalry import ASK_SECONDS, GOING_SECONDS
from unoflip_host.storage.game_files import AlreadyRunning
from unoflip_net.errors import UnoflipError
from unoflip_protocol.features import CLAIMS, FOLLOWS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said

SETTLED, ASKED = GOING_SECONDS + 2, ASK_SECONDS + 2


def rounds_at(player):
    return player.host.room.saved.rounds_scored


def split_in_two(playing, ann_plays=0, cy_plays=0, **options):
    """Ann with Bo, and Cy with Dee, each asked about the other."""
    lan, ann, bo, cy, dee = playing("Ann", "Bo", "Cy", "Dee", **options)
    apart(lan, cy, dee)
    lan.play_rounds(ann, ann_plays)
    lan.play_rounds(cy, cy_plays)
    lan.split()
    lan.wait(ASKED)
    return lan, ann, bo, cy, dee


def moved_and_resumed(playing):
    """Ann hands over to Bo, three rounds are played, the power fails, and Ann resumes."""
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    ann.ask(rq.HandOver(bo.id))
    bo.accept_table()
    lan.wait(2)
    lan.play_rounds(bo, 3)
    for player in lan.players:
        player.die()
    ann.resume()
    cy.launch(ann)
    return lan, ann, bo, cy


@pytest.mark.parametrize("a_guest_types", [False, True])
def test_guests_whom_a_waking_gateway_brings_back_are_no_people(new_laptops, a_guest_types):
    lan = new_laptops("Ann", "Bo", "Cy", ssh=True, rules={"hand_size": 2, "rounds": 9})
    ann, bo, cy = lan.players
    guests = [lan.add_guest("Max"), lan.add_guest("Pat")]
    ann.ask(rq.Start())
    ann.sleep()
    apart(lan, bo, cy, *guests)
    lan.play_rounds(bo, 3)
    lan.split()
    sessions = ann.frozen_sessions
    ann.wake()
    assert [session.is_live for session in sessions] == [True, True]
    if a_guest_types:
        sessions[0].ask(rq.Typed())
    lan.wait(ASKED)
    assert rounds_at(bo) == 3
    if a_guest_types:
        assert ann.proposal.here.people == ["Ann", "Max"]
    else:
        assert together_at(lan, bo)


def test_a_resumed_game_says_where_it_went_until_it_has_a_round_of_its_own(playing):
    lan, ann, _, cy = moved_and_resumed(playing)
    for restart in ("told again", "not told"):
        assert "moved to Bo's laptop (10.0.0.2)" in cy.notices
        if restart == "not told":
            lan.play_rounds(ann, 1)
        cy.inbox.clear()
        ann.die(), ann.resume(), cy.launch(ann)
    assert "moved to" not in cy.notices


def test_a_later_copy_outlasts_restarts_and_rounds_until_it_is_given_up(playing):
    lan, ann, _, cy = moved_and_resumed(playing)
    lan.play_rounds(ann, 4)
    later = cy.launch().later
    assert (later.kept.own_rounds, later.kept.host, later.current.own_rounds) == (3, "Bo", 4)
    cy.give_up_later_copy()
    assert cy.launch().later is None


def test_the_host_with_the_rounds_stays_and_the_later_copies_are_needless_there(playing):
    lan, ann, bo, cy = moved_and_resumed(playing)
    bo.resume()
    lan.wait(60)
    assert len(lan.hosts) == 2 and ann.proposal.there.own_rounds == 3
    ann.answer(True)
    lan.wait(SETTLED)
    assert together_at(lan, bo) and rounds_at(bo) == 4 and cy.later is ann.later is None


@pytest.mark.parametrize("taker", [0, 2])
def test_a_later_copy_can_be_hosted_even_where_the_stale_host_runs(playing, taker):
    lan, ann, *_ = moved_and_resumed(playing)
    lan.players[taker].return_to_later_copy()
    lan.wait(2 * ASKED)
    if ann.proposal:
        assert lan.players[taker].table.paused  # no stand-in plays for those at the stale host
        ann.answer(True)
    lan.wait(SETTLED)
    assert together_at(lan, lan.players[taker]) and rounds_at(lan.players[taker]) == 4


def test_a_closed_table_takes_no_later_copy_with_it(playing):
    lan, ann, _, cy = moved_and_resumed(playing)
    cy.seat.leave_table()
    ann.die(), cy.launch()
    lan.wait(10)
    cy.take_over()
    assert rounds_at(cy) == 4


def test_a_kick_at_the_stale_host_takes_no_later_copy_with_it(playing):
    _, ann, _, cy = moved_and_resumed(playing)
    seat = cy.id
    cy.quit()
    ann.ask(rq.Kick(seat))
    assert cy.launch(ann).bye.reason == "kicked"
    cy.seat.refused_by(ann.host.info())
    cy.done = False
    cy.step()
    assert cy.id != seat and cy.later.kept.own_rounds == 3
    cy.return_to_later_copy()
    assert cy.id == seat


@pytest.mark.parametrize("still_runs", [True, False])
def test_a_handover_never_replaces_rounds_that_were_not_given_up(playing, still_runs):
    lan, ann, _, cy, _ = split_in_two(playing, 1, 2)
    if not still_runs:
        cy.end_host()
    cy.launch(ann)
    ann.ask(rq.HandOver(cy.id))
    with pytest.raises(UnoflipError, match="2 rounds that would be lost"):
        cy.accept_table()
    cy.give_up_later_copy()
    with pytest.raises(AlreadyRunning) if still_runs else nullcontext():
        cy.start_host(cy.handed.game)
    assert rounds_at(cy) == (3 if still_runs else 2) and len(lan.hosts) == 2


def test_whoever_runs_the_table_hears_of_later_rounds_and_nobody_is_held_up(playing):
    _, ann, bo = playing("Ann", "Bo")
    eye = ann.host.join("Eye", watch=True)
    eye.ask(rq.KnowsLater(9)), bo.ask(rq.KnowsLater(3))
    (told,) = [said for said in ann.heard(Said) if "knows of" in said.text]
    assert told.prominent and told.text.startswith("Bo's laptop knows of 3 rounds")
    assert ann.table.paused is None


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("ahead", ["Ann", "Cy"])
def test_when_both_say_yes_the_table_that_is_ahead_stays(playing, ahead, order):
    lan, ann, _, cy, _ = split_in_two(playing, 3 * (ahead == "Ann"), 3 * (ahead == "Cy"))
    for owner in (ann, cy)[::order]:
        owner.answer(True)
        lan.wait(1)
    lan.wait(SETTLED)
    winner = ann if ahead == "Ann" else cy
    assert together_at(lan, winner) and rounds_at(winner) == 4
    assert "This table stays after all" in winner.notices


@pytest.mark.parametrize("pin", [None, "42"])
def test_the_question_shows_both_tables(playing, pin):
    _, ann, _, cy, _ = split_in_two(playing, 1, 3, pin=pin)
    here, there = ann.proposal.here, ann.proposal.there
    assert (here.host, here.round, here.own_rounds, here.people) == ("Ann", 3, 1, ["Ann", "Bo"])
    assert (there.host, there.own_rounds, there.people) == ("Cy", 3, ["Cy", "Dee"])
    assert there.scores == [(player.name, player.score) for player in cy.table.players]
    assert ("Dee" in repr(cy.host.room.info())) == (pin is None)


def test_more_people_never_outweigh_a_round(playing):
    lan, ann, _, cy, dee, eli = playing("Ann", "Bo", "Cy", "Dee", "Eli")
    apart(lan, cy, dee, eli)
    lan.play_rounds(ann, 1)
    lan.split()
    lan.wait(300)
    assert len(lan.hosts) == 2
    ann.answer(True)
    lan.wait(SETTLED)
    assert together_at(lan, cy) and not any(player.later for player in lan.players)


def test_rounds_that_only_stand_ins_played_count_for_nothing(playing):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    lan.play_until(lambda: cy.table.state == "round_over")
    ann.quit()
    apart(lan, bo, cy)
    lan.play_rounds(ann, 3)
    lan.split()
    lan.wait(SETTLED)
    assert together_at(lan, bo)


def test_a_yes_counts_only_for_the_loss_that_was_shown(playing):
    lan, ann, *_ = split_in_two(playing, 1, 1)
    shown = ann.proposal
    lan.play_rounds(ann, 1)
    assert ann.ask(rq.Answer(shown.id, True)).error == "stale"
    assert ann.proposal.here.own_rounds == 2


def test_play_stops_while_a_host_means_to_go_and_goes_on_if_the_other_vanishes(playing):
    lan, ann, bo, cy, _ = split_in_two(playing, 1, 1)
    ann.answer(True)
    assert bo.table.paused and bo.room.handing_over
    cy.die()
    lan.wait(15)
    assert lan.hosts == [ann.host] and not bo.table.paused


def test_at_a_headless_table_the_longest_seated_person_is_asked(playing):
    lan, server, _, bo, cy, dee = playing("Server", "bot", "Bo", "Cy", "Dee", headless=True)
    apart(lan, dee)
    lan.play_rounds(bo, 1), lan.play_rounds(dee, 1)
    lan.split()
    lan.wait(ASKED)
    assert bo.proposal and not cy.proposal
    bo.quit()
    assert cy.proposal and server.host


def test_with_nobody_to_ask_a_host_stays_and_says_so(playing, caplog):
    lan, server, bot, bo = playing("Server", "bot", "Bo", headless=True)
    apart(lan, bo)
    lan.play_rounds(bot, 1), lan.play_rounds(bo, 1)
    lan.split()
    lan.wait(ASKED)
    assert server.host and "Nobody here can be asked" in caplog.text


def test_a_client_that_shows_no_outlines_is_told_both_tables_in_words(playing):
    lan, ann, _, cy, dee = playing("Ann", "Bo", "Cy", "Dee")
    ann.peer.features = frozenset([CLAIMS, FOLLOWS])
    apart(lan, cy, dee)
    lan.play_rounds(ann, 2)
    lan.split()
    lan.wait(ASKED)
    assert "The other, on Cy's laptop: round 2" in ann.notices
    assert "GIVES UP 2 rounds" in ann.notices


@pytest.mark.parametrize(("ours", "theirs"), [(0, 0), (0, 2), (1, 2), (2, 0)])
def test_a_host_without_ids_sees_people_here_only_if_it_has_no_round_to_lose(playing, ours, theirs):
    lan, ann, _, cy = playing("Ann", "Bo", "Cy")
    apart(lan, cy)
    lan.play_rounds(ann, ours), lan.play_rounds(cy, theirs)
    ann.end_host(), ann.resume()
    lan.wait(10)
    older = cy.host.room.info()
    older.contender, older.headcount.connected = None, ["x"] * 3
    assert not ann.host.room.info().headcount.connected
    for _ in range(2 * ASKED):
        lan.step()
        ann.host.sight(cy.laptop, older)
    assert bool(ann.host.room.info().headcount.connected) == (theirs == 0)
    assert (ann.proposal.here.own_rounds, ann.proposal.there.own_rounds) == (ours, theirs)
