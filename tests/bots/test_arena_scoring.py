"""Forfeits, matches and the figures, checked against the records of the rounds."""

from collections import Counter
from itertools import groupby, permutations
from pathlib import Path
from random import Random

import pytest

from unoflip_net.arena.contest import MAX_WINLESS_ROUNDS
from unoflip_net.arena.referee import verdict
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD
from unoflip_net.records import read_record, replay

LEVELS = ["hard", "normal", "random"]


def recorded():
    """Each record's path, and the points left by name."""
    for path in sorted(Path("out").iterdir()):
        record = read_record(path)
        yield path, dict(zip(record.players, replay(record).state.held_points(), strict=True))


def test_points_left_and_head_to_head_agree_with_the_records(arena):
    bots = arena(*LEVELS, "--seats", 2, "--rounds", 25, "--records", "out")["bots"]
    rounds = [held for _, held in recorded()]
    assert len(rounds) == 25
    for bot in bots:
        own = [held[bot["name"]] for held in rounds if bot["name"] in held]
        assert bot["points_left"] == pytest.approx(sum(own) / len(own))
    for (_, bot), (index, opponent) in permutations(enumerate(bots), 2):
        shared = [held for held in rounds if held.keys() == {bot["name"], opponent["name"]}]
        wins = sum(1 for held in shared if held[bot["name"]] == 0)
        losses = sum(1 for held in shared if held[opponent["name"]] == 0)
        assert bot["head_to_head"][index] == {"met": len(shared), "wins": wins, "losses": losses}


@pytest.mark.parametrize("flags", ["--target 150", "--rounds 3", "--rule rounds=3"])
def test_matches_are_scored_by_the_flags(arena, flags):
    result = arena(*LEVELS, "--matches", 7, *flags.split(), "--records", "out")
    winners = Counter()
    for _, group in groupby(recorded(), key=lambda each: each[0].name.partition("-round")[0]):
        paths, rounds = zip(*group, strict=True)
        assert [read_record(path).dealer for path in paths] == [n % 3 for n in range(len(paths))]
        scores = Counter(dict.fromkeys(LEVELS, 0))
        for held in rounds:
            if "target" in flags:
                assert max(scores.values()) < 150
                scores[min(held, key=held.get)] += sum(held.values())
            else:
                scores.subtract(held)
        [(winner, best)] = scores.most_common(1)
        assert best >= 150 if "target" in flags else len(rounds) == 3
        winners[winner] += 1
    assert Counter({bot["name"]: bot["match_wins"] for bot in result["bots"]}) == winners
    assert result["matches"] == winners.total() == 7
    assert sum(bot["wins"] for bot in result["bots"]) == result["rounds"] > 7


def test_matches_repeat_for_any_jobs_and_every_bot_gets_every_hand(arena, python_bot):
    args = *[python_bot()] * 2, "--matches", 4, "--rounds", 3
    one, two = (arena(*args, *flags) | {"seconds": 0} for flags in (["--debug"], ["--jobs", 2]))
    assert one == two and one["rounds"] == 12
    assert [bot["match_wins"] for bot in one["bots"]] == [2, 2]


@pytest.mark.parametrize("rule", ["force_play=no", "force_play=yes"])
def test_a_fault_loses_the_round_and_another_bot_wins_it(arena, python_bot, rule):
    # Its fault comes when it has gone out, or else when the round is over.
    sore = python_bot(observe="assert view.phase != 'over'")
    args = sore, "random", "random", "--rounds", 12, "--rule", rule, "--debug"
    assert arena(*args)["bots"][0]["wins"] > 0
    faulty, *others = arena(*args, "--forfeit")["bots"]
    assert (faulty["wins"], faulty["faults"], sum(bot["wins"] for bot in others)) == (0, 12, 12)
    assert all(faulty["points_left"] > bot["points_left"] for bot in others)


def test_after_a_forfeit_the_others_play_on_and_the_bot_is_not_asked(arena, python_bot):
    args = python_bot("1 / 0"), "normal", "--rounds", 4, "--forfeit", "--records", "out"
    faulty, normal = arena(*args)["bots"]
    assert (faulty["faults"], normal["wins"]) == (4, 4)
    for path, held in recorded():
        record = read_record(path)
        assert held["normal"] == 0
        assert all(step.covered == (record.players[step.seat] == "bot") for step in record.actions)


def test_a_round_that_a_forfeited_seat_stalls_goes_to_the_lowest_other_hand():
    game = Round.deal(STANDARD, 3, 0, Random(1))
    held = game.state.held_points()
    low, middle, high = sorted(range(3), key=held.__getitem__)
    assert verdict(game, []) == ((), held)
    (winner,), counted = verdict(game, [low])
    assert (winner, counted[middle], counted[low], counted[high]) == (middle, 0, *[held[high]] * 2)


def test_a_match_that_every_bot_keeps_forfeiting_ends(arena, python_bot):
    result = arena(*[python_bot("1 / 0")] * 2, "--matches", 1, "--forfeit", "--debug")
    assert result["rounds"] == result["unfinished"] == MAX_WINLESS_ROUNDS
    assert result["unfinished_matches"] == 1 and "every bot forfeited" in result["notes"]
    assert "stopped after" not in result["notes"]
