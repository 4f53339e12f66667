"""The question that `join` asks before its slow imports."""

import asyncio
from contextlib import closing

from tests.support.hosts import LOOPBACK, running_host, unique_title
from unoflip_client.connection import nearby
from unoflip_client.connection.nearby import Nearby
from unoflip_protocol.network import inquiry, search
from unoflip_protocol.network.inquiry import Inquiry, asking_early, take_inquiry


async def test_a_second_game_that_is_slow_to_take_the_call_is_still_listed(monkeypatch):
    title = unique_title()
    async with running_host(title=f"{title} A"), running_host(title=f"{title} B") as slow:
        async with Nearby(LOOPBACK) as games:
            await games.wait_for(lambda: games.titled(title)[1:])
        dial = search.dial

        async def dial_slowly(addresses, *details):
            if (LOOPBACK, slow.port) in addresses:
                await asyncio.sleep(inquiry.ANSWER_SECONDS + 0.1)
            return await dial(addresses, *details)

        monkeypatch.setattr(search, "dial", dial_slowly)
        monkeypatch.setattr(nearby, "CONFIRM_SECONDS", 60)
        with asking_early(LOOPBACK):
            async with Nearby(LOOPBACK) as games:
                assert len(await games.pick(title)) == 2
                assert games._inquiry.was_answered


async def test_two_laptops_that_ask_at_the_same_moment_are_each_answered_directly():
    title = unique_title()

    async def direct_answer(asked):
        asker = asked._sockets[-1]
        while title.encode() not in await asyncio.get_running_loop().sock_recv(asker, 9000):
            pass  # another test's host has answered

    async with running_host(title=title):
        async with Nearby(LOOPBACK) as games:
            await games.wait_for(lambda: games.titled(title))
        with closing(Inquiry(LOOPBACK)) as first, closing(Inquiry(LOOPBACK)) as second:
            both = asyncio.gather(direct_answer(first), direct_answer(second))
            assert len(await asyncio.wait_for(both, 30)) == 2


def test_an_inquiry_is_given_once_and_only_while_it_is_fresh(monkeypatch):
    with asking_early(LOOPBACK):
        assert take_inquiry() and not take_inquiry()
    monkeypatch.setattr(inquiry, "FRESH_SECONDS", 0)
    with asking_early(LOOPBACK):
        assert take_inquiry() is None
