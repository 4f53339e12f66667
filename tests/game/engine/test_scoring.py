import pytest

from unoflip_net.engine.rules import Rules
from unoflip_net.engine.scoring import scoring_of

POINTS, LOWEST, SINGLE = (
    scoring_of(Rules(scoring=name)) for name in ("points", "lowest", "single")
)


def in_pairs(name):
    return scoring_of(Rules(scoring=name, partners=True))


@pytest.mark.parametrize(
    ("scoring", "places", "leader", "lead", "deficit"),
    [
        (POINTS, [2, 1, 4, 2], (1,), 20, 20),
        (LOWEST, [2, 4, 1, 2], (2,), 25, 25),
        (SINGLE, [2, 4, 1, 2], (2,), 25, 25),
    ],
)
def test_who_leads_and_by_how_much(scoring, places, leader, lead, deficit):
    figures = [30, 50, 5, 30]
    assert scoring.places(figures) == places
    assert (scoring.leader(figures), scoring.lead(figures)) == (leader, lead)
    assert scoring.deficit(30, figures) == deficit


def test_nobody_leads_in_a_tie():
    assert (POINTS.leader([9, 9, 1]), POINTS.lead([9, 9, 1])) == (None, 0)


def test_a_team_scores_as_one_and_its_own_leftover_cards_count_for_nobody():
    held = [0, 11, 40, 7]
    assert in_pairs("points").gains(held) == [18, 0, 18, 0]
    assert in_pairs("lowest").gains(held) == [0, 18, 0, 18]
    assert in_pairs("single").figures([0] * 4, held) == [0, 18, 0, 18]


def test_a_team_wins_as_one_which_is_no_tie():
    totals = [18, 5, 18, 5]
    scoring = in_pairs("points")
    assert (scoring.leader(totals), scoring.lead(totals)) == ((0, 2), 13)
    assert scoring.places(totals) == [1, 2, 1, 2]


def test_a_figure_is_named_for_what_it_is():
    assert (POINTS.figure_heading, POINTS.figure_text(1)) == ("Total", "1 point")
    assert (SINGLE.figure_heading, SINGLE.figure_text(12)) == ("Hand", "12 points left in hand")
    assert SINGLE.figure_text(0) == "no cards left"
