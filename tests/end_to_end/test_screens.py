"""Real screens play whole matches with a real host, by keystrokes or by clicks."""

import asyncio
import re
import sys
from contextlib import AsyncExitStack
from functools import partial

import pytest

from tests.support.clients.real_terminal import RealTerminal
from tests.support.clients.terminal import terminal
from tests.support.hosts import LOOPBACK, running_host
from tests.support.processes import UNOFLIP, wait_until
from unoflip_client.commands.player import own_profile
from unoflip_client.model.plan import Applicant, Plan
from unoflip_client.screens.app import follow

NAMES = ("Ann", "Bo", "Cy")
MOST_LOOKS = 1500


async def play_like_a_newcomer(screen):
    """Press only what the footer offers, until the match is over."""
    while "rematch" not in screen.footer:
        if "u UNO" in screen.footer:
            await screen.press("u")
        if re.search("Enter (play|draw|pass|confirm|next round)", screen.footer):
            await screen.press("enter")
        await asyncio.sleep(0.005)
        await screen.wait(0)  # last, so that the footer is fresh when it is read


@pytest.mark.parametrize("preset", ["standard", "party"])
async def test_three_screens_finish_a_match(preset):
    rules = {"preset": preset, "hand_size": 2, "rounds": 2}
    async with running_host(rules=rules) as host, AsyncExitStack() as stack:
        screens = []
        for name in NAMES:
            plan = Plan("join", Applicant(name, named=True, bind=LOOPBACK), query=host.title)
            screens.append(
                await stack.enter_async_context(terminal(partial(follow, plan, own_profile())))
            )
        for screen in screens:
            await screen.shows("Players: 3 of 10")
        for screen in screens:
            await screen.press("enter")
        await asyncio.gather(*map(play_like_a_newcomer, screens))

        [result] = [report for report in host.reports if report["event"] == "match_over"]
        winner = result["standings"][0]["name"]
        for name, screen in zip(NAMES, screens, strict=True):
            assert (
                "You win the match!" if name == winner else f"{winner} wins the match!"
            ) in screen.text
            for standing in result["standings"]:
                assert re.search(rf"\d {standing['name']} .* {standing['score']} ", screen.text)
            await screen.press("q", "y")
            assert await screen.closed() == "You left the game."


async def click_through_a_match(screen):
    """Click a raised card if there is one, and otherwise what the footer offers."""
    for _ in range(MOST_LOOKS):
        if "rematch" in screen.text:
            return
        if "u UNO" in screen.text:
            await screen.click("u UNO")
        if "Enter play" in screen.text and "▲▲▲" in screen.text:
            x, y = screen.find("▲▲▲")
            await screen.press(f"\x1b[<0;{x + 1};{y - 1}M")
        elif button := re.search("Enter (play|draw|pass|confirm|next round)", screen.text):
            await screen.click(button[0])
        await asyncio.sleep(0.005)
        await screen.wait(0)
    raise AssertionError(screen.text)


async def test_two_phones_play_from_the_lobby_to_a_rematch_by_clicks_alone():
    rules = {"preset": "party", "hand_size": 3, "rounds": 2}
    async with running_host(rules=rules) as host, AsyncExitStack() as stack:
        screens = []
        for name in NAMES[:2]:
            applicant = Applicant(name, named=True, bind=LOOPBACK)
            plan = Plan("join", applicant, query=f"{LOOPBACK}:{host.port}")
            opening = terminal(partial(follow, plan, own_profile()), size=(40, 30))
            screens.append(await stack.enter_async_context(opening))
        for screen in screens:
            await screen.shows("2 of 10")
        for screen in screens:
            await screen.click(re.search("(Enter|r) ready", screen.text)[0])
        await asyncio.gather(*map(click_through_a_match, screens))
        for screen in screens:
            await screen.click("r rematch")
        for screen in screens:
            await screen.shows("Round 1")
            await screen.shows("DRAW")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_one_key_takes_a_solo_game_from_a_tiny_window_to_plain_mode():
    window = RealTerminal([*UNOFLIP, "solo", "--name", "Ann", "--pace", "0", "--bind", LOOPBACK])

    def has_written(text):
        return window.text and text.encode() in window.written

    try:
        wait_until(lambda: "DRAW" in window.text)
        window.resize(38, 12)
        wait_until(lambda: "Press p for plain mode." in window.text)
        window.press("p")
        wait_until(lambda: has_written("Your hand"))
        window.press("quick\r")
        wait_until(lambda: has_written("1: Nice one!"))
    finally:
        window.press("\x04")
        wait_until(lambda: has_written("--resume"))
        window.close()
