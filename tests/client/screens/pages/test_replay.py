from contextlib import asynccontextmanager
from random import Random

import pytest

from tests.support.terminal import terminal
from unoflip_client.screens.pages.replay import Replay, steps_of
from unoflip_net.config.settings import Settings
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS
from unoflip_net.records import record_of


@asynccontextmanager
async def replaying(seat):
    rng = Random(4)
    game = Round.deal(PRESETS["party"], 3, 0, rng)
    while not game.over:
        game.apply(game.turn, game.legal_actions(game.turn)[0])
    record = record_of(game, ["Ann", "Bo", "\x1b[2JCy"])

    def story(shell):
        return Replay(shell, record, steps_of(record), seat).watch()

    async with terminal(story, settings=Settings()) as screen:
        yield screen, len(record.actions)


@pytest.mark.parametrize("seat", [None, 1])
async def test_stepping_forward_and_back(seat):
    async with replaying(seat) as (screen, moves):
        first = screen.text
        for move in range(1, moves + 1):
            await screen.press("right")
            assert f"Move {move} of {moves}" in screen.text
        assert "The round is over." in screen.text
        await screen.press("right", "left")
        assert f"Move {moves - 1} of" in screen.text
        await screen.press("home", "left")
        assert screen.text == first
        await screen.press("q")
        assert await screen.closed() == ""


async def test_a_seat_sees_backs_and_open_hands_show_faces():
    async with replaying(None) as (screen, _):
        assert "all hands open" in screen.text and "backs" not in screen.text
        assert "[2JCy" in screen.text
        await screen.press("down", "down")
        assert "from Bo's seat" in screen.text and "backs" in screen.text
