import pytest

from unoflip_protocol.messages import requests as rq


@pytest.fixture
def playing(new_laptops):
    """The laptops, and then each player, in the second round of a match."""

    def make(*names, **options):
        lan = new_laptops(*names, **{"rules": {"hand_size": 2, "rounds": 9}, "pace": 1} | options)
        lan.hosts[0].admin("start")
        last = lan.players[-1]
        lan.play_until(lambda: last.table.state == "round_over")
        for player in lan.players:
            if player.is_live:
                player.ask(rq.Ready())
        lan.play_until(lambda: last.table.round == 2 and last.table.moves)
        return lan, *lan.players

    return make
