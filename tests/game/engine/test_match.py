from collections import Counter
from random import Random

import pytest

from unoflip_net.engine.cards import KIND_OF, new_deck, printed_deck, side_faces
from unoflip_net.engine.match import Match, draw_for_dealer
from unoflip_net.engine.rules import make_rules


def match_after(*rounds, **options):
    match = Match(make_rules(options), [0] * len(rounds[0]), dealer=0)
    for held in rounds:
        match.score_round(held)
    return match


def test_the_winner_scores_the_other_hands_until_the_target():
    assert not match_after([0, 200, 299]).over
    match = match_after([0, 200, 299], [5, 0, 5], [0, 1, 0 + 1])
    assert (match.scores, match.over) == ([501, 10, 0], True)


def test_rounds_alone_means_that_the_lowest_total_wins():
    match = match_after([0, 30, 5], [9, 0, 2], rounds=2)
    assert (match.scores, match.over) == ([9, 30, 7], True)
    assert match.leader() == (2,)


def test_a_tie_for_first_place_means_another_round():
    assert not match_after([0, 9], [9, 0], rounds=2).over
    assert match_after([0, 9], [9, 0], [0, 1], rounds=2).over


def test_single_scores_nothing_and_ignores_the_length():
    match = match_after([7, 0, 3], scoring="single", rounds=5)
    assert (match.scores, match.over, match.figures()) == ([0, 0, 0], True, [7, 0, 3])


@pytest.mark.parametrize(("scoring", "score"), [("points", 0), ("lowest", 30)])
def test_a_latecomer_starts_level_with_whoever_is_last(scoring, score):
    match = match_after([0, 30, 5], scoring=scoring)
    match.add_seat()
    assert match.scores[-1] == score


@pytest.mark.parametrize(("leaver", "next_dealer"), [(0, "c"), (1, "c"), (2, "d"), (3, "c")])
def test_the_deal_moves_clockwise_past_a_leaver(leaver, next_dealer):
    names, match = list("abcd"), Match(make_rules({}), [0] * 4, dealer=1)
    del names[leaver]
    match.remove_seat(leaver)
    match.pass_deal()
    assert names[match.dealer] == next_dealer


def test_the_highest_number_deals_and_ties_draw_again():
    redraws = 0
    for seed in range(200):
        dealer, draws = draw_for_dealer(5, Random(seed))
        seats = list(range(5))
        if len(draws) > 5:
            redraws += 1
        while draws:
            batch, draws = draws[: len(seats)], draws[len(seats) :]
            assert [draw.seat for draw in batch] == seats
            values = [int(k) if (k := KIND_OF[draw.face]).isdigit() else 0 for draw in batch]
            seats = [s for s, value in zip(seats, values, strict=True) if value == max(values)]
        assert seats == [dealer]
    assert redraws


def test_the_printed_deck_is_a_whole_deck():
    light, dark = zip(*printed_deck(), strict=True)
    assert len(light) == 112
    assert (sorted(light), sorted(dark)) == (
        sorted(side_faces("light")),
        sorted(side_faces("dark")),
    )


def deviation(pairs):
    """How many standard deviations chi-squared is from what independence gives."""
    seen, total = Counter(pairs), len(pairs)
    rows, columns = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    expected = {(a, b): rows[a] * columns[b] / total for a in rows for b in columns}
    chi_squared = sum((seen[pair] - mean) ** 2 / mean for pair, mean in expected.items())
    freedom = (len(rows) - 1) * (len(columns) - 1)
    return abs(chi_squared - freedom) / (2 * freedom) ** 0.5


def test_the_shuffle_and_the_pairing_are_even():
    rng = Random(7)
    decks = {kind: [new_deck(kind, rng) for _ in range(1500)] for kind in ("shuffled", "printed")}
    for kind in decks:
        for side in (0, 1):
            places = [(n, card[side]) for deck in decks[kind] for n, card in enumerate(deck)]
            assert deviation(places) < 4
    assert deviation([card for deck in decks["shuffled"] for card in deck]) < 4
    assert deviation([card for deck in decks["printed"] for card in deck]) > 100
