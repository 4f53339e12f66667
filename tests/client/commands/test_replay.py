import json
import subprocess
import sys
from pathlib import Path

import pytest

from unoflip_client.history.database import open_history
from unoflip_net.cli import run
from unoflip_net.records import read_record
from unoflip_net.storage import paths
from unoflip_protocol.messages.updates import RoundRecord

ROUNDS = Path(__file__).parents[2] / "fixtures" / "rounds"
EXPECTED = json.loads((ROUNDS / "expected.json").read_text(encoding="utf-8"))
FIRST = ROUNDS / "round-001.json"


def outcomes(capsys, *files):
    code = run(["replay", "--json", *map(str, files)])
    return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_every_recorded_round_gives_its_expected_line(capsys):
    code, lines = outcomes(capsys, *(ROUNDS / name for name in EXPECTED))
    assert code == 1  # some are illegal on purpose
    for line, expected in zip(lines, EXPECTED.values(), strict=True):
        assert {key: line[key] for key in expected} == expected
        assert ("error" in line) == ("illegal_action" in expected)


def test_every_bad_file_gets_its_own_line(tmp_path, capsys):
    contents = [b"", b"[]", b"\xff\x00\x01", b"[" * 100_000, FIRST.read_bytes()[:-20]]
    for number, data in enumerate(contents):
        (tmp_path / str(number)).write_bytes(data)
    bad = [tmp_path / "missing", tmp_path, *(tmp_path / str(n) for n in range(len(contents)))]
    code, lines = outcomes(capsys, *bad, FIRST)
    assert code == 1
    assert [line["file"] for line in lines] == [*map(str, bad), str(FIRST)]
    assert [set(line) for line in lines[:-1]] == [{"file", "error"}] * len(bad)
    assert lines[-1]["winner"] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_survives_a_windows_editor(tmp_path, capsys, encoding):
    record = json.loads(FIRST.read_text(encoding="utf-8"))
    record["players"][0], record["dealer"] = "Zoë", str(record["dealer"])
    text = json.dumps(record, indent=1, ensure_ascii=False).replace('"play"', '" Play "')
    (tmp_path / "edited.json").write_text(text, encoding=encoding, newline="\r\n")
    code, (line,) = outcomes(capsys, tmp_path / "edited.json")
    assert (code, line["hands"]) == (0, EXPECTED[FIRST.name]["hands"])


def test_checking_records_loads_no_screen_network_or_database():
    script = (
        "import sys; from unoflip_net.cli import run; "
        "code = run(['replay', '--json', sys.argv[1]]); print(*sys.modules); sys.exit(code)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, FIRST], encoding="utf-8")
    line, modules = output.splitlines()
    assert json.loads(line)["hands"] == EXPECTED[FIRST.name]["hands"]
    assert not {"asyncio", "prompt_toolkit", "rich", "sqlite3"} & set(modules.split())


def test_every_legal_round_can_be_told_in_lines(capsys):
    for name, expected in EXPECTED.items():
        code = run(["replay", str(ROUNDS / name)])
        out, err = capsys.readouterr()
        if "illegal_action" in expected:
            assert (code, out) == (1, "") and f"Action {expected['illegal_action']} " in err
        else:
            ending = "The record stops here" if expected["winner"] is None else "wins the round"
            assert code == 0 and ending in out


def test_a_seat_hears_only_its_own_cards(capsys):
    assert run(["replay", str(FIRST)]) == 0
    assert "P1 holds" in (out := capsys.readouterr().out) and "P1 draws a card:" in out
    assert run(["replay", str(FIRST), "--seat", "p2"]) == 0
    assert "P2 holds" in (out := capsys.readouterr().out) and "You draw a card:" in out
    assert "P1 holds" not in out and "P1 draws a card:" not in out


def test_names_in_a_file_cannot_move_the_cursor(tmp_path, capsys):
    text = FIRST.read_text(encoding="utf-8").replace('"P1"', r'"\u001b[2J\nP1"')
    (tmp_path / "round.json").write_text(text, encoding="utf-8")
    assert run(["replay", str(tmp_path / "round.json")]) == 0
    assert "\x1b" not in capsys.readouterr().out


def test_with_no_file_the_newest_round_is_told_from_its_seat(capsys):
    assert run(["replay"]) == 1
    assert "history is empty" in capsys.readouterr().err
    with open_history(paths.home()) as history:
        for table, seat in ((1, 1), (2, 0)):
            history.add_round("game", "", seat, RoundRecord(table, 1, seat, read_record(FIRST)))
    for flags, winner in ([], "You win"), (["--match", "1"], "P1 wins"), (["--open"], "P1 wins"):
        assert run(["replay", *flags]) == 0
        assert f"{winner} the round" in capsys.readouterr().out
    assert run(["replay", "--round", "2"]) == 1


@pytest.mark.parametrize(
    "flags", [["--json"], [FIRST, FIRST], [FIRST, "--seat", "9"], [FIRST, "--match", "1"]]
)
def test_wrong_usage(flags):
    assert run(["replay", *map(str, flags)]) == 2
