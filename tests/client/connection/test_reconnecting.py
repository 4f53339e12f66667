"""The real search for a lost host, when several others answer."""

import asyncio

import pytest

from tests.support.hosts import LOOPBACK, running_host
from unoflip_client.connection import reconnecting
from unoflip_client.connection.target import Target
from unoflip_client.model.room.following import Copies, Following
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Info, Standby
from unoflip_protocol.network.dialing import Call, WrongCertificate
from unoflip_protocol.network.search import Search

GAME = "0123456789ab"


class Link:
    aborted = False

    def abort(self):
        self.aborted = True


def call_from(fingerprint, rounds):
    info = Info(1, GAME, "", "table", "playing", 2, 10, False, rounds=rounds)
    return Call(Link(), (LOOPBACK, 1), fingerprint, info)


@pytest.mark.parametrize("listed", [["stale", "current"], ["stale"]])
async def test_the_models_choice_is_followed_and_every_other_call_is_hung_up(monkeypatch, listed):
    calls = [call_from("unlisted", 9), call_from("stale", 1), call_from("current", 3)]

    async def answer_at_once(search, *_, **__):
        for call in calls:
            search._on_call(call)

    monkeypatch.setattr(Search, "run", answer_at_once)
    async with running_host() as gone:
        target = Target([(LOOPBACK, gone.port)], GAME, "lost")
    laptops = [Laptop(name, (LOOPBACK,), 1) for name in listed]
    following = Following("lost", Copies(Standby("", ("lost",), laptops, 3)), was_connected=False)
    search = reconnecting.Reconnection(target, LOOPBACK, following, print)
    chosen = await search.run(GAME, lambda: None, asyncio.Event())
    assert chosen.fingerprint == listed[-1]
    assert [call.link.aborted for call in calls] == [call is not chosen for call in calls]


async def test_an_impostor_is_warned_of_once_and_the_real_host_is_still_found(monkeypatch):
    real_host = call_from("lost", 3)
    answers = [WrongCertificate(), WrongCertificate(), WrongCertificate(), real_host]

    async def dial(target, bind):
        if not answers:
            await asyncio.Event().wait()
        answer = answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer

    monkeypatch.setattr(Target, "dial", dial)
    monkeypatch.setattr(reconnecting, "RETRY_SECONDS", 0)
    target = Target([(LOOPBACK, 1)], GAME, "lost", advertised=False)
    following = Following("lost", Copies(), was_connected=True)
    warnings = []
    search = reconnecting.Reconnection(target, LOOPBACK, following, warnings.append)
    assert await search.run(GAME, lambda: None, asyncio.Event()) is real_host
    assert warnings == [str(WrongCertificate())]
