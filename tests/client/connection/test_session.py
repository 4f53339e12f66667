import asyncio

import pytest

from tests.support.hosts import LOOPBACK, joined, running_host, until, visit_to
from unoflip_client.connection.nearby import Nearby, SeveralGames, find_target
from unoflip_client.connection.reconnecting import Reconnection
from unoflip_client.connection.session import BOT_PATIENCE_SECONDS, TurnedAway
from unoflip_client.connection.target import Target
from unoflip_client.model.news import NotSaved, StatusChanged
from unoflip_host.commands.admin import call_host
from unoflip_host.model.members import Member
from unoflip_host.storage.game_files import GameFile
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.requests import Chat, Kick
from unoflip_protocol.network.dialing import Unreachable, dial


async def test_two_clients_on_one_laptop_hold_separate_seats_and_get_them_back():
    async with running_host(start_at=2) as host:
        async with joined(host.target(), "Ann") as first, joined(host.target(), "Ann") as second:
            await until(lambda: first.situation.table and second.situation.table)
            hands = {
                session.situation.member: session.situation.table.view.hand
                for session in (first, second)
            }
            assert len(hands) == 2
        async with joined(host.target(), "Bo") as other:
            assert other.situation.member not in hands
        async with joined(host.target(), "Ann") as first, joined(host.target(), "Ann") as second:
            await until(lambda: first.situation.table and second.situation.table)
            assert {
                session.situation.member: session.situation.table.view.hand
                for session in (first, second)
            } == hands


async def test_a_cut_connection_comes_back_by_itself():
    async with running_host() as host, joined(host.target(), "Ann") as ann:
        member = ann.situation.member
        ann._session._link.abort()
        assert (await ann.send(Chat("lost"))).error == "offline"
        await until(lambda: StatusChanged("connected", "Connected again.") in ann.news)
        assert ann.situation.member == member and ann.situation.lost is None
        assert not (await ann.send(Chat("hello"))).error


async def test_a_replaced_connection_is_told_and_doesnt_retry():
    async with running_host() as host, joined(host.target(), "Ann") as old:
        await until(lambda: old._session._seat.standby and old._session._seat.standby.game)
        old._session._seat.release()
        async with joined(host.target(), "Ann") as new:
            with pytest.raises(TurnedAway, match="somewhere else"):
                await old.task
            assert new.situation.member == old.situation.member


async def test_a_kicked_player_forgets_the_seat(home):
    async with (
        running_host(owned=True) as host,
        joined(host.target(owner=True), "Ann") as ann,
        joined(host.target(), "Bo") as bo,
    ):
        await ann.send(Kick(bo.situation.member))
        with pytest.raises(TurnedAway, match="taken out"):
            await bo.task
        assert len(list((home / "seats").glob("*.json"))) == 1


async def test_a_token_that_was_superseded_gives_way_to_the_new_one(home):
    async with running_host(owned=True) as host:
        async with joined(host.target(owner=True), "Ann") as first:
            (old,) = (home / "seats").glob("*.json")
            ticket = old.read_bytes()
            code = (
                await asyncio.to_thread(call_host, GameFile.of(first.situation.game), "owner")
            ).data["code"]
        async with joined(host.target(), "Ann", code=code):
            assert not old.exists()
        old.write_bytes(ticket)  # as version 1 left it
        async with joined(host.target(), "Ann") as again:
            assert again.situation.member == first.situation.member


async def test_a_host_that_sends_nonsense_is_left_with_one_sentence():
    async with running_host() as host, joined(host.target(), "Ann") as ann:
        ann._session._link.data_received(b"\0\0\0\1\xc1")
        with pytest.raises(UnoflipError, match="nonsense"):
            await ann.task


async def test_a_seat_that_cant_be_saved_is_a_warning(home):
    async with running_host() as host:
        (home / "seats").write_text("in the way", encoding="utf-8")
        async with joined(host.target(), "Ann") as ann:
            assert any(isinstance(news, NotSaved) and "seat back" in news.text for news in ann.news)


