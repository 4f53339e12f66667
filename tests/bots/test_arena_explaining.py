"""Records, logs and the debugger."""

import json
import subprocess
from pathlib import Path

import pytest

from unoflip_net.arena import saving
from unoflip_net.cli import run
from unoflip_net.processes import UNOFLIP
from unoflip_net.records import read_record, replay


def test_only_the_losses_are_kept_and_replay_opens_them(arena, capsys):
    args = "hard", "normal", "random", "--seats", 2, "--rounds", 18, "--records", "a/b"
    normal = arena(*args, "--losses", "Normal")["bots"][1]
    paths = list(Path("a/b").iterdir())
    assert 0 < len(paths) == normal["rounds"] - normal["wins"]
    assert run(["replay", "--json", *map(str, paths)]) == 0
    for path, line in zip(paths, capsys.readouterr().out.splitlines(), strict=True):
        assert read_record(path).players.index("normal") == 1 - json.loads(line)["winner"]


def test_each_print_and_fault_is_logged_under_its_record(arena, python_bot):
    last = r"print('\x1b[2J  é', len(view.hand), end=''); 1 / 0"
    spec = python_bot(observe=f"if view.phase == 'over': {last}", name="=a b.py")
    arena(spec, "normal", "--rounds", 10, "--jobs", 2, "--records", "out", "--logs", "out")
    [log] = Path("out").glob("*.log")
    lines = log.read_text(encoding="utf-8").splitlines()
    assert log.name == "1-_a_b.log" and all(line.isprintable() for line in lines)
    for number in range(1, 11):
        stem = f"round-{number:02}"
        record = read_record(Path("out", f"{stem}.json"))
        cards = len(replay(record).state.hands[record.players.index("=a b")])
        first, *_, fault = (line for line in lines if line.startswith(stem))
        assert first.startswith(rf"{stem} | \x1b[2J  é {cards}Traceback")
        assert fault.startswith(f"{stem} ! 1 fault: The bot failed: ZeroDivisionError")


def test_a_log_is_bounded_and_keeps_the_words_before_a_crash(arena, python_bot, monkeypatch):
    monkeypatch.setattr(saving, "MAX_LOG_BYTES", 300)
    spec = python_bot(
        "if not os.path.exists('x'): os.mkdir('x'); print('bye'); os._exit(1)\nprint(1)"
    )
    arena(spec, "normal", "--rounds", 4, "--logs", "out")
    log = Path("out/1-bot.log").read_bytes()
    assert log.startswith(b"round-1 | bye\n") and len(log) == 300
    assert log.endswith(saving.LOG_IS_FULL)


@pytest.mark.parametrize(("flag", "name"), [("--records", "round-7.json"), ("--logs", "1-a.log")])
def test_an_unusable_folder_is_refused_before_any_play(arena, flag, name):
    Path(name).write_text("mine", encoding="utf-8")
    for folder, error in [(".", "earlier run"), (f"{name}/inside", "Can't make")]:
        result = arena("random", "normal", flag, folder, exits=1)
        assert "rounds" not in result and error in result["notes"]
    assert Path(name).read_text(encoding="utf-8") == "mine"


def test_debugging_plays_the_same_rounds_with_no_time_limit(arena, python_bot):
    for name in ("ann", "ben"):
        choose = f"import helper; assert helper.OWNER == {name!r}; print('hello')\n"
        python_bot(
            choose + "return random.choice(view.plays or view.actions)", name=f"c/{name}/bot.py"
        )
        Path("c", name, "helper.py").write_text(f"OWNER = {name!r}", encoding="utf-8")
    usual = arena("c", "--rounds", 4)
    debugged = arena("c", "--rounds", 4, "--debug", "--move-time", 1e-9, "--start-time", 1e-9)
    assert debugged["bots"] == usual["bots"] and not any(bot["faults"] for bot in usual["bots"])
    assert "hello" in debugged["notes"] and not list(Path("c").rglob("__pycache__"))


@pytest.mark.parametrize("steps", [0, 4])  # four lead out of the bot
def test_a_breakpoint_opens_the_debugger_and_quitting_it_stops_the_run(python_bot, steps):
    command = [*UNOFLIP, "arena", python_bot("breakpoint()"), "random", "--debug", "--seed", "1"]
    typed = "p type(view).__name__ * 2\ncontinue\n" + "next\n" * steps + "quit\ny\n"
    ended = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=60)
    assert "ViewView" in ended.stdout and ended.stdout.count("choose()") >= 2
    assert (ended.returncode, ended.stderr) == (1, "Stopped after 0 of 1,000 rounds.\n")
