import pytest

from tests.support.rooms.changing_hosts import ChangingHosts
from tests.support.rooms.simulation import simulate
from tests.support.rooms.stalling import HABITS, Stalling
from unoflip_net.engine.rules import LATER_OPTIONS


@pytest.mark.parametrize("first", [0, 40])
def test_every_match_ends_and_no_acknowledged_move_is_lost_or_repeated(first):
    tally = simulate(range(first, first + 40))
    assert tally["matches"] + tally["tournaments"] == 40
    mishaps = ("lost", "repeated", "disconnections", "kicks", "restarts in playing")
    assert all(tally[mishap] for mishap in mishaps)
    assert all(tally[f"games with {option}"] for option in LATER_OPTIONS)


def test_play_goes_on_in_spite_of_awkward_players():
    assert len(simulate(range(24), Stalling)) == len(HABITS)


def test_one_host_remains_and_no_round_is_lost_however_hosts_change():
    tally = simulate(range(12), ChangingHosts)
    phases = ("lobby", "playing", "round_over")
    changes = [f"{change} in {phase}" for change in ("takeovers", "handovers") for phase in phases]
    mishaps = ("hosts killed for good", "splits", "old hosts resumed", "failed handovers")
    mishaps += ("power cuts", "guests brought back by a waking gateway", "lies")
    mishaps += ("rounds given up by agreement", "later copies taken up", "later copies given up")
    assert all(tally[what] for what in (*changes, *mishaps))
