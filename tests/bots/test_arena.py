import csv
import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import combinations, islice
from pathlib import Path
from random import Random

import pytest
from filelock import FileLock

from unoflip_net.arena import referee
from unoflip_net.arena.contest import Contest, play_deals
from unoflip_net.arena.entrants import Entrant
from unoflip_net.arena.lineups import balanced_tables
from unoflip_net.arena.tally import WinRate
from unoflip_net.bots import Bot
from unoflip_net.cli import run
from unoflip_net.engine.rules import STANDARD
from unoflip_net.engine.view import default_action
from unoflip_net.records import read_record, replay


def column(result, field):
    return [bot[field] for bot in result["bots"]]


def test_four_random_bots_come_out_even(arena):
    result = arena(*["random"] * 4, "--rounds", 1000)
    assert sum(column(result, "wins")) == result["rounds"] == 1000
    assert column(result, "win_rate") == pytest.approx([0.25] * 4, abs=0.045)
    assert all(bot["interval"][0] < bot["win_rate"] < bot["interval"][1] for bot in result["bots"])


@pytest.mark.parametrize(
    ("better", "worse", "rounds"),
    [("normal", "random", 600), ("hard", "normal", 600), ("expert", "hard", 200)],
)
def test_each_level_beats_the_one_below(arena, better, worse, rounds):
    assert arena(better, worse, "--rounds", rounds)["bots"][0]["interval"][0] > 0.5


def test_the_number_of_jobs_changes_nothing(arena, python_bot):
    erratic = python_bot("if random.random() < 0.1: 1 / 0\nreturn self.rng.choice(view.actions)")
    args = erratic, "hard", "normal", "random", "--seats", 3, "--rounds", 20, "--rules", "party"
    one, three = (arena(*args, "--jobs", jobs) | {"seconds": 0} for jobs in (1, 3))
    assert one == three and one["bots"][0]["faults"] > 0
    assert one["rounds"] == 20 and sum(column(one, "rounds")) == 60
    assert arena(*args, "--seed", 2)["decisions"] != one["decisions"]


def test_built_in_bots_play_the_same_in_workers(arena):
    one, two = (arena("hard", "normal", "--rounds", 30, "--jobs", jobs) for jobs in (1, 2))
    assert one | {"seconds": 0} == two | {"seconds": 0}


def test_every_bot_gets_every_hand(arena, python_bot):
    # Equal bots without randomness must then win each deal once.
    assert column(arena(*[python_bot()] * 3, "--rounds", 12), "wins") == [4, 4, 4]


@pytest.mark.parametrize(("bots", "seats"), [(5, 2), (7, 4), (30, 4), (11, 10)])
def test_tables_are_balanced(bots, seats):
    played, met = Counter(), Counter()
    for table in islice(balanced_tables(bots, seats, Random(1)), 600):
        assert len(set(table)) == seats
        played.update(table)
        met.update(combinations(sorted(table), 2))
        assert max(played.values()) - min(played[bot] for bot in range(bots)) <= 1
    assert len(met) == bots * (bots - 1) // 2
    assert max(met.values()) - min(met.values()) <= 5


@pytest.mark.parametrize("alike", [0, 0.5, 1])
def test_intervals_cover_the_truth_however_alike_the_rotations_are(alike):
    rng, covered = Random(1), 0
    for _ in range(1000):
        standing = WinRate()
        for _ in range(100):
            first = rng.random() < 0.3
            second = first if rng.random() < alike else rng.random() < 0.3
            standing.deals[first + second, 2] += 1
        low, high = standing.interval
        if low <= 0.3 <= high:
            covered += 1
    assert 925 <= covered <= 975


def test_a_round_between_bots_that_never_play_is_stopped(monkeypatch):
    class Idle(Bot):
        def choose(self, view):
            return default_action(view)

    monkeypatch.setattr("unoflip_net.arena.contest.built_in", lambda level, rng: Idle(rng))
    contest = Contest(entrants=[Entrant("idle")] * 2, rules=STANDARD, games=1, seed=1)
    [result] = play_deals(contest)
    assert (result.winners, result.decisions) == ([()], referee.MAX_ACTIONS)


def test_faults_are_counted_and_explained_and_the_run_goes_on(arena, python_bot):
    hanger = python_bot("time.sleep(600)", name="hanger.py")
    result = arena(hanger, python_bot("1 / 0"), "random", "--rounds", 3, "--move-time", 0.1)
    assert result["rounds"] == 3
    assert [count > 0 for count in column(result, "faults")] == [True, True, False]
    assert "no answer in 0.1 s" in result["notes"] and "#2 bot" in result["notes"]


def test_strict_shows_the_first_fault_and_saves_the_round(arena, python_bot):
    spec = python_bot("if len(view.hand) == 3: print('thinking'); return Action('play', 999)")
    result = arena("random", spec, "--strict", "--jobs", 2, exits=1)
    assert column(result, "faults") == [0, 1]
    assert all(text in result["notes"] for text in ("hand: [", "thinking", "not in your hand"))
    [path] = Path("home/arena").iterdir()
    record = read_record(path)
    game = replay(record)
    assert str(path) in result["notes"] and record.players[game.turn] == "bot"
    assert len(game.state.hands[game.turn]) == 3


def test_the_table_and_the_csv_keep_names_as_text(python_bot, capsys):
    names = ["=sum.py", "[red].py", "a/bot.py", "b/bot.py"]
    for name in names:
        python_bot(name=name)
    assert run(["arena", *names, "--rounds", "4", "--csv", "out.csv"]) == 0
    assert "[red]" in capsys.readouterr().out
    rows = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["'=sum", "[red]", "a/bot.py", "b/bot.py"]
    assert sum(int(row["wins"]) for row in rows) == 4


@pytest.mark.parametrize(
    ("args", "code"),
    [
        ("random", 2),
        ("random random --seats 3", 2),
        ("random random --rounds 0", 2),
        ("random random --move-time 0", 2),
        ("random random --target 100", 2),
        ("random random --matches 2 --scoring best", 2),
        ("random normal --losses normal", 2),
        ("random normal --records out --losses hard", 2),
        ("random random --records out --losses random", 2),
        ("random random --debug --logs out", 2),
        ("random wizard", 1),
        ("random .", 1),
        ("random random --csv nowhere/out.csv", 1),
    ],
)
def test_bad_usage_gets_one_line_before_any_play(arena, args, code):
    result = arena(*args.split(), exits=code)
    assert "rounds" not in result and result["notes"].count("\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_the_arena(python_bot, ending):
    # In its fifth round the bot starts a child, which holds a lock for as long as it lives.
    child = "import filelock, time; lock = filelock.FileLock('lock'); lock.acquire(); "
    child += "open('stuck', 'w'); time.sleep(170)"
    spec = python_bot(
        f"met.add(self)\nif len(met) == 5: subprocess.run([sys.executable, '-c', {child!r}])",
        top="met = set()",
    )
    main = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    main += "from unoflip_net.cli import main; main()"
    flags = ["--jobs", "1", "--move-time", "170", "--json"]
    command = [sys.executable, "-c", main, "arena", spec, "random", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            while not Path("stuck").exists():
                assert process.poll() is None
                time.sleep(0.02)
            os.kill(process.pid, getattr(signal, ending))
            out, err = process.communicate(timeout=60)  # the worker shares this stderr
        finally:
            process.kill()
    with FileLock("lock", timeout=60):
        assert "Traceback" not in err
    if ending != "SIGKILL":
        rounds = json.loads(out)["rounds"]
        assert (process.returncode, err) == (1, f"Stopped after {rounds} of 1,000 rounds.\n")
