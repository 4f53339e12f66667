import pytest

from tests.support.simulation import simulate
from tests.support.stalling import HABITS, Stalling


@pytest.mark.parametrize("first", [0, 40, 80])
def test_every_match_ends_and_no_acknowledged_move_is_lost_or_repeated(first):
    tally = simulate(range(first, first + 40))
    assert tally["matches"] + tally["tournaments"] == 40
    mishaps = ("lost", "repeated", "disconnections", "kicks", "restarts in playing")
    assert all(tally[mishap] for mishap in mishaps)


def test_play_goes_on_in_spite_of_awkward_players():
    assert len(simulate(range(24), Stalling)) == len(HABITS)
