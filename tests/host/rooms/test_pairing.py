from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from unoflip_host.model.schema import Config, Result, SavedMember, Schedule
from unoflip_host.rooms.tournament import pairing
from unoflip_host.rooms.tournament.pairing import advancing, pair, stages_for
from unoflip_host.rooms.tournament.ranking import WIN, Ranking, points, rank
from unoflip_net.engine.rules import make_rules
from unoflip_protocol.updates import Standing


def result_of(stage, places, absent=()):
    placings = [Standing(m, str(m), place * 10, place, m in absent) for m, place in places.items()]
    return Result(id=0, stage=stage, number=1, rounds=2, placings=placings)


def random_result(stage, table, rng):
    scores = {member: rng.randrange(6) for member in table}
    return result_of(stage, {m: 1 + sum(o < s for o in scores.values()) for m, s in scores.items()})


def setting(entrants, rng, **shape):
    members = [SavedMember(id=n, name=str(n), lot=rng.random()) for n in range(entrants)]
    schedule = Schedule(**shape)
    return members, schedule, Config(title="", rules=make_rules({"rounds": 2}), schedule=schedule)


def check_seating(tables, bye, playing, results, size):
    assert sorted([m for table in tables for m in table] + [bye] * (bye is not None)) == sorted(
        playing
    )
    sizes = [len(table) for table in tables]
    assert min(sizes) >= 2 and max(sizes) <= size and max(sizes) - min(sizes) <= 1
    assert (bye is not None) == (size == 2 and len(playing) % 2 == 1)
    if bye is not None:
        byes = Counter(r.placings[0].member for r in results if len(r.placings) == 1)
        assert byes[bye] == min(byes[member] for member in playing)


@settings(max_examples=60)
@given(st.integers(2, 256), st.integers(2, 10), st.integers(0, 1000))
@example(3, 2, 0)
@example(256, 4, 0)
def test_swiss_with_drop_outs(entrants, size, seed):
    rng, results = Random(seed), []
    members, schedule, config = setting(entrants, rng, table_size=size, stages=5)
    for stage in range(1, 6):
        ranked = rank(members, results, config)
        playing = [row.member.id for row in ranked if not row.member.left]
        if len(playing) < 2:
            break
        tables, bye = pair(playing, results, schedule)
        check_seating(tables, bye, playing, results, size)
        results += [random_result(stage, table, rng) for table in tables]
        results += [result_of(stage, {bye: 1})] if bye is not None else []
        for member in members:
            member.left |= rng.random() < 0.05
    ranked = rank(members, results, config)
    assert sorted(row.member.id for row in ranked) == list(range(entrants))
    assert [row.points for row in ranked] == sorted((row.points for row in ranked), reverse=True)
    assert rank(members[::-1], results[::-1], config)[0].member is ranked[0].member


@settings(max_examples=60)
@given(st.integers(2, 256), st.integers(2, 10), st.integers(1, 9), st.sampled_from([0, 0.1]))
def test_knockout_ends_within_the_stages_announced(entrants, size, advance, quitting):
    rng, results, stage = Random(entrants), [], 0
    members, schedule, config = setting(
        entrants, rng, format="knockout", table_size=size, advance=min(advance, size - 1)
    )
    playing = list(range(entrants))
    while len(playing) > 1:
        stage += 1
        tables, bye = pair(playing, results, schedule)
        check_seating(tables, bye, playing, results, size)
        tables += [[bye]] if bye is not None else []
        results += [result_of(stage, {m: n for n, m in enumerate(table, 1)}) for table in tables]
        best = [t[: 1 if len(tables) == 1 else advancing(len(t), schedule)] for t in tables]
        playing = [m for table in best for m in table if rng.random() >= quitting]
    assert stage <= stages_for(entrants, schedule) or quitting
    for member in members:
        member.role = "player" if member.id in playing else "out"
    reached = [row.last_stage for row in rank(members, results, config)][len(playing) :]
    assert reached == sorted(reached, reverse=True)


def test_swiss_seats_like_with_like_and_avoids_repeats():
    rng, results, met, gaps = Random(1), [], Counter(), []
    members, schedule, config = setting(64, rng)
    for stage in range(1, 5):
        ranked = [row.member.id for row in rank(members, results, config)]
        for table in pair(ranked, results, schedule)[0]:
            met.update(combinations(sorted(table), 2))
            gaps += [abs(ranked.index(a) - ranked.index(b)) for a, b in combinations(table, 2)]
            results.append(random_result(stage, table, rng))
    assert max(met.values()) == 1
    assert sum(gaps) / len(gaps) < 4  # seating at random gives about 22


@pytest.mark.parametrize("size", range(2, 11))
def test_every_size_of_table_has_the_same_mean(size):
    for seed in range(20):
        result = random_result(1, range(size), Random(seed))
        earned = [points(placing, result) for placing in result.placings]
        assert sum(earned) / size == pytest.approx(WIN / 2, abs=0.5)


def test_tie_breaks_and_the_final():
    members, _, config = setting(4, Random(0), table_size=2, stages=2, final=True)
    results = [result_of(1, {0: 1, 1: 2}), result_of(1, {2: 1, 3: 2})]
    results += [result_of(2, {0: 1, 2: 2}), result_of(2, {1: 2, 3: 2}, absent=(1, 3))]
    # 1 and 3 have no points, and 1 met the stronger opponent.
    assert [row.member.id for row in rank(members, results, config)] == [0, 2, 1, 3]
    results.append(result_of(3, {2: 1, 0: 2}))
    assert [row.member.id for row in rank(members, results, config)] == [2, 0, 1, 3]


def test_the_search_is_bounded_however_often_everybody_has_met(monkeypatch):
    rng, results, weighed, swap_best = Random(0), [], [], pairing._swap_best
    monkeypatch.setattr(pairing, "MOST_SWAPS_WEIGHED", 50_000)
    for stage in range(8):
        for first in range(0, 1000, 50):
            near = rng.sample(range(first, first + 50), 50)
            results += [random_result(stage, near[n : n + 10], rng) for n in range(0, 50, 10)]
    monkeypatch.setattr(pairing, "_swap_best", lambda *a: (weighed.append(100), swap_best(*a))[1])
    tables, bye = pair(range(1000), results, Schedule(table_size=10))
    check_seating(tables, bye, range(1000), results, 10)
    assert sum(weighed) == pairing.MOST_SWAPS_WEIGHED


def test_a_ranking_that_is_kept_up_equals_a_fresh_one():
    rng, results = Random(0), []
    members, _, config = setting(12, rng)
    kept = Ranking(config)
    for stage in range(1, 5):
        members.append(SavedMember(id=100 + stage, name="Late", lot=rng.random()))
        results.append(random_result(stage, [m.id for m in rng.sample(members, 4)], rng))
        assert kept.of(members, results) == rank(members, results, config)
