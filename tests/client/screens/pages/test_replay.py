from contextlib import asynccontextmanager
from functools import partial
from random import Random

import pytest
from msgspec import structs

from tests.support.clients.staged import staged
from tests.support.clients.terminal import terminal
from tests.support.positions import position
from tests.support.records import played_badly
from unoflip_client.model.learning.autoplay import AUTOPLAY_SECONDS
from unoflip_client.model.learning.replay import Replay
from unoflip_client.screens.pages.outside.replay import open_last_round, watch
from unoflip_net.config.settings import Settings
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS
from unoflip_net.records import record_of
from unoflip_protocol.messages.updates import RoundRecord


@asynccontextmanager
async def replaying(seat):
    rng = Random(4)
    game = Round.deal(PRESETS["party"], 3, 0, rng)
    while not game.over:
        game.apply(game.turn, game.legal_actions(game.turn)[0])
    record = record_of(game, ["Ann", "Bo", "\x1b[2JCy"])

    def program(shell):
        return watch(Replay({1: record}, 1, seat), shell)

    async with terminal(program, settings=Settings()) as screen:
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


def two_rounds():
    replay = Replay({1: played_badly(2), 2: played_badly(1)}, 1, 0)
    return replay, terminal(partial(watch, replay))


async def test_it_plays_by_itself_to_the_end_and_then_the_next_round():
    replay, opened = two_rounds()
    async with opened as screen:
        await screen.press("end", "left", "left", "left", " ")
        assert "Space stop" in screen.footer
        for _ in range(3):
            await screen.wait(AUTOPLAY_SECONDS)
        assert "The round is over." in screen.text and "Space play" in screen.footer
        await screen.press(" ", " ")
        await screen.wait(AUTOPLAY_SECONDS)
        assert "Round 2 · Move 0 of" in screen.text and "next round" not in screen.footer
        await screen.press("p")
        assert replay.number == 1


async def test_jumping_between_the_moves_that_hard_would_not_make():
    replay, opened = two_rounds()
    async with opened as screen:
        await screen.press("d")
        first = screen.text
        assert "You chose to" in first and "The hard bot says" in first
        await screen.press("d")
        assert replay.step == sorted(replay.differences())[1]
        await screen.press("e")
        assert screen.text == first
        await screen.press("end", "d")
        assert "No later move" in screen.text


async def test_the_last_round_opens_on_top_of_a_game():
    async with staged(position("red 3", ["red 1, blue 2", "green 2"], turn=1)) as screen:
        client, table = screen.shell.pages[0]._game.client, screen.text
        open_last_round(screen.shell, client)
        await screen.shows("no round to replay")
        screen.host.hear(RoundRecord(1, 4, 1, played_badly()))
        open_last_round(screen.shell, client)
        await screen.press("right")
        assert "Round 4 · Move 1 of" in screen.text and "Kitchen" not in screen.text
        await screen.resize(30, 8)
        assert "too small" in screen.text
        await screen.resize(80, 24)
        await screen.press("escape")
        assert screen.text == table


async def test_it_shows_last_moves_and_the_cards_just_drawn():
    replay, opened = two_rounds()
    async with opened as screen:
        actions = enumerate(replay.record.actions)
        replay.step = next(step for step, a in actions if (a.seat, a.do) == (0, "draw"))
        await screen.press("right")
        assert "drew 1" in screen.text and "new" in screen.text


async def test_a_difference_leaves_the_newest_line_of_the_log_in_view():
    replay = Replay({1: played_badly(3, ("Ann", "Bo", "Cy", "Dee"))}, 1, 0)
    async with terminal(partial(watch, replay)) as screen:
        for _ in [step for step in replay.differences() if step > 0]:
            await screen.press("d")
            assert "You chose to" in screen.text
            assert replay.story(replay.step)[-15:] in screen.text


async def test_on_top_of_the_other_side_its_footer_has_its_own_colours():
    async with terminal(partial(watch, Replay({1: played_badly()}, 1, 0))) as screen:
        alone = screen.cell("close").bg
    async with staged(position("red 3", ["red 1, blue 2", "green 2"], turn=1)) as screen:
        underneath = screen.cell("quit").bg
        screen.host.hear(RoundRecord(1, 1, 0, played_badly()))
        open_last_round(screen.shell, screen.shell.pages[0]._game.client)
        await screen.drawn()
        assert screen.cell("close").bg == alone != underneath


async def test_a_round_that_time_stopped_says_so_at_its_last_step():
    record = played_badly()
    stopped = structs.replace(record, actions=record.actions[:3], shuffles=[], stopped=True)
    replay = Replay({1: stopped}, 1, 0)
    async with terminal(partial(watch, replay)) as screen:
        await screen.press("right", "right")
        assert "Time is up" not in screen.text + replay.story(replay.step)
        await screen.press("right")
        assert "was stopped" in screen.text and "was stopped" in replay.story(replay.step)
