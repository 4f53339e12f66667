import json
from statistics import fmean

import pytest

from tests.support.capture import FORMATS
from unoflip_host.rooms.tournament.season import event_points
from unoflip_host.storage.signups.sheet import Sheet
from unoflip_net.cli import run


@pytest.fixture
def exported(tmp_path):
    def write(number, *names, folder="results", **fields):
        rows = [{"place": n, "name": name, "bot": name == "R2"} for n, name in enumerate(names, 1)]
        export = {"game": f"{number:012}", "standings": rows, "tables": [{}]} | fields
        (tmp_path / folder).mkdir(exist_ok=True)
        path = tmp_path / folder / f"unoflip-{number:012}.json"
        path.write_text(json.dumps(export), encoding="utf-8")
        return path

    return write


@pytest.fixture
def season(capsys):
    def rank(*args):
        assert run(["season", "--json", *map(str, args)]) == 0
        out, rank.warnings = capsys.readouterr()
        return [
            (r["name"], r["points"], r["events"], r["wins"]) for r in json.loads(out)["standings"]
        ]

    return rank


def test_equal_totals_are_equal_however_their_events_round(exported, season):
    # Ann has 66.67 + 6.67, and Bo has 33.33 + 40.
    others = [f"P{number}" for number in range(13)]
    exported(1, "Ann", "Bo"), exported(2, *others, "Ann")
    folder = exported(3, *others[:2], "Bo", others[2]).parent
    points = {name: points for name, points, *_ in season(folder)}
    assert points["Ann"] == points["Bo"] == 73 and type(points["Ann"]) is int


@pytest.mark.parametrize("size", [2, 5, 14, 64])
def test_every_field_has_the_same_mean_and_a_larger_win_is_worth_more(size):
    points = [event_points(above, size - 1 - above, size) for above in range(size)]
    assert fmean(points) == pytest.approx(50, abs=0.5)
    assert points == sorted(points, reverse=True) and points[0] > event_points(
        0, size // 2 - 1, size // 2
    )


def test_people_are_ranked_over_their_events(exported, season):
    files = exported(1, "R2", "ann", "Bo", "Cy"), exported(2, "Bo", "Cy", "Di", "Ann")
    assert season(*files) == [
        ("Bo", 130, 2, 1),
        ("Ann", 95, 2, 1),
        ("Cy", 85, 2, 0),
        ("Di", 40, 1, 0),
    ]
    assert season(*files, "--best", 1)[:2] == [("Bo", 80, 2, 1), ("Ann", 75, 2, 1)]
    assert ("R2", 80, 1, 1) in season(*files, "--with-bots")


def test_an_event_counts_once_from_its_latest_export(exported, season):
    early = exported(1, "Ann", "Bo", folder="early", finished=False)
    late = exported(1, "Bo", "Ann")
    assert season(late.parent, late.with_suffix(".html"), early) == [
        ("Bo", 67, 1, 1),
        ("Ann", 33, 1, 0),
    ]
    assert season.warnings.count("counts once") == 1


def test_near_matches_are_pointed_out_unless_both_played_one_event(exported, season):
    season(
        exported(1, "Zoë", "John", "Ann Lee", "Al", "Ali"), exported(2, "Zoe", "Jhon", "Ann", "Bo")
    )
    assert season.warnings.count("may be one person") == 3 and '"Al"' not in season.warnings


def test_an_entrant_who_was_never_seated_has_not_played(exported, season):
    rows = [{"place": n, "name": name, "tables": 0} for n, name in enumerate(["Ann", "Bo"], 1)]
    assert season(exported(1, standings=rows, tables=[{"standings": rows[:1]}])) == [
        ("Ann", 50, 1, 1)
    ]


def test_a_version_1_export_counts_and_its_bots_are_known_by_name(season):
    assert [row[0] for row in season(FORMATS / "export-v1.json")] == ["Ann"]
    assert len(season(FORMATS / "export-v1.json", "--with-bots")) == 5


def test_the_csv_is_next_weeks_roster(exported, season, tmp_path):
    names = ["=1+1", "Lee, Ann", "Zoë;-)", "Total", "Name"]
    season(exported(1, *names), "--csv", tmp_path / "season.csv")
    assert [(s.seed, s.name) for s in Sheet(tmp_path / "season.csv", None, print).signups()] == [
        *enumerate(names, 1)
    ]


def test_another_file_is_named(capsys):
    assert run(["season", str(FORMATS / "record-v1.json")]) == 1
    assert "record-v1.json is no exported event" in capsys.readouterr().err
