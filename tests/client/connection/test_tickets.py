"""Which saved seat a laptop's player gets."""

import json
import os
from dataclasses import replace

import msgspec
import pytest

from tests.support.hosts import LOOPBACK, joined, running_host, until
from unoflip_client.commands.player import own_profile
from unoflip_client.connection.tickets import Ticket, Tickets
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.seats import UnsureOfSeat
from unoflip_client.visit import Visit
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Standby
from unoflip_protocol.network.dialing import WrongCertificate

GAME = "0123456789ab"
LOGIN = Applicant("Login", bind=LOOPBACK)


@pytest.fixture
def save(home):
    def write(token, content=None, **fields):
        (home / "seats").mkdir(parents=True, exist_ok=True)
        path = home / "seats" / f"{GAME}-{token}.json"
        ticket = {"name": "Login", "fingerprint": "fp", "token": token} | fields
        path.write_text(json.dumps(ticket) if content is None else content, encoding="utf-8")
        order = path.stat().st_mtime - 100 + len(list(path.parent.glob("*.json")))
        os.utime(path, (order, order))
        return path

    return write


def token(home, name=None):
    applicant = replace(LOGIN, name=name, named=True) if name else LOGIN
    file = Tickets(home).claim(GAME, "fp", applicant)
    file.release()
    return file.ticket and file.ticket.token


@pytest.mark.parametrize("version_1", [False, True])
def test_two_seats_under_one_login_are_told_apart(home, save, version_1):
    save("z", **{} if version_1 else {"seat": "Login"})
    save("a", **{} if version_1 else {"seat": "Login 2"})
    with pytest.raises(UnsureOfSeat, match='--name "Login" or --name "Login 2"') as doubt:
        token(home)
    assert doubt.value.likeliest is None
    assert [token(home, name) for name in ("login", "LOGIN 2", "Bo")] == ["z", "a", None]
    first = Tickets(home).claim(GAME, "fp", replace(LOGIN, named=True))
    first.save(Ticket("Login", "fp", "z", "Login"))
    assert token(home) == token(home, "Login 2") == "a"
    first.release()


@pytest.mark.parametrize("content", ["", '{"name": "Lo', "[" * 100_000, '{"x":' * 100_000, "7"])
def test_a_damaged_seat_is_named_and_kept(home, save, content):
    path = save("bad", content)
    for name in (None, "Login"):
        with pytest.raises(UnsureOfSeat, match=f"{path.name} is damaged"):
            token(home, name)
    save("good", name="Bo", seat="Bo")
    assert token(home, "Bo") == "good" and path.read_text(encoding="utf-8") == content


def test_a_seat_from_another_certificate_is_never_used_and_a_new_one_wins(home, save):
    save("old", fingerprint="lost", seat="Login")
    with pytest.raises(WrongCertificate):
        token(home)
    assert token(home, "Bo") is None
    save("new", seat="Login")
    assert token(home) == token(home, "Login") == "new"


@pytest.mark.parametrize("operator", ["pipe", "bot"])
async def test_nobody_is_given_a_hand_by_guessing(operator):
    async with running_host(start_at=2) as host:
        async with joined(host.target(), "Login"), joined(host.target(), "Login") as second:
            hand = (await until(lambda: second.situation.table)).view.hand
        async with joined(host.target(), "Login 2") as again:
            assert (await until(lambda: again.situation.table)).view.hand == hand
        with pytest.raises(UnsureOfSeat):
            await Visit.to(host.target(), LOGIN, own_profile(), operator, second.clock).run()


@pytest.mark.parametrize("who", ["remote player", "founder", "dealt in"])
async def test_a_seat_is_forgotten_on_leaving_only_if_the_host_forgets_it(home, who):
    options = {"bots": 1, "start_at": 2, "pace": 60} if who == "dealt in" else {}
    async with (
        running_host(owned=who == "founder", **options) as host,
        joined(host.target(owner=who == "founder"), "Ann") as ann,
    ):
        await ann.leave(close_host=False)
    assert any((home / "seats").glob("*.json")) == (who != "remote player")


def test_a_superseded_ticket_is_kept_if_it_holds_later_rounds(home, save):
    host = "a" * 64
    copy = Standby("Ann's table", (host,), [Laptop(host, (LOOPBACK,), 1)], rounds=3)
    void = save("void", seat="Login")
    precious = save("precious", seat="Login", later=[msgspec.to_builtins(copy)])
    other_seat = save("other", seat="Bo")
    Tickets(home).forget_superseded(GAME, Ticket("Login", "fp", "new", "Login"))
    assert not void.exists()
    assert precious.exists() and other_seat.exists()


def test_a_forgotten_seat_is_not_offered_again_if_its_file_stays(home, save):
    save("barred", seat="Login")
    tickets = Tickets(home)
    tickets.forget(tickets.claim(GAME, "fp", LOGIN))
    save("barred", seat="Login")
    assert tickets.claim(GAME, "fp", LOGIN).ticket is None
