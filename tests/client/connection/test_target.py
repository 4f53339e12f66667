"""Addresses and machines' names, as people type and paste them."""

import pytest

from tests.support.hosts import LOOPBACK, running_host, unique_title
from unoflip_client.connection import nearby
from unoflip_client.connection.nearby import find_target
from unoflip_client.connection.target import guess_address, parse_address
from unoflip_net.errors import UnoflipError
from unoflip_protocol.network import discovery


@pytest.mark.parametrize(
    "text",
    [
        "10.77.0.2",
        "10.77.0.2：47112",
        "１０．７７．０．２：４７１１２",
        "10。77。0。2",
        "١٠.٧٧.٠.٢:٤٧١١٢",
        "۱۰٫۷۷٫۰٫۲",
        "010.077.000.002",
        " 10.77.0.2 : 47112\n",
        "10.77.0.2 47112",
        "10.77.0.2;47112",
        "10.77.0.2:",
        "10.77.0.2/24",
        "\u202a10.77.0.2:47112\u202c",
        "http://10.77.0.2:47112/",
        "`unoflip join 10.77.0.2:47112`.",
        "$ unoflip join 10.77.0.2",
        "“10.77.0.2”",
    ],
)
def test_one_address_in_many_spellings(text):
    assert parse_address(text).addresses == [("10.77.0.2", 47112)]


@pytest.mark.parametrize(
    ("text", "sure", "address"),
    [
        (" localhost:9 ", True, ("127.0.0.1", 9)),
        ("anns-mac.local", True, ("anns-mac.local", 47112)),
        ("anns-mac:5", True, ("anns-mac", 5)),
        ("anns-mac", False, ("anns-mac", 47112)),
        ("anns-mac.fritz.box：5", False, ("anns-mac.fritz.box", 5)),
        ("unoflip join anns-mac:5", False, ("anns-mac", 5)),
        ("ann@anns-mac 47113", False, ("anns-mac", 47113)),
        ("10,77,0,2", False, ("10.77.0.2", 47112)),
        ("Come to 10.77.0.2:5 now", False, ("10.77.0.2", 5)),
        ("Ann's table", False, None),
        ("12:30", False, None),
        ("Table: two", False, None),
        ("7", False, None),
        ("", False, None),
    ],
)
def test_what_may_be_a_title_is_only_a_guess(text, sure, address):
    target = parse_address(text) or guess_address(text)
    assert (bool(parse_address(text)), target and target.addresses[0]) == (sure, address)


@pytest.mark.parametrize(
    "text",
    ["10.0.0.256", "10.0.2", "10.0.0.2:0", "10.0.0.2:70000", "10.0.0.2:x", "a:" + "9" * 5000],
)
def test_a_wrong_address_is_refused(text):
    with pytest.raises(UnoflipError, match="not an address"):
        parse_address(text)


@pytest.mark.parametrize(
    "text", ["::1", "[2001:db8::1]:47112", "fe80::1%en0", "2001:db8::1:47112", "http://[::1]/"]
)
def test_an_ipv6_address_is_told_that_the_game_uses_ipv4(text):
    with pytest.raises(UnoflipError, match="uses IPv4"):
        parse_address(text)


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(nearby, "LIST_SECONDS", 0.01)


@pytest.mark.parametrize("mdns_works", [True, False])
async def test_a_machines_name_joins(machines, brief, monkeypatch, mdns_works):
    async def fail(*_):
        raise discovery.NoDiscovery

    if not mdns_works:
        monkeypatch.setattr(discovery, "browse", fail)
    machines["annas-laptop"] = LOOPBACK
    async with running_host() as host:
        target = await find_target(f"annas-laptop：{host.port}", LOOPBACK)
    assert target.addresses == [("annas-laptop", host.port)]


async def test_a_title_wins_over_a_machines_name(machines, monkeypatch):
    monkeypatch.setattr(nearby, "LIST_SECONDS", 5)
    machines[name := unique_title().replace(" ", "-")] = LOOPBACK
    async with running_host() as other, running_host(title=f"{name}：{other.port}") as titled:
        target = await find_target(titled.title, LOOPBACK)
    assert target.addresses == [(LOOPBACK, titled.port)]


@pytest.mark.parametrize(
    ("address", "words"),
    [(LOOPBACK, "No game is running at annas-laptop"), ("2001:db8::1", "uses IPv4"), (None, "")],
)
async def test_a_machine_without_a_game_says_why(machines, address, words):
    machines |= {"annas-laptop": address} if address else {}
    async with running_host() as host:
        pass
    games = nearby.Nearby(LOOPBACK)
    assert await games.at_machine(f"annas-laptop:{host.port}") == []
    assert words in str(games.machine_trouble) if words else games.machine_trouble is None


async def test_a_title_that_is_heard_while_a_machine_answers_still_wins(monkeypatch):
    async with running_host() as titled, running_host() as other:
        games = nearby.Nearby(LOOPBACK)
        on_the_machine = await games.at_machine(f"{LOOPBACK}:{other.port}")
        with_the_title = await games.at_machine(f"{LOOPBACK}:{titled.port}")
    heard = []

    async def answer_slowly(query):
        heard.extend(with_the_title)
        return on_the_machine

    monkeypatch.setattr(games, "titled", lambda query: heard)
    monkeypatch.setattr(games, "at_machine", answer_slowly)
    (found,) = await games.matching("annas-laptop")
    assert found.info.title == titled.title
