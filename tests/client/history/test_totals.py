"""The totals that a long history keeps, so that each round is replayed only once."""

import asyncio
import json
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.support.capture import FORMATS
from tests.support.histories import NAMES, fill_history, played_round
from unoflip_client.history import overview, reading, statistics
from unoflip_client.history.database import HISTORY_FILE, open_history
from unoflip_client.history.reading import read_overview, read_overview_in_background
from unoflip_net.cli import run
from unoflip_net.records import record_of
from unoflip_protocol.messages.updates import RoundRecord

ROUNDS = 20
BATCH = 4


@pytest.fixture(autouse=True)
def replayed(home, monkeypatch):
    """Makes a history that counts as long, and gives the records that are replayed from it."""
    monkeypatch.setattr(overview, "BATCH", BATCH)
    monkeypatch.setattr(reading, "LONG_COUNT", BATCH)
    fill_history(home, ROUNDS)
    records = []
    play_back = statistics.play_back
    monkeypatch.setattr(
        statistics, "play_back", lambda record: records.append(record) or play_back(record)
    )
    return records


def execute(home, script):
    with closing(sqlite3.connect(home / HISTORY_FILE)) as database:
        database.executescript(script)


def shown(home):
    found = read_overview(home, print)
    return found.players, found.newest()


def counted_afresh(home):
    execute(home, "DELETE FROM totals")
    return shown(home)


def test_progress_is_shown_once_and_beside_the_json(capsys, replayed):
    assert run(["history", "--json"]) == 0
    first = capsys.readouterr()
    assert json.loads(first.out)["players"][0]["rounds"] == ROUNDS and "80% done" in first.err
    assert run(["history", "--json"]) == 0
    assert capsys.readouterr() == (first.out, "") and len(replayed) == ROUNDS


def test_an_interrupted_count_goes_on_where_it_was(home, replayed):
    def interrupt(sentence):
        if "40%" in sentence:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_overview(home, interrupt)
    assert 0 < len(replayed) < ROUNDS
    finished = shown(home)
    assert len(replayed) == ROUNDS and finished == counted_afresh(home)


def test_a_release_that_knows_only_version_1_can_add_rounds(home, replayed):
    shown(home)
    fill_history(home, 2)
    after = shown(home)
    assert len(replayed) == ROUNDS + 2 and after == counted_afresh(home)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE matches SET finished = 0 WHERE id = 2",
        "UPDATE rounds SET match_id = 1, number = 9 WHERE id = 5",
        "DELETE FROM sittings WHERE round_id > 18; DELETE FROM rounds WHERE id > 18",
    ],
)
def test_anybodys_change_is_noticed(home, change):
    before = shown(home)
    execute(home, change)
    assert before != shown(home) == counted_afresh(home)


def test_the_totals_outlast_the_files_migration(home, replayed):
    shown(home)
    with open_history(home):
        execute(home, "UPDATE matches SET title = 'Attic'")
    assert shown(home)[1][0].title == "Attic"
    with open_history(home) as history:
        history.add_round("new", "", 0, RoundRecord(1, 1, 0, record_of(played_round(1, 1), NAMES)))
    after = shown(home)
    assert len(replayed) == ROUNDS + 1 and after == counted_afresh(home)


def test_a_round_can_be_added_during_the_count(home):
    def add(sentence):
        if "40%" in sentence:
            fill_history(home, 1)

    read_overview(home, add)
    assert shown(home)[0][0].rounds == ROUNDS + 1 and shown(home) == counted_afresh(home)


def test_damaged_totals_are_made_again(home):
    before = shown(home)
    execute(home, "UPDATE totals SET json = '[7'")
    assert shown(home) == before


async def test_cancelling_stops_the_count(home, replayed, monkeypatch):
    cancelled = threading.Event()
    play_back = statistics.play_back
    monkeypatch.setattr(
        statistics, "play_back", lambda record: cancelled.wait(60) and play_back(record)
    )
    task = asyncio.create_task(read_overview_in_background(home, lambda _: task.cancel()))
    await asyncio.wait([task])
    cancelled.set()
    await asyncio.get_running_loop().shutdown_default_executor()
    assert len(replayed) == BATCH


def test_a_saved_file_with_totals_opens(home):
    shutil.copyfile(FORMATS / "history-v2.sqlite", home / HISTORY_FILE)
    without_totals = shown(home)
    shutil.copyfile(FORMATS / "history-v2-totals.sqlite", home / HISTORY_FILE)
    assert shown(home) == without_totals
