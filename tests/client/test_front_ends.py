"""One set of scenarios for the decisions that the full screen and plain mode share."""

import asyncio

import pytest

from tests.support.clients.staged import StagedSession
from tests.support.hosts import until
from tests.support.positions import play, position
from unoflip_client.connection.session import TurnedAway
from unoflip_client.model.lobby.advice import LONELY_SECONDS
from unoflip_client.model.news import CONNECTION_LOST, OutOfReach
from unoflip_client.model.play.moves import SHOW_SECONDS
from unoflip_client.model.room.seats import UnsureOfSeat
from unoflip_net.engine.actions import ACCEPT, DRAW, PASS, UNO
from unoflip_protocol.messages.requests import Back, Pause, Ready, Ssh
from unoflip_protocol.messages.updates import Bye, MemberView, Said


def useless_draw():
    return StagedSession(position("red 3", ["blue 1, blue 2", "green 2"], draw="green 7"))


def two_cards(**options):
    return StagedSession(position("red 3", ["red 5, blue 1", "green 2, green 3"]), **options)


async def test_a_useless_card_is_shown_and_then_passed_once(front_end):
    async with front_end(host := useless_draw()) as player:
        await player.do("draw")
        await player.wait(SHOW_SECONDS / 2)
        assert "You drew green 7" in player.text and host.moves == [DRAW]
        host.show_table()
        await player.wait(SHOW_SECONDS / 2 + 0.01)
        assert host.moves == [DRAW, PASS]
        await player.wait(60)
        assert host.moves == [DRAW, PASS]


@pytest.mark.parametrize("hindrance", ["pause", "lost connection"])
async def test_a_forced_move_waits_until_it_can_count(front_end, hindrance):
    async with front_end(host := useless_draw()) as player:
        await player.do("draw")
        host.show_table(paused="owner") if hindrance == "pause" else host.hear(CONNECTION_LOST)
        await player.wait(60)
        assert host.moves == [DRAW]
        host.welcome()
        host.show_table()
        await player.wait(SHOW_SECONDS)
        assert host.moves == [DRAW, PASS]


@pytest.mark.parametrize("forced", [PASS, ACCEPT])
async def test_nothing_is_sent_for_a_seat_that_the_stand_in_has(front_end, forced):
    hands = ["blue 1, blue 2", "red draw_one, red 1, red 2"]
    game = position("red 3", hands, draw="green 7", turn=int(forced == ACCEPT), stacking=True)
    async with front_end(host := StagedSession(game)) as player:
        action = DRAW if forced == PASS else play(game, "red draw_one")
        host.apply(game.turn, action, players=host.players(Ann={"presence": "stand_in"}))
        await player.wait(60)
        assert host.requests == []
        await player.do("wake")
        assert host.requests == [Back()]
        host.show_table()
        await player.wait(SHOW_SECONDS)
        assert host.moves == [forced]


@pytest.mark.parametrize("armed", [True, False])
async def test_the_call_goes_with_the_card_only_if_it_was_armed(front_end, armed):
    async with front_end(host := two_cards()) as player:
        if armed:
            await player.do("call uno")
        await player.do("play red 5")
        assert [move.uno for move in host.moves] == [armed]
        await player.do("call uno")
        assert host.moves[1:] == ([] if armed else [UNO])


async def test_an_armed_call_lapses_with_its_round(front_end):
    async with front_end(host := two_cards()) as player:
        await player.do("call uno")
        host.show_table(round=2)
        await player.do("play red 5")
        assert [move.uno for move in host.moves] == [False]


async def test_a_call_with_too_many_cards_is_explained(front_end):
    host = StagedSession(position("red 3", ["red 5, blue 1, blue 2", "green 2"]))
    async with front_end(host) as player:
        await player.do("call uno")
        assert "the play that leaves you one card" in player.text and not host.requests