async def test_the_address_with_the_right_game_wins_the_race():
    async with running_host() as wanted, running_host() as other:
        addresses = [(LOOPBACK, other.port), (LOOPBACK, wanted.port)]
        call = await dial(addresses, LOOPBACK, wanted.reports[0]["game"])
        call.link.abort()
        assert call.info.title == wanted.title
        with pytest.raises(Unreachable, match="Another game"):
            await dial(addresses[:1], LOOPBACK, wanted.reports[0]["game"])


async def test_something_that_is_no_game_gets_one_sentence():
    async def speak_http(_, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(speak_http, LOOPBACK, 0) as server:
        with pytest.raises(Unreachable, match="no game"):
            async with joined(Target([server.sockets[0].getsockname()]), "Ann"):
                pass


async def test_games_are_found_by_title_and_leave_the_list_when_they_die():
    async with running_host() as first, running_host(title=f"{first.title} too") as second:
        async with Nearby(LOOPBACK) as nearby:
            await until(lambda: len(nearby.titled(first.title[1:])) == 2)
            second.stop.set()
            await until(lambda: len(nearby.titled(first.title[1:])) == 1)
            assert first.title in str(SeveralGames(nearby.titled(first.title)))
        target = await find_target(first.title.upper(), LOOPBACK)
        assert target.addresses == [(LOOPBACK, first.port)]


async def test_no_game_found_is_one_sentence(monkeypatch):
    monkeypatch.setattr("unoflip_client.connection.nearby.SEARCH_SECONDS", 0.1)
    with pytest.raises(UnoflipError, match="unoflip doctor"):
        await find_target("No such title anywhere", LOOPBACK)


async def test_each_end_tells_the_other_its_features(monkeypatch):
    peers, connect = [], Member.connect
    monkeypatch.setattr(Member, "connect", lambda m, peer: (peers.append(peer), connect(m, peer)))
    async with running_host() as host, joined(host.target(), "Ann") as ann:
        assert "named_options" in ann.situation.host_features
        assert "unknown_values" in peers[0].features


async def test_an_address_that_held_a_lost_game_leads_to_the_next_game_there():
    async with running_host(start_at=2, bots=1) as old, joined(old.target(), "Ann") as ann:
        await until(lambda: ann._session._seat.standby)
    visit = visit_to(old.target(), "Ann")
    task = asyncio.create_task(visit.run())
    await until(lambda: visit.situation.cut_off)
    async with running_host(port=old.port) as new:
        await until(lambda: visit.situation.room)
        assert visit.situation.room.title == new.title
    await task


async def test_a_takeover_that_cant_start_is_explained_and_the_waiting_goes_on():
    async with running_host(start_at=2, bots=1) as host, joined(host.target(), "Ann") as ann:
        await until(lambda: ann._session._seat.standby and ann._session._seat.standby.game)
        host.stop.set()
        await until(lambda: ann.situation.cut_off)
        ann._session._seat.standby.game = b"{}"
        ann._session.take_over()
        await until(lambda: "can't be used" in ann.situation.trouble)
        assert not ann.task.done()


async def test_a_bot_waits_two_minutes_for_a_host_that_it_had_reached(monkeypatch):
    seconds_waited = 0

    async def search_in_vain(search, game, each_second, stop):
        nonlocal seconds_waited
        for _ in range(2 * BOT_PATIENCE_SECONDS):
            seconds_waited += 1
            each_second()
        pytest.fail("The bot never gave up.")

    monkeypatch.setattr(Reconnection, "run", search_in_vain)
    async with running_host() as host, joined(host.target(), "Bot", operator="bot") as bot:
        already_silent = bot._session._link.seconds_unheard
        bot._session._link.abort()
        with pytest.raises(UnoflipError, match="didn't come back"):
            await bot.task
    assert already_silent + seconds_waited == pytest.approx(120, abs=1)
