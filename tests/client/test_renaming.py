"""Changing one's name in the lobby, in both front ends and in the seat's file."""

import json

import pytest

from tests.support.clients.staged import StagedSession, staged
from tests.support.hosts import connected, joined, running_host, until
from unoflip_protocol.messages.requests import Rename


@pytest.mark.parametrize("owner", [0, 1])
async def test_anybody_can_change_their_name(front_end, owner):
    async with front_end(host := StagedSession(None), owner=owner, founder=owner) as player:
        await player.do("become Zoë")
        assert host.requests == [Rename("Zoë")]


async def test_an_older_host_is_not_asked(front_end):
    host = StagedSession(None)
    host.features = ()
    async with front_end(host) as player:
        await player.do("become Zoë")
        assert "change your name" not in player.text
        assert not any(isinstance(request, Rename) for request in host.requests)


async def test_a_click_asks_for_the_name_and_a_blank_one_is_not_sent():
    async with staged(room={"owner": 0, "founder": 0}) as screen:
        await screen.click("change your name")
        await screen.press("enter")
        assert "Your name" in screen.text and not screen.host.requests
        await screen.press("Z", "enter")
        assert screen.host.requests == [Rename("Z")]


async def test_a_word_that_begins_with_the_key_is_no_name():
    async with staged() as screen:
        await screen.type("nice game", gap=0.1)
        assert "Say: nice game" in screen.text


async def test_the_seat_file_has_the_new_name_and_either_name_finds_the_seat(home):
    async with running_host() as host:
        async with joined(host.target(), "Bo") as bo:
            await bo.send(Rename("Zoë"))
        (file,) = (home / "seats").glob("*.json")
        assert json.loads(file.read_bytes())["seat"] == "Zoë"
        for name in ("Zoë", "Bo"):
            async with joined(host.target(), name) as again:
                assert (again.situation.member, connected(again)) == (bo.situation.member, ["Zoë"])


async def test_a_player_whose_place_has_lapsed_comes_back_under_the_new_name(monkeypatch):
    async with running_host() as host, joined(host.target(), "Bo") as bo:
        await bo.send(Rename("Zoë"))
        first = bo.situation.member
        monkeypatch.setattr(bo._session._seat.ticket, "token", "no longer known")
        bo._session._link.abort()
        await until(lambda: bo.situation.member != first and bo.situation.me)
        assert bo.situation.me.name == "Zoë 2"  # this host still keeps the first place
