"""A lost host, and a table or a seat that moves, through both front ends."""

import pytest

from tests.support.clients.staged import StagedSession
from tests.support.positions import position
from unoflip_client.model.news import (
    CONNECTION_LOST,
    CopiesCompared,
    HostChanged,
    LaterCopy,
    OutOfReach,
)
from unoflip_net.engine import events as ev
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.updates import Handover, MemberView, MissedMove, Proposal, Said

FOUNDER = {"owner": 0, "founder": 0, "successors": [1]}


def my_turn(**options):
    return StagedSession(position("red 3", ["red 5, blue 1", "green 2, green 3"]), **options)


def words(player):
    return " ".join(player.text.replace("║", "").split())


async def test_while_the_host_is_lost_nothing_is_promised_and_takeover_comes_in_time(front_end):
    async with front_end(host := my_turn()) as player:
        host.hear(CONNECTION_LOST)
        await player.do("look", "play red 5", "take over")
        assert "Your turn" not in player.text.split("connection to the host is lost")[1]
        assert not (host.requests or host.took_over)
        host.hear(OutOfReach(12, can_take_over=True))
        await player.wait(0)
        assert "for 12 seconds. You can wait, which keeps the round" in words(player)
        await player.do("take over", "ask to quit")
        assert host.took_over and "stand-in" not in player.text


async def test_without_a_copy_there_is_only_waiting(front_end):
    async with front_end(host := my_turn()) as player:
        host.hear(CONNECTION_LOST)
        host.hear(OutOfReach(10, can_take_over=False))
        await player.do("take over")
        assert "out of reach for 10 seconds" in player.text and not host.took_over


async def test_on_returning_the_player_is_told_what_was_done_for_them(front_end):
    async with front_end(host := my_turn()) as player:
        host.hear(CONNECTION_LOST)
        host.welcome()
        host.hear(Said(None, "Round 1 was dealt again.", prominent=True))
        played = MissedMove((ev.Played(0, "red 9", "red", False),), "red 9", stand_in=True)
        host.show_table(missed=[played])
        for _ in range(5):
            host.hear(Said(None, "Somebody is back."))
        await player.wait(0)
        assert "dealt again." in player.text and "Your stand-in plays red 9." in words(player)


@pytest.mark.parametrize(("deed", "yes"), [("say yes", True), ("say no", False)])
@pytest.mark.parametrize(
    ("kind", "question"),
    [("handover", "Bo asks you to host"), ("seat", "Bo asks for Ann's"), ("merge", "Bo's laptop")],
)
async def test_a_proposal_takes_one_answer(front_end, kind, question, deed, yes):
    async with front_end(host := my_turn()) as player:
        host.show_room(proposals=[Proposal(6, kind, 1, 0), Proposal(7, kind, 0, 1, 0)])
        await player.wait(0)
        assert question in player.text
        await player.do(deed, deed)
        host.hear(Handover(b"game"))
        assert host.requests == [rq.Answer(7, yes)]
        assert len(host.hosted) == (yes and kind == "handover")


BEHIND = Outline(host="Ann", match=1, round=1, scores=[("Ann", 0), ("Bo", 0)], people=["Ann"])
AHEAD = Outline(host="Bo", match=1, round=4, scores=[("Ann", 5), ("Bo", 61)], own_rounds=3)


async def test_a_merge_shows_both_tables_and_what_a_yes_loses(front_end):
    async with front_end(host := my_turn()) as player:
        host.show_room(proposals=[Proposal(7, "merge", 0, 1, None, AHEAD, BEHIND)])
        await player.wait(0)
        assert "This table, on Bo's laptop: round 4. Scores: Ann 5, Bo 61." in words(player)
        assert "Ann's laptop: round 1. Scores: Ann 0, Bo 0. Present: Ann." in words(player)
        assert "GIVES UP 3 rounds" in words(player)


@pytest.mark.parametrize(
    ("deeds", "fate"),
    [
        (["take over"], "taken up"),
        (["say no"], None),
        (["say no", "take over from the copy"], "taken up"),
        (["say no", "give the copy up"], "given up"),
    ],
)
async def test_a_later_copy_is_offered_and_the_table_is_told_once(front_end, deeds, fate):
    async with front_end(host := my_turn()) as player:
        for _ in range(2):
            host.hear(CopiesCompared(LaterCopy(AHEAD, BEHIND, True, False)))
        await player.wait(0)
        assert "knows of 3 rounds that this table lacks" in words(player)
        assert "Your copy of the table, on Bo's laptop: round 4. Scores: Ann 5, Bo 61." in words(
            player
        )
        await player.do("play red 5")  # it holds nobody up
        assert host.later_copy is None and host.moves
        await player.do(*deeds)
        assert host.later_copy == fate and host.requests.count(rq.KnowsLater(3)) == 1


