"""From a sign-up sheet to a season's table, with real commands."""

import json
import shutil

from tests.support.capture import FORMATS
from unoflip_host.storage.game_files import GameFile
from unoflip_net.cli import run


def test_an_evening_with_a_crash_and_a_late_correction(programs, tmp_path, capsys):
    def admin(*words):
        assert run(["admin", "--json", *map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)

    roster, folder = tmp_path / "sign-ups.csv", tmp_path / "results"
    roster.write_text("Seed;Name\n1;Zoë\n2;Bo\n", encoding="cp1252")
    host = programs.host("tournament", "--roster", roster, "--bots", 1, "--pace", 0, "--rounds", 1)
    host.wait_for(lambda: "Zoë (seed 1), Bo (seed 2)" in host.err)
    zoe = programs.bot(host, "zoë")
    host.wait_for(lambda: admin("status")["expected"] == ["Bo"])
    admin("penalty", "Ada", "Bot", 20)
    host.kill()

    flags = ("--stages", 1, "--rounds", 1, "--rule", "stacking=on", "--bots", 5, "--advance", 2)
    host = programs.host("tournament", "--resume", *flags)
    warnings = host.event("listening")["warnings"]
    assert [warning.split()[0] for warning in warnings] == ["--rule", "--bots", "--advance"]
    host.wait_for(lambda: "is back" in host.err)
    admin("start")
    assert host.wait() == zoe.wait() == 0

    admin("correct", 1, 1, "Ada", "Bot=0", "zoë=5")
    commands = [change["command"] for change in admin("log")["changes"]]
    assert commands == ["penalty", "stages", "correct"]
    standings = admin("export", folder)["standings"]
    assert [(r["name"], r["score"], r["bot"]) for r in standings] == [
        ("Ada Bot", 100, True),
        ("Zoë", 0, True),
    ]
    assert run(["replay", "--plain", str(folder / "records/stage-01-table-01-round-01.json")]) == 0
    assert run(["season", "--with-bots", *map(str, folder.iterdir())]) == 0
    assert capsys.readouterr().out.endswith("    2      33       1     0  Zoë\n")


def test_a_version_1_tournament_is_corrected_finished_and_exported(home, tmp_path):
    (home / "games").mkdir(parents=True)
    shutil.copy(FORMATS / "tournament-v1.sqlite", home / "games" / "0123456789ab.sqlite")
    saved_at = GameFile.of("0123456789ab").load().room.saved_at
    for words in (["rename", "Ann", "Anne"], ["finish"], ["export", str(tmp_path)]):
        assert run(["admin", *words]) == 0
    results = json.loads((tmp_path / "unoflip-0123456789ab.json").read_bytes())
    assert GameFile.of("0123456789ab").load().room.saved_at == saved_at  # it is no newer
    assert results["finished"] and "Anne" in [row["name"] for row in results["standings"]]
    assert (
        sum(row["score"] for row in results["standings"]) == 3 * 120
    )  # its second stage had just begun


def test_the_slow_import_for_pairing_comes_before_anybody_can_connect(programs, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # each import is logged as it ends
    assert " networkx." in programs.host("tournament", "--table-size", 2).err
    assert " networkx." not in programs.host("tournament", "--table-size", 4).err
