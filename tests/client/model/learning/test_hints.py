import subprocess
import sys
from random import Random

import pytest
from msgspec import structs

from tests.support.clients.staged import StagedSession
from tests.support.clients.terminal import FakeClock
from tests.support.positions import play, position
from tests.support.records import played_badly
from unoflip_client.commands.player import own_profile
from unoflip_client.model.learning.replay import Replay
from unoflip_client.model.news import CONNECTION_LOST
from unoflip_client.visit import Visit
from unoflip_net.bots import built_in
from unoflip_net.engine.actions import DRAW, PASS
from unoflip_net.engine.events import visible_to
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS
from unoflip_net.errors import UnoflipError
from unoflip_net.records import record_of
from unoflip_protocol.messages.updates import Progress


def seated(game, others="bot", **room):
    host = StagedSession(game)
    players = [structs.replace(p, presence=others if p.member else "here") for p in host.players()]
    host.players = lambda: players
    hints = Visit(own_profile(), host, "person", FakeClock()).client.hints
    host.welcome()
    host.arrive(room)
    return host, hints


async def test_a_hint_comes_again_after_a_reconnection():
    game = position("red 3", ["green 3, blue 1, blue 2", "green 2"], draw="green 7", turn=1)
    host, hints = seated(game)
    host.hear(CONNECTION_LOST)
    with pytest.raises(UnoflipError, match="no connection"):
        hints.ask()
    game.apply(1, DRAW), game.apply(1, PASS)
    host.welcome()
    host.show_table()
    assert hints.ask().action == play(game, "green 3")


async def test_the_hint_is_the_move_of_a_hard_bot_that_watched_the_whole_round():
    rng = Random(5)
    game, hard = Round.deal(PRESETS["party"], 3, 0, rng), built_in("hard", rng)
    host, hints = seated(game)
    hard.observe(game.view(0), ())
    while not game.over:
        if game.turn == 0:
            assert hints.ask().action == hard.choose(game.view(0))
        events = game.apply(game.turn, game.legal_actions(game.turn)[0])
        host.show_table(events)
        hard.observe(game.view(0), visible_to(events, 0))


@pytest.mark.parametrize(
    ("others", "room", "turn", "refusal"),
    [
        ("here", {}, 0, "off among people"),
        ("stand_in", {}, 0, "off among people"),
        (
            "bot",
            {"kind": "tournament", "progress": Progress(1, 1, "", None, [])},
            0,
            "no hints in a tournament",
        ),
        ("bot", {}, 1, "no move to make. It is Bo's turn"),
    ],
)
async def test_when_there_is_no_hint(others, room, turn, refusal):
    _, hints = seated(position("red 3", ["red 1, blue 2", "green 2"], turn=turn), others, **room)
    with pytest.raises(UnoflipError, match=refusal):
        hints.ask()


async def test_a_hint_names_the_move_and_why():
    game = position("red 3", ["red 1, wild", "green 2, green 4, green 5"])
    hint = seated(game)[1].ask()
    assert hint.action == play(game, "red 1", uno=True)
    assert hint.text.startswith("Hint: play red 1, and call UNO. It ")


def test_the_bot_is_not_loaded_until_it_is_asked():
    code = "import sys, unoflip_client.plain.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "unoflip_client.model.learning.hints" in modules
    assert not {"unoflip_net.bots.hard.bot", "unoflip_net.bots.hard.memory"} & set(modules)


def test_a_replay_finds_differences_only_for_who_did_not_play_as_hard_does():
    rng = Random(2)
    game, hard = Round.deal(PRESETS["mattel"], 2, 0, rng), built_in("hard", rng)
    events = game.opening_events
    while not game.over:
        hard.observe(game.view(0), visible_to(events, 0))
        action = game.view(1).actions[0] if game.turn else hard.choose(game.view(0))
        events = game.apply(game.turn, action)
    replay = Replay({1: record_of(game, ["Ann", "Bo"])}, 1, 0)
    with pytest.raises(UnoflipError, match="No later move"):
        replay.jump(1)
    replay.seat = None
    replay.jump(1)
    assert replay.difference.text.startswith("Bo chose to ")
    assert replay.difference.better != game.history[replay.step][1]


def test_the_next_round_follows_the_player_to_their_new_seat():
    replay = Replay({2: played_badly(), 4: played_badly(2, ("Bo", "Ann"))}, 2, 0)
    replay.change_round(1)
    assert (replay.number, replay.seat) == (4, 1)
    with pytest.raises(UnoflipError, match="no later round"):
        replay.change_round(1)
