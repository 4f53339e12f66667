"""Looking at saved data changes nothing, and damage is named."""

import json
import sqlite3
from contextlib import closing

import pytest

from unoflip_net.cli import run

LOOKS = [["serve", "--saved"], ["tournament", "--saved"], ["admin", "export", "--json"]]


def contents(home):
    """The log's index holds no data, and any reader may rebuild it."""
    files = [path for path in home.rglob("*") if ".sqlite" in path.name]
    return {path: path.name.endswith("-shm") or path.read_bytes() for path in files}


@pytest.fixture
def crashed(programs, home):
    def crash(*flags):
        host = programs.host("serve", "--bots", 2, "--seats", 2, "--pace", 60, *flags)
        host.kill()
        return home / "games" / f"{host.event('listening')['game']}.sqlite"

    return crash


@pytest.mark.parametrize("size", [None, 0, 1, 1500])
def test_looking_at_a_crashed_game_changes_no_byte(crashed, home, capsys, size):
    path = crashed()
    path.write_bytes(path.read_bytes()[:size])
    before = contents(home)
    assert len(before) == 3
    for command in LOOKS:
        run(command)
        out, err = capsys.readouterr()
        assert (f"{path} is damaged" in err) == (size is not None), out + err
    if size is not None:
        assert run(["serve", "--resume", "--bind", "127.0.0.1"]) == 1
    assert contents(home) == before


def test_looking_at_a_stopped_game_or_at_no_history_makes_no_file(programs, home, capsys):
    host = programs.host("serve", "--bots", 2, "--seats", 2, "--pace", 60)
    assert programs.run("admin", "stop").code == host.wait() == 0
    before = contents(home)
    assert [run(command) for command in (*LOOKS, ["history"])] == [0] * 4
    assert contents(home) == before and len(before) == 1


def test_an_emptied_history_keeps_its_log(home, capsys):
    home.mkdir()
    (home / "history.sqlite").touch()
    (home / "history.sqlite-wal").write_bytes(b"the last rounds")
    before = contents(home)
    assert run(["history"]) == run(["replay"]) == 1
    assert capsys.readouterr().err.count("is damaged") == 2 and contents(home) == before


@pytest.mark.parametrize("damage", ["junk", "schema", "moves", "seats"])
def test_a_newer_damaged_game_is_named_and_the_good_one_resumes(programs, crashed, damage):
    good, bad = crashed(), crashed()
    if damage == "junk":
        bad.write_bytes(b"")
    elif damage == "schema":
        with closing(sqlite3.connect(bad)) as database:
            database.execute("PRAGMA wal_checkpoint")
        bad.write_bytes(bad.read_bytes().replace(b"KEY (table_id", b"KEY (tabl\xf3_id"))
    else:
        move = json.dumps({"seat": 0, "action": {"do": "uno"}, "at": 0})
        statement = {
            "moves": f"INSERT INTO moves VALUES (1, 1, '{move}')",
            "seats": "UPDATE documents SET json = replace(json, '[1,2]', '[]')",
        }
        with closing(sqlite3.connect(bad)) as database, database:
            database.execute(statement[damage])
    assert run(["admin", "export", "--json", "--game", bad.stem]) == 1
    host = programs.host("serve", "--resume")
    assert host.event("listening")["game"] == good.stem
    host.wait_for(lambda: f"{bad} is damaged" in host.err)


def test_a_lost_certificate_is_named_until_it_is_back(programs, home):
    first = programs.host("serve", "--bots", 1, "--seats", 2, "--pace", 60)
    ann = programs.bot(first, "Ann")
    ann.wait_for(lambda: "Joined" in ann.out)
    first.kill(), ann.kill()
    (home / "host.pem").rename(home / "elsewhere")
    for lost in (True, True, False):
        if not lost:
            (home / "elsewhere").replace(home / "host.pem")
        host = programs.host("serve", "--resume")
        assert ("host.pem" in str(host.event("listening").get("warnings"))) == lost
        host.kill()


def test_a_bot_says_what_it_could_not_save(programs, tmp_path):
    (folder := tmp_path / "bot").mkdir()
    (folder / "seats").write_bytes(b"in the way")
    (folder / "history.sqlite").write_bytes(b"junk" * 500)
    host = programs.host("serve", "--bots", 1, "--matches", 1, "--pace", 0, "--rounds", 1)
    bot = programs.bot(host, "Ann", home="bot")
    assert bot.wait() == 0 and "seat back" in bot.err and "your history" in bot.err
