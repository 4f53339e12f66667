"""A folder of submissions, and the result as a teacher reads it."""

import csv
import os
import sys
from pathlib import Path

import pytest

from unoflip_net.arena.entrants import MAX_ENTRANTS, entrants_from
from unoflip_net.cli import run


def hand_in(*names):
    for name in names:
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def found():
    warnings = []
    return entrants_from(["class"], warnings.append), warnings


def test_files_and_subfolders_enter_in_sorted_order_without_the_litter():
    hand_in("dee.PY", "ben/helper.py", "ben/Bot.py", "cy/mine.py", "cy/._mine.py", "ann.py")
    hand_in("._ann.py", ".git/bot.py", "__MACOSX/ann.py", "__pycache__/ann.pyc", "Thumbs.db")
    entrants, warnings = found()
    files = {entrant.name: Path(entrant.command[-1]).name for entrant in entrants}
    assert list(files) == ["ann", "ben", "cy", "dee"] and not warnings
    assert list(files.values()) == ["ann.py", "Bot.py", "mine.py", "dee.PY"]


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (["ann.zip"], "Unpack ann.zip"),
        (["ann.py.txt"], "ends in .py"),
        (["ann.ipynb"], "Export"),
        (["ann.js"], "exec:"),
        (["ann/a.py", "ann/b.py"], "2 Python files"),
        (["ann/bot.py.txt"], "Save bot.py.txt"),
        (["ann/ann/bot.py"], "directly in it"),
    ],
)
def test_what_looks_like_a_submission_is_left_out_with_advice(files, advice):
    hand_in(*files)
    [entrant], _ = found()
    assert entrant.name.startswith("ann") and advice in entrant.left_out


def test_other_files_and_shared_names_are_mentioned():
    hand_in("ann.py", "ann/bot.py", "marks.xlsx")
    entrants, [others, shared] = found()
    assert [Path(each.name) for each in entrants] == [
        Path("class/ann/bot.py"),
        Path("class/ann.py"),
    ]
    assert "marks.xlsx" in others and "ann" in shared


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_from_an_old_archive_spoils_nothing(arena):
    hand_in(os.fsdecode(b"caf\xe9.py"))
    assert "rename" in arena("class", "random", "normal", "--rounds", 2)["bots"][0]["left_out"]


def test_too_many_bots_are_refused_before_any_is_started(arena):
    hand_in(*(f"{number}.py" for number in range(MAX_ENTRANTS)))
    assert f"at most {MAX_ENTRANTS}" in arena("class", "hard", exits=1)["notes"]


def test_a_bot_that_cannot_start_is_listed_and_changes_no_result(arena, python_bot):
    python_bot(top="import no_such_module", name="class/ann.py")
    result = arena("hard", "class", "normal", "--rounds", 20, "--seats", 3, "--logs", "logs")
    hard, ann, normal = result["bots"]
    assert (ann["name"], ann["rounds"], ann["points_left"]) == ("ann", 0, None)
    assert "no_such_module" in ann["left_out"] and hard["left_out"] is None
    assert "#2 ann is left out" in result["notes"] and "had 2 seats" in result["notes"]
    assert "start-up | Traceback" in Path("logs/2-ann.log").read_text(encoding="utf-8")
    alone = arena("hard", "normal", "--rounds", 20)
    assert [bot["wins"] for bot in alone["bots"]] == [hard["wins"], normal["wins"]]


def test_strict_shows_why_a_bot_cannot_start(arena, python_bot):
    result = arena(python_bot(top="print('loading'); 1 / 0"), "hard", "normal", "--strict", exits=1)
    assert result["rounds"] == 0 and "  loading\n" in result["notes"]
    assert "ZeroDivisionError" in result["bots"][0]["left_out"]


@pytest.mark.parametrize(
    ("args", "error"),
    [("hard", "Only 1 of the bots"), ("hard normal --records out --losses ann.zip", "no rounds")],
)
def test_a_contest_that_cannot_be_played_says_why_and_keeps_the_old_csv(arena, args, error):
    hand_in("ann.zip")
    Path("marks.csv").write_text("old", encoding="utf-8")
    notes = arena("class", *args.split(), "--csv", "marks.csv", exits=1)["notes"]
    assert "Unpack" in notes and error in notes
    assert Path("marks.csv").read_text(encoding="utf-8") == "old"


def test_the_csv_keeps_its_first_columns(arena):
    hard, _ = arena("hard", "random", "--rounds", 8, "--csv", "out.csv")["bots"]
    head, row, _ = csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    released = ["name", "rounds", "wins", "win_rate", "interval_low", "interval_high", "faults"]
    assert head == [*released, "points_left", "left_out"]
    assert row[-2:] == [str(hard["points_left"]), ""]


def test_thirty_bots_fit_eighty_columns(arena, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    args = [*["random"] * 31, "--seats", "10", "--rounds", "40", "--seed", "1", "--jobs", "1"]
    bots = arena(*args)["bots"]
    assert run(["arena", *args]) == 0
    out = capsys.readouterr().out
    assert max(map(len, out.splitlines())) <= 80 and "…" not in out and "best 30" in out
    rows = [line.split() for line in out.splitlines() if "random" in line]
    shown = [int(row[0]) - 1 for row in rows[:30]]
    for bot, left, right in zip(shown, rows[31:61], rows[61:], strict=True):
        for opponent, cell in zip(shown, left[2:] + right[2:], strict=True):
            met = bots[bot]["head_to_head"][opponent]
            decided = met["wins"] + met["losses"]
            assert cell == (str(round(100 * met["wins"] / decided)) if decided else "-")
