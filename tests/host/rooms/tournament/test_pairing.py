from collections import Counter
from itertools import combinations, count
from random import Random
from statistics import fmean

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from unoflip_host.model.schema import Config, Result, SavedMember, Schedule
from unoflip_host.rooms.tournament import pairing
from unoflip_host.rooms.tournament.pairing import advancing, pair, stages_for
from unoflip_host.rooms.tournament.ranking import WIN, Ranking, points, rank
from unoflip_net.engine.rules import make_rules
from unoflip_protocol.messages.updates import Standing

IDS = count()


def result_of(stage, places, absent=()):
    placings = [Standing(m, str(m), place * 10, place, m in absent) for m, place in places.items()]
    return Result(id=next(IDS), stage=stage, number=1, rounds=2, placings=placings)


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


def check_kept_apart(tables, results):
    """Those from one table are spread over the new ones as evenly as can be."""
    came_from = {placing.member: result.id for result in results for placing in result.placings}
    counts = [Counter(came_from.get(member) for member in table) for table in tables]
    for origin in {origin for table in counts for origin in table} - {None}:
        spread = [table[origin] for table in counts]
        assert max(spread) - min(spread) <= 1


def swiss_stages(entrants, size, stages, rng):
    """Before each stage is played: the points, the results so far, the tables and the bye."""
    results = []
    members, schedule, config = setting(entrants, rng, table_size=size, stages=stages)
    for stage in range(1, stages + 1):
        standing = {row.member.id: row.points for row in rank(members, results, config)}
        tables, bye = pair(standing, results, schedule)
        yield standing, results, tables, bye
        for table in tables + [[bye]] * (bye is not None):
            order = rng.sample(table, len(table))
            results.append(result_of(stage, {m: place for place, m in enumerate(order, 1)}))


@settings(max_examples=30)
@given(st.integers(2, 256), st.integers(2, 10), st.integers(0, 1000))
@example(3, 2, 0)
@example(256, 4, 0)
@example(255, 2, 0)
def test_swiss_with_drop_outs(entrants, size, seed):
    rng, results = Random(seed), []
    members, schedule, config = setting(entrants, rng, table_size=size, stages=5)
    for stage in range(1, 6):
        ranked = rank(members, results, config)
        playing = {row.member.id: row.points for row in ranked if not row.member.left}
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


@settings(max_examples=40)
@given(st.integers(2, 128), st.integers(2, 10), st.integers(1, 9), st.sampled_from([0, 0.1]))
@example(200, 10, 9, 0)
@example(8, 4, 2, 0)
def test_knockout_ends_within_the_stages_announced(entrants, size, advance, quitting):
    rng, results, stage = Random(entrants), [], 0
    members, schedule, config = setting(
        entrants, rng, format="knockout", table_size=size, advance=min(advance, size - 1)
    )
    playing = list(range(entrants))
    while len(playing) > 1:
        stage += 1
        tables, bye = pair(dict.fromkeys(playing, 0), results, schedule)
        check_seating(tables, bye, playing, results, size)
        check_kept_apart(tables, results)
        tables += [[bye]] if bye is not None else []
        results += [result_of(stage, {m: n for n, m in enumerate(table, 1)}) for table in tables]
        best = [t[: 1 if len(tables) == 1 else advancing(len(t), schedule)] for t in tables]
        playing = [m for table in best for m in table if rng.random() >= quitting]
    assert stage <= stages_for(entrants, schedule) or quitting
    for member in members:
        member.role = "player" if member.id in playing else "out"
    reached = [row.last_stage for row in rank(members, results, config)][len(playing) :]
    assert reached == sorted(reached, reverse=True)


@settings(max_examples=3)
@given(st.integers(0, 10**6))
def test_sixteen_sit_like_with_like_and_seldom_meet_again(seed):
    rng, spreads, by_chance, repeats = Random(seed), [], [], []
    for _ in range(100):
        stages = list(swiss_stages(16, 4, 4, rng))
        met = Counter(
            p for *_, tables, _ in stages for t in tables for p in combinations(sorted(t), 2)
        )
        repeats.append(1 - len(met) / met.total())
        standing, _, tables, _ = stages[-1]
        for table in tables:
            totals, drawn = [standing[m] for m in table], rng.sample([*standing.values()], 4)
            spreads.append(max(totals) - min(totals))
            by_chance.append(max(drawn) - min(drawn))
    assert fmean(spreads) <= 0.6 * fmean(by_chance)
    assert fmean(repeats) <= 0.18


def fewest_rematches(players, met):
    if not players:
        return 0
    first, *rest = players
    return min(
        met[frozenset((first, other))] + fewest_rematches([p for p in rest if p != other], met)
        for other in rest
    )


@settings(max_examples=40)
@given(st.integers(3, 9), st.integers(0, 1000))
@example(7, 0)
def test_tables_of_two_have_no_rematch_that_any_pairing_avoids(entrants, seed):
    for standing, results, tables, _ in swiss_stages(entrants, 2, entrants, Random(seed)):
        met = Counter(frozenset(placing.member for placing in r.placings) for r in results)
        byes = {player: met[frozenset([player])] for player in standing}
        may_rest = (
            [p for p in standing if byes[p] == min(byes.values())] if entrants % 2 else [None]
        )
        best = min(fewest_rematches([p for p in standing if p != bye], met) for bye in may_rest)
        assert sum(met[frozenset(table)] for table in tables) == best


@pytest.mark.parametrize(
    ("entrants", "stages", "events"),
    [(6, 5, 60), (6, 4, 60), (7, 6, 20), (8, 7, 20), (10, 8, 10), (15, 14, 3), (30, 29, 1)],
)
def test_tables_of_two_have_no_rematch_while_the_stages_are_fewer_than_the_entrants(
    entrants, stages, events
):
    for seed in range(events):
        met = Counter()
        for standing, results, tables, bye in swiss_stages(entrants, 2, stages, Random(seed)):
            check_seating(tables, bye, standing, results, 2)
            met.update(map(frozenset, tables))
        assert max(met.values()) == 1


def test_a_large_field_at_tables_of_two_never_has_a_rematch():
    stages = swiss_stages(61, 2, 14, Random(0))
    assert max(Counter(frozenset(t) for *_, tables, _ in stages for t in tables).values()) == 1


@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_the_first_stage_keeps_the_top_seeds_apart(format_):
    tables, _ = pair(dict.fromkeys(range(1, 9), 0), [], Schedule(format=format_))
    assert tables == [[1, 4, 5, 8], [2, 3, 6, 7]]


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
    ranking = Ranking(config)
    ranked = ranking.of(members, results)
    assert [row.member.id for row in ranked] == [2, 0, 1, 3]
    assert list(map(astuple, ranking.tie_breaks)) == [
        (2, "final", 1),
        (0, "final", 2),
        (1, "opponents", 120),
        (3, "opponents", 60),
    ]


def test_the_search_is_bounded_however_often_everybody_has_met(monkeypatch):
    rng, results, weighed, swap_best = Random(0), [], [], pairing._swap_best
    for stage in range(8):
        for first in range(0, 1000, 50):
            near = rng.sample(range(first, first + 50), 50)
            results += [random_result(stage, near[n : n + 10], rng) for n in range(0, 50, 10)]
    monkeypatch.setattr(pairing, "_swap_best", lambda *a: (weighed.append(100), swap_best(*a))[1])
    tables, bye = pair(dict.fromkeys(range(1000), 0), results, Schedule(table_size=10))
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
