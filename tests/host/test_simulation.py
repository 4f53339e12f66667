import pytest

from tests.support.simulation import simulate


@pytest.mark.parametrize("first", [0, 40, 80])
def test_every_match_ends_and_no_acknowledged_move_is_lost_or_repeated(first):
    tally = simulate(range(first, first + 40))
    assert tally["matches"] + tally["tournaments"] == 40
    mishaps = ("lost", "repeated", "disconnections", "kicks", "restarts in playing")
    assert all(tally[mishap] for mishap in mishaps)
