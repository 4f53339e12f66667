import asyncio
import json
import os
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

import pytest

from tests.support.clients.told import told
from tests.support.hosts import LOOPBACK, running_host, until, visit_to
from unoflip_client.bot_player import BotPlayer
from unoflip_client.history.database import HISTORY_FILE, open_history
from unoflip_client.history.matches import PastMatch, Score
from unoflip_client.history.reading import read_overview
from unoflip_client.history.wording import result_text
from unoflip_client.model.news import NotSaved
from unoflip_client.model.plan import Applicant
from unoflip_client.profile import Profile
from unoflip_client.visit import Visit
from unoflip_net.bots import built_in
from unoflip_net.cli import run
from unoflip_net.config.settings import Settings
from unoflip_net.records import read_record, replay
from unoflip_net.storage import paths
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.updates import RoundRecord, Standing

FIXTURES = Path(__file__).parents[2] / "fixtures"
RECORD = read_record(FIXTURES / "rounds" / "round-001.json")  # seat 0 wins it
GAME = "0123456789ab"


def keep(seat=0, table=1, number=1, title="Kitchen"):
    with open_history(paths.home()) as history:
        history.add_round(GAME, title, seat, RoundRecord(table, number, seat, RECORD))


def report(capsys, *flags):
    assert run(["history", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


async def play_a_match(host, names):
    visits = [visit_to(host.target(), name, "bot") for name in names]
    await asyncio.gather(*(BotPlayer(v, built_in("random", Random(1))).run() for v in visits))
    return visits[0].news


@pytest.mark.parametrize(
    ("score", "text"), [(0, "1 round, won by Ann."), (9, "1 round, won by Ann: Ann 9, Bo 0.")]
)
def test_a_match_in_which_nobody_scored_is_told_without_scores(score, text):
    scores = [Score(1, "Ann", score, 1), Score(2, "Bo", 0, 2)]
    assert result_text(PastMatch(1, "Kitchen", 0, True, [1], scores, {})) == text


async def test_two_players_on_one_machine_share_one_match(capsys):
    rules = {"rounds": 2, "hand_size": 2}
    async with running_host(rules=rules, pace=0, start_at=2, matches=1) as host:
        await play_a_match(host, ["Ann", "Bo"])
    (over,) = [line for line in host.reports if line["event"] == "match_over"]
    played = sum(line["event"] == "round_over" for line in host.reports)
    await until(lambda: [p["rounds"] for p in report(capsys)["players"]] == [played] * 2)
    await until(lambda: report(capsys)["matches"][0]["finished"])
    (match,) = report(capsys)["matches"]
    assert (match["title"], match["played_as"]) == (host.title, ["Ann", "Bo"])
    assert match["standings"] == over["standings"]
    wins = {player["name"]: player["matches_won"] for player in report(capsys)["players"]}
    assert wins == {row["name"]: int(row["place"] == 1) for row in over["standings"]}


async def test_players_in_one_process_keep_their_files_in_their_own_folders(tmp_path, home):
    rules = {"scoring": "single", "hand_size": 2}
    profiles = {name: Profile(tmp_path / name, Settings()) for name in ("Ann", "Bo")}
    async with running_host(rules=rules, pace=0, start_at=2, matches=1) as host:
        loop, players = asyncio.get_running_loop(), []
        for name, profile in profiles.items():
            visit = Visit.to(host.target(), Applicant(name, bind=LOOPBACK), profile, "bot", loop)
            players.append(BotPlayer(visit, built_in("random", Random(1))).run())
        await asyncio.gather(*players)

    def played_as(profile):
        return [player.name for player in read_overview(profile.home, print).players]

    for name, profile in profiles.items():
        assert await until(partial(played_as, profile)) == [name]
        assert (profile.home / "seats").is_dir()
    assert not {"seats", HISTORY_FILE} & {path.name for path in home.iterdir()}


async def test_a_damaged_file_warns_once_stops_nothing_and_is_kept(capsys):
    path = paths.folder() / HISTORY_FILE
    path.write_bytes(junk := b"not a database " * 100)
    rules = {"rounds": 3, "hand_size": 1}
    async with running_host(rules=rules, pace=0, bots=1, start_at=2, matches=1) as host:
        news = await play_a_match(host, ["Ann"])

    def warnings():
        return [item for item in news if isinstance(item, NotSaved) and "history" in item.text]

    assert len(await until(warnings)) == 1
    assert host.reports[-1]["event"] == "match_over"
    assert run(["history"]) == run(["replay"]) == 1
    assert capsys.readouterr().err.count("is damaged") == 2
    assert path.read_bytes() == junk


def test_a_record_that_arrives_twice_counts_once(capsys):
    keep(seat=1)
    keep(seat=1)
    (player,) = report(capsys)["players"]
    held = replay(RECORD).state.held_points()[1]
    assert (player["rounds"], player["rounds_won"], player["points_left"]) == (1, 0, held)


def test_a_match_that_is_ended_early_gets_its_standings(capsys):
    keep()
    assert not report(capsys)["matches"][0]["finished"]
    game, standings = replay(RECORD), [Standing(0, "P1", 9, 1), Standing(1, "P2", 0, 2)]
    with open_history(paths.home()) as history:
        history.note_scores(GAME, told(game, 0, round=2, standings=standings))
        history.note_scores(GAME, told(game, 0, round=1))  # from a slower client
        history.note_scores(GAME, told(game, 0, table=2, standings=standings))  # no round kept
    (match,) = report(capsys)["matches"]
    assert (match["finished"], match["rounds"], match["standings"][0]["score"]) == (True, [1], 9)


def test_titles_stay_text(capsys):
    keep(title="[/bold]'); DROP TABLE rounds; :smile:")
    assert run(["history"]) == 0
    assert "[/bold]'); DROP TABLE rounds; :smile:" in capsys.readouterr().out


def test_export_writes_records_and_overwrites_nothing_else(tmp_path, capsys):
    keep(), keep(number=2), keep(table=2)
    flags = ("--export", str(tmp_path / "out"), "--match", "1")
    first, second = map(Path, report(capsys, *flags)["exported"])
    assert read_record(first) == RECORD and second.name == "match-001-round-02.json"
    assert run(["history", *flags]) == 0
    first.write_bytes(b"mine")
    assert run(["history", *flags]) == 1
    assert first.read_bytes() == b"mine"


@pytest.mark.parametrize("flags", [("--match", "2"), ("--name", "Nobody")])
def test_asking_for_what_is_not_there_fails(flags, capsys):
    keep()
    assert run(["history", *flags]) == 1
    assert "no such" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_only_its_user_can_read_it():
    keep()
    assert (paths.home() / HISTORY_FILE).stat().st_mode & 0o077 == 0


def test_a_newer_file_asks_for_an_upgrade(capsys):
    with closing(sqlite3.connect(paths.folder() / HISTORY_FILE)) as database:
        database.execute("PRAGMA user_version = 999")
    assert run(["history"]) == 1
    assert "upgrade" in capsys.readouterr().err


def test_a_version_1_file_still_opens(capsys):
    shutil.copyfile(FIXTURES / "formats" / "history-v1.sqlite", paths.folder() / HISTORY_FILE)
    (match,) = report(capsys)["matches"]
    assert (match["title"], match["finished"], match["rounds"]) == ("Kitchen", True, [1, 2])
    duel = report(capsys)["players"][0]["opponents"][0]
    assert (duel["rounds"], duel["matches_ahead"] + duel["matches_behind"]) == (2, 1)
    assert run(["replay", "--round", "1"]) == 0
    assert "the round" in capsys.readouterr().out
    keep()
    assert len(report(capsys)["matches"]) == 2


def test_without_ids_a_second_round_of_one_number_sets_the_first_aside(capsys):
    for number in (1, 2, 3):
        keep(number=number)
    real = read_record(FIXTURES / "rounds" / "round-002.json")
    with open_history(paths.home()) as history:
        history.add_round(GAME, "Kitchen", 0, RoundRecord(1, 2, 0, real))
        assert history.find_round(1, 2)[0] == real
    assert [match["rounds"] for match in report(capsys)["matches"]] == [[1, 2], [2, 3]]


@pytest.mark.parametrize(
    ("played", "matches"),
    [
        ("a aa aaa ab", [[1, 2], [2, 3]]),
        ("a aa abbb", [[1, 4], [2]]),  # the other table was further on
        ("b bb a bbb", [[1, 2, 3], [1]]),  # there, and back again
        ("a aaa aa", [[1, 2, 3]]),  # a slower client on the same laptop
    ],
)
def test_each_course_of_play_is_a_match_of_its_own(capsys, played, matches):
    """Each word is a round that was played here, as the hosts of all rounds up to it."""
    expected = json.loads((FIXTURES / "rounds" / "expected.json").read_text(encoding="utf-8"))
    finished = [name for name, outcome in expected.items() if "points" in outcome]
    for name, hosts in zip(finished, played.split(), strict=False):
        course = Course()
        for host in hosts:
            course = course.with_round(host, attended=True)
        record = read_record(FIXTURES / "rounds" / name)
        with open_history(paths.home()) as history:
            history.add_round(GAME, "Kitchen", 0, RoundRecord(1, len(hosts), 0, record, course))
    assert [match["rounds"] for match in report(capsys)["matches"]] == matches


def test_a_result_stays_with_the_course_of_play_that_led_to_it(capsys):
    ours, theirs = (Course().with_round(host, attended=True) for host in "ab")
    other = read_record(FIXTURES / "rounds" / "round-002.json")

    def end(course, score):
        standings = [Standing(0, "P1", score, 1), Standing(1, "P2", 0, 2)]
        history.note_scores(GAME, told(replay(RECORD), 0, standings=standings), course)

    with open_history(paths.home()) as history:
        history.add_round(GAME, "Kitchen", 0, RoundRecord(1, 1, 0, RECORD, ours))
        end(theirs, 1), end(ours, 9)
        history.add_round(GAME, "Kitchen", 0, RoundRecord(1, 1, 0, other, theirs))
    current, left = report(capsys)["matches"]
    assert left["finished"] and left["standings"][0]["score"] == 9 and not current["finished"]


def test_challenges_catches_and_opponents_are_counted_from_the_records(capsys):
    expected = json.loads((FIXTURES / "rounds" / "expected.json").read_text(encoding="utf-8"))
    finished = [name for name, outcome in expected.items() if "points" in outcome]
    records = [read_record(FIXTURES / "rounds" / name) for name in finished[:20]]
    with open_history(paths.home()) as history:
        for number, record in enumerate(records):
            for seat in range(len(record.players)):
                history.add_round(GAME, "", seat, RoundRecord(number, 1, seat, record))
    players = {player["name"]: player for player in report(capsys)["players"]}
    total = {key: sum(p[key] for p in players.values()) for key in list(players["P1"])[1:-2]}
    made = Counter((step.seat, step.do) for record in records for step in record.actions)
    assert [players["P1"][key] for key in ("challenges", "catches")] == [
        made[0, "challenge"],
        made[0, "catch"],
    ]
    assert total["challenges"] == total["challenged"] > total["challenges_won"]
    assert total["challenges_won"] == total["bluffs_exposed"] > 0
    assert total["catches"] == total["caught"] > 0
    wins = Counter(replay(record).state.winner for record in records)
    duel = players["P1"]["opponents"][0]
    assert (duel["name"], duel["rounds"]) == ("P2", len(records))
    assert (duel["rounds_won"], duel["rounds_lost"]) == (wins[0], wins[1])
