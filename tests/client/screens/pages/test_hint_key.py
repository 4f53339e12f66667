from contextlib import asynccontextmanager

import pytest

from tests.support.clients.staged import StagedSession, staged
from tests.support.positions import play, position
from unoflip_client.model.learning.hints import Hint, Hints
from unoflip_net.engine.actions import CHALLENGE, DRAW

MANY = "green 2, green 4, green 5, green 6"


@asynccontextmanager
async def among_bots(game):
    host = StagedSession(game)
    players = host.players(Bo={"presence": "bot"}, Cy={"presence": "bot"})
    host.players = lambda: players
    async with staged(host=host) as screen:
        yield screen


async def test_it_points_at_the_bots_move_and_stays_until_the_prompt_changes():
    game = position("red 3", ["red 5, blue 1, wild", MANY])
    async with among_bots(game) as screen:
        assert "h hint" in screen.footer
        await screen.press("left", "h")
        await screen.wait(60)
        assert "Hint: play red 5." in screen.text and not screen.host.moves
        hinted = play(game, "red 5")
        await screen.press("enter")
        await screen.shows("Bo's turn")
        assert screen.host.moves == [hinted] and "Hint" not in screen.text


@pytest.mark.parametrize(
    ("move", "enters"),
    [
        (lambda game: DRAW, 1),
        (lambda game: play(game, "wild", "yellow"), 1),
        (lambda game: play(game, "red 7", target=2), 2),
    ],
)
async def test_enter_then_makes_the_hinted_move(monkeypatch, move, enters):
    game = position("red 3", ["red 1, red 7, blue 1, wild", "green 1", MANY], seven_swap=True)
    action = move(game)
    monkeypatch.setattr(Hints, "ask", lambda _: Hint(action, "do it", "Because."))
    async with among_bots(game) as screen:
        await screen.press("w", "h", *["enter"] * enters)
        assert screen.host.moves == [action]


async def test_it_points_at_an_answer(monkeypatch):
    game = position("red 3", [MANY, "wild_draw_two, red 1, red 2"], turn=1, preset="mattel")
    game.apply(1, play(game, "wild_draw_two", "red"))
    monkeypatch.setattr(Hints, "ask", lambda _: Hint(CHALLENGE, "challenge", "Because."))
    async with among_bots(game) as screen:
        await screen.press("h")
        assert "► Challenge ◄" in screen.text and "Hint: challenge. Because." in screen.text


async def test_among_people_it_says_why_not():
    async with staged(position("red 3", ["red 5, blue 1, wild", MANY])) as screen:
        assert "hint" not in screen.footer
        await screen.press("h")
        assert "Hints are off among people" in screen.text


async def test_a_word_that_starts_with_h_is_only_chat():
    async with among_bots(position("red 3", ["red 5, blue 1, wild", MANY])) as screen:
        await screen.wait(1)
        await screen.type("h5", gap=0.1)
        await screen.wait(1)
        assert "Say: h5" in screen.text and "Hint" not in screen.text and not screen.host.moves