async def test_later_rounds_are_told_without_a_copy_to_host_and_to_an_older_host(front_end):
    host = my_turn()
    host.features = ()
    async with front_end(host) as player:
        host.hear(CopiesCompared(LaterCopy(AHEAD, BEHIND, False, False)))
        await player.wait(0)
        assert "knows of 3 rounds" in words(player) and "take over" not in player.text
        assert "knows of 3 rounds" in host.requests[0].text


@pytest.mark.parametrize("paused", ["waiting", None])
async def test_a_missing_guest_and_their_command_stay_in_view(front_end, paused):
    room = {"missing_guests": [1], "ssh_port": 47122, "paused": paused}
    async with front_end(host := my_turn(), **room) as player:
        host.show_table(paused=paused)
        await player.wait(600)
        assert "Bo is missing. To come back: ssh -p 47122 Bo@192.0.2.7" in words(player)


async def test_anybody_can_invite_a_latecomer(front_end):
    async with front_end(my_turn(), ssh_port=47122) as player:
        assert "ssh -p" not in player.text
        await player.do("invite")
        assert "unoflip join 192.0.2.7:47112" in words(player)
        assert "ssh -p 47122 NAME@192.0.2.7" in player.text


async def test_the_table_is_handed_over_from_the_menu(front_end):
    async with front_end(host := my_turn(started_host=True), **FOUNDER) as player:
        await player.do("hand over to Bo")
        host.show_room(handing_over=True)
        host.show_table(paused="owner")
        await player.wait(0)
        assert "passed to another laptop" in player.text and "until you go on" not in player.text
        host.show_room(founder=1, handing_over=False)
        assert host.requests == [rq.HandOver(1)]


@pytest.mark.parametrize("accepted", [True, False])
async def test_quitting_by_a_handover_leaves_only_once_the_table_has_moved(front_end, accepted):
    async with front_end(host := my_turn(started_host=True), **FOUNDER) as player:
        await player.do("ask to quit", "choose to hand over to Bo")
        host.show_room(handing_over=True)
        if not accepted:
            host.show_room(handing_over=False)
        assert host.requests == [rq.HandOver(1)]
        host.hear(HostChanged(started_here=False))
        host.show_room(founder=1, handing_over=False)
        assert host.requests[1:] == [rq.Leave()] * accepted


def spare_laptop(empty):
    host = my_turn(seat=None)
    members = [MemberView(0, "Ann 2", "waiting", True, False)]
    members += [
        MemberView(1, "Cy", "player", True, False),
        MemberView(2, empty, "player", False, False),
    ]
    return host, {"members": members, "founder": 1}


async def test_an_empty_seat_with_the_players_name_is_offered(front_end):
    host, room = spare_laptop("ANN")
    async with front_end(host, **room) as player:
        await player.wait(0)
        assert "ANN's seat is empty. Is it yours?" in player.text
        await player.do("say yes")
        assert host.requests == [rq.Claim(2)]


async def test_a_seat_with_the_players_name_is_offered_as_soon_as_it_is_empty(front_end):
    host, room = spare_laptop("Ann")
    *others, seat = room["members"]
    taken = [*others, MemberView(seat.id, "Ann", "player", True, False)]
    async with front_end(host, **room | {"members": taken}) as player:
        await player.wait(0)
        assert "Is it yours" not in player.text
        host.show_room(**room)
        await player.wait(0)
        assert "Ann's seat is empty. Is it yours?" in player.text


async def test_a_no_brings_up_the_next_question_at_once(front_end):
    host, room = spare_laptop("Ann")
    async with front_end(host, **room) as player:
        host.hear(CopiesCompared(LaterCopy(AHEAD, BEHIND, True, False)))
        await player.wait(0)
        asked = player.text.count("Is it yours?")
        await player.do("say no")
        assert player.text.count("Is it yours?") == asked + 1


async def test_any_other_empty_seat_can_be_asked_for(front_end):
    host, room = spare_laptop("Bo")
    async with front_end(host, **room) as player:
        await player.do("ask for Bo's seat")
        assert host.requests == [rq.Claim(2)] and "Is it yours" not in player.text


async def test_where_nobody_can_agree_the_way_to_a_code_is_told(front_end):
    host, room = spare_laptop("Ann")
    async with front_end(host, **room | {"founder": None, "owner": None}) as player:
        await player.wait(0)
        assert "admin reseat" in words(player) and "Is it yours" not in player.text


async def test_a_player_gets_the_command_that_moves_their_seat(front_end):
    async with front_end(my_turn()) as player:
        await player.do("ask for a code")
        await player.wait(0)
        assert "unoflip join 192.0.2.7:47112 --code ABCD2345" in words(player)