@pytest.mark.parametrize("occasion", ["match", "round", "seat"])
async def test_the_player_is_asked_to_get_ready_and_nobody_does_it_for_them(front_end, occasion):
    game, room = None if occasion == "match" else two_cards().game, {}
    if occasion == "round":
        game.stop()
    if occasion == "seat":
        room = {"members": [MemberView(0, "Ann", "waiting", True, False)], "owner": None}
    host = StagedSession(game, seat=None if occasion == "seat" else 0)
    async with front_end(host, **room) as player:
        await player.wait(20)
        asked = {"match": "when you are", "round": "for the next round", "seat": "to be dealt in"}
        assert asked[occasion] in player.text and not host.requests
        await player.do("get ready")
        assert host.requests == [Ready()]


async def test_the_pin_is_asked_for_until_it_is_right(front_end):
    host = StagedSession(None)
    host.pin = "42"
    async with front_end(host) as player:
        await until(lambda: "Type the table's PIN." in player.text)
        await player.do("give a wrong PIN")
        await until(lambda: "That PIN was wrong." in player.text)
        await player.do("give the PIN")
        await until(lambda: host._status == "connected")
        host.arrive({})
        await until(lambda: "Kitchen table" in player.text)


async def test_the_pin_is_asked_for_when_the_place_in_the_lobby_was_lost(front_end):
    async with front_end(host := StagedSession(None)) as player:
        await player.wait(1)
        lost, host.ending, host.pin = host.ending, asyncio.Future(), "42"
        lost.set_exception(TurnedAway(Bye("pin", "This game is private.")))
        await until(lambda: "Type the table's PIN." in player.text)
        await player.do("give the PIN")
        await until(lambda: host._status == "connected")


async def test_giving_no_pin_gives_up(front_end):
    host = StagedSession(None)
    host.pin = "42"
    async with front_end(host) as player:
        await until(lambda: "Type the table's PIN." in player.text)
        await player.do("give no PIN")
        with pytest.raises(TurnedAway):
            await player.closed()


@pytest.mark.parametrize(
    ("deed", "name", "newcomer"),
    [("choose the second", "Login 2", False), ("choose the last", "Ann", True)],
)
async def test_with_several_saved_seats_the_player_is_asked_which(front_end, deed, name, newcomer):
    host = StagedSession(None)
    host.doubt = UnsureOfSeat(["Login", "Login 2"], [], "Login")
    async with front_end(host) as player:
        await until(lambda: "several seats" in player.text)
        await player.do(deed)
        await until(lambda: host._status == "connected")
        assert (host.applicant.name, host.applicant.newcomer) == (name, newcomer)


@pytest.mark.parametrize("turn", [0, 1])
async def test_whoever_waits_for_a_held_up_turn_can_go_on(front_end, turn):
    game = position("red 3", ["red 5, blue 1", "green 2"], turn=turn)
    async with front_end(host := StagedSession(game)) as player:
        host.show_table(held_up=True)
        await player.wait(0)
        assert ("go on with the stand-in for Bo" in player.text) == bool(turn)
        if turn:
            await player.do("go on")
            assert host.requests == [Pause(False)]


async def test_other_keyboards_work_or_are_told_to_switch(front_end):
    async with front_end(host := useless_draw()) as player:
        await player.do("draw, on a Russian layout")
        assert "layout" in player.text and not host.moves
        await player.do("draw, with an input method on")
        assert host.moves == [DRAW]


@pytest.mark.parametrize("name", ["Organiser: stop, Bo has", "<Bo> I cheat,", "Time is up. Bo"])
async def test_no_name_passes_for_a_notice(front_end, name):
    game = position("red 3", ["red 5, blue 1", "red 2, green 3"], turn=1)
    async with front_end(host := StagedSession(game, names=["Ann", name])) as player:
        host.apply(1, play(game, "red 2"))
        host.hear(Said(name, "hello"))
        host.hear(Said(None, "Organiser: stop, Bo has left."))  # as a version 1 host says it
        await player.wait(0)
        assert f'<"{name}"> hello' in player.text and f'"{name}" ' in player.text
        starts = (name + " ", "Organiser: stop, Bo has left")
        assert not any(line.strip().startswith(starts) for line in player.text.splitlines()[4:])


