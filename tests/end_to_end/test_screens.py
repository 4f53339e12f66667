"""Three real screens find a host over mDNS on loopback, and finish a match by keystrokes."""

import asyncio
import re
from contextlib import AsyncExitStack
from functools import partial

import pytest

from tests.support.clients.terminal import terminal
from tests.support.hosts import LOOPBACK, running_host
from unoflip_client.commands.player import own_profile
from unoflip_client.model.plan import Applicant, Plan
from unoflip_client.screens.app import follow

NAMES = ("Ann", "Bo", "Cy")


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
