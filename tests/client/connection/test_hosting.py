"""What a client does to host: listing its saved games, and offering to take over."""

from types import SimpleNamespace

import msgspec
import pytest

from tests.support.hosts import LOOPBACK, until
from unoflip_client.connection import launcher, successor
from unoflip_client.connection.launcher import ResumableGame
from unoflip_client.connection.seat import Seat
from unoflip_client.connection.target import Target
from unoflip_protocol.limits import DEFAULT_PORT
from unoflip_protocol.messages.updates import Welcome

ANY_FREE_PORT = 50_000


async def test_a_game_that_went_on_at_another_host_is_not_offered_for_resuming(monkeypatch):
    def saved(title, *, moved):
        return ResumableGame(title, title, False, ["Ann"], 1, 0.0, running=False, moved=moved)

    listing = msgspec.to_builtins([saved("Gone", moved=True), saved("Here", moved=False)])
    monkeypatch.setattr(launcher, "_run_serve", lambda *_: (listing, ["One is damaged."]))
    games, damage = await launcher.saved_games()
    assert [game.title for game in games] == ["Here"]
    assert damage == ["One is damaged."]


@pytest.mark.parametrize(
    ("hosts_address", "usual_port_is_free", "offered_port"),
    [
        ("127.0.0.2", True, DEFAULT_PORT),
        ("127.0.0.2", False, ANY_FREE_PORT),
        (LOOPBACK, True, ANY_FREE_PORT),
    ],
)
async def test_the_usual_port_is_offered_unless_it_is_taken_or_the_host_is_here(
    monkeypatch, home, hosts_address, usual_port_is_free, offered_port
):
    def free_port(bind, port):
        if port == DEFAULT_PORT and not usual_port_is_free:
            raise OSError("Address already in use")
        return port or ANY_FREE_PORT

    monkeypatch.setattr(successor, "free_port", free_port)
    sent = []
    ends = {"sockname": (LOOPBACK, 1), "peername": (hosts_address, 2)}
    link = SimpleNamespace(extra=ends.get, send=sent.append)
    laptop = successor.Successor(Seat(None, Target([]), is_bot=False), print, print)
    laptop.offer_to_host(link, "a" * 64, Welcome(1, "0123456789ab", 1, "Bo", ""), home, LOOPBACK)
    (offer,) = await until(lambda: sent)
    assert offer.port == offered_port