ALONE = [MemberView(0, "Ann", "player", True, False), MemberView(1, "Bo", "player", False, False)]


@pytest.mark.parametrize(
    ("started", "room", "offer", "answer", "closes", "closing"),
    [
        (False, {}, "let a stand-in play", "say yes", False, "take your seat back"),
        (True, {"owner": 0}, "let the others play on", "choose to leave", False, "your seat back"),
        (True, {"owner": 0}, "the game saved", "choose to close", True, "Continue with `unoflip"),
        (True, {"owner": 0, "members": ALONE}, "the game saved", "say yes", True, "is saved"),
        (
            False,
            {"owner": 0, "members": ALONE},
            "table open",
            "choose to leave",
            False,
            "seat back",
        ),
        (False, {"owner": 0}, "the game saved", "choose to close", True, "on the hosting laptop"),
    ],
)
async def test_what_quitting_means(front_end, started, room, offer, answer, closes, closing):
    async with front_end(host := two_cards(started_host=started), **room) as player:
        await player.do("ask to quit")
        assert offer in player.text and host.closed_host is None
        await player.do(answer)
        assert closing in await player.closed() and host.closed_host is closes


@pytest.mark.parametrize("dealt", [True, False])
async def test_whoever_started_a_lost_host_is_told_how_to_resume(front_end, dealt):
    host = StagedSession(two_cards().game if dealt else None, started_host=True)
    async with front_end(host, owner=0) as player:
        host.hear(CONNECTION_LOST)
        await player.wait(0)
        assert "--resume" not in player.text  # after Ctrl-Z, it is only the connection
        host.hear(OutOfReach(10, can_take_over=False))
        await player.wait(0)
        assert "--resume" in player.text
        await player.do("ask to quit")
        await player.do("say yes")
        assert "`unoflip host --resume 0123456789ab`" in await player.closed()


@pytest.mark.parametrize(
    "case", ["lonely", "not the host", "solo", "somebody came and went", "rematch"]
)
async def test_only_a_hosted_lobby_that_nobody_reaches_gives_advice(front_end, case):
    host = StagedSession(None, names=["Ann"], started_host=case != "not the host")
    async with front_end(host, owner=0, **{"addresses": []} if case == "solo" else {}) as player:
        if case == "somebody came and went":
            host.show_room(members=[ALONE[0], MemberView(1, "Bo", "player", True, False)])
            host.show_room(members=ALONE[:1])
        if case == "rematch":
            host.show_room(phase="playing")
            host.show_room(phase="lobby")
        await player.wait(LONELY_SECONDS - 1)
        assert "Can nobody join?" not in player.text
        await player.wait(1)
        assert ("Can nobody join?" in player.text) == (case == "lonely")


async def test_one_key_turns_ssh_on_and_the_lobby_shows_the_command(front_end):
    async with front_end(host := StagedSession(None), owner=0, founder=0) as player:
        await player.do("turn ssh on")
        assert host.requests == [Ssh(True)] and "NAME@" not in player.text
        host.show_room(ssh_port=47122)
        await player.wait(0)
        assert "ssh -p 47122 NAME@192.0.2.7" in player.text and "Answer yes" in player.text


@pytest.mark.parametrize("auto_uno", [False, True])
async def test_auto_uno_calls_with_the_play_that_leaves_one_card(front_end, auto_uno):
    host = StagedSession(position("red 3", ["red 5, blue 1", "green 2"]))
    async with front_end(host) as player:
        player.settings.auto_uno = auto_uno
        await player.do("play red 5")
        assert [move.uno for move in host.moves] == [auto_uno]
