import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import msgspec
import pytest

from unoflip_net.bots.external.bot import ExternalBot, Limits
from unoflip_net.bots.external.loading import bot_name, command_for, open_bot
from unoflip_net.bots.external.messages import VERSION, Start
from unoflip_net.bots.external.prints import GAP, KEPT_BYTES, Prints
from unoflip_net.engine.actions import DRAW, Action
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD
from unoflip_net.errors import UnoflipError

GAME = Round.deal(STANDARD, 2, 0, Random(3))
VIEW = GAME.view(GAME.turn)
FIRST = VIEW.actions[0]
PATIENT = Limits(60, 60)
ONCE = "if not os.path.exists('done'):\n    open('done', 'w').close()\n    "


def program(source):
    Path("my program.py").write_text(f"import os, sys, time\n{source}", encoding="utf-8")
    return f'exec:"{sys.executable}" -S -u "my program.py"'


def choices(spec, count=1, limits=PATIENT):
    """What the bot chooses when it is asked so many times, and its faults."""
    faults = []
    with closing(ExternalBot(command_for(spec), Random(1), faults.append, limits)) as bot:
        return [bot.choose(VIEW) for _ in range(count)], faults


@pytest.mark.parametrize(
    ("misdeed", "reason"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (bot.py, line 8)"),
        ("sys.exit(3)", "SystemExit: 3"),
        ("os._exit(3)", "exited with status 3"),
        ("input()", "EOFError"),
        ("breakpoint()", "needs unoflip arena --debug"),
        ("return Action('play', 999)", "illegal move (play): That card is not in your hand."),
        ("return None", "chose nothing on its turn"),
        ("return 'draw'", "no action"),
        ("return object()", "TypeError"),
        (r"raise ValueError('\x1b[2J\n\ud800' + 'x' * 99999)", "ValueError: [2J ?xxx"),
    ],
)
def test_a_fault_costs_a_python_bot_one_move(python_bot, misdeed, reason):
    made, [fault] = choices(python_bot(ONCE + misdeed), 2)
    assert made == [DRAW, FIRST] and FIRST != DRAW
    assert reason in fault and fault.isprintable() and len(fault) < 400


@pytest.mark.parametrize("hang", ["time.sleep(600)", "while True: print('x' * 999)"])
def test_a_hang_costs_a_move(python_bot, hang):
    made, faults = choices(python_bot(hang), limits=Limits(60, 0.1))
    assert (made, faults) == (
        [DRAW],
        ["The bot gave no answer in 0.1 s (too slow, or not flushed)."],
    )


def test_start_up_has_its_own_limit(python_bot):
    made, faults = choices(python_bot(top="time.sleep(600)"), limits=Limits(0.2, 60))
    assert (made, faults) == (
        [DRAW],
        ["The bot gave no answer in 0.2 s (too slow, or not flushed). It failed at start-up."],
    )


def test_a_bot_that_hangs_ends_by_itself_once_its_parent_is_gone(python_bot):
    command = command_for(python_bot(top="while True: pass"))
    start = msgspec.json.encode(Start(VERSION, 1)) + b"\n"
    ended = subprocess.run(command, input=start, capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, b"", b"")


def test_stray_prints_are_harmless(python_bot):
    noise = "print('é' * 200_000); os.write(1, b'raw'); print('!', file=sys.__stdout__, flush=True)"
    assert choices(python_bot(noise, top=noise, observe=noise), 2) == ([FIRST, FIRST], [])


def test_prints_are_taken_whole_and_once_and_a_flood_keeps_its_ends():
    prints = Prints()
    for number in range(200):
        os.write(prints.sink, b"%d" % number)
        assert prints.take() == b"%d" % number
    os.write(prints.sink, b"first" + b"x" * 1_000_000 + b"last")
    prints.close()
    flood = prints.take()
    assert flood.startswith(b"first") and flood.endswith(b"last") and flood.count(GAP) == 1
    assert len(flood) == KEPT_BYTES + len(GAP) and prints.take() == b""


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def broken(:", "SyntaxError"),
        ("from unoflip_net.bots import Bot", "must define one subclass of Bot, not 0"),
        ("from unoflip_net.bots import Bot\nclass Lazy(Bot): pass", "abstract method"),
    ],
)
def test_a_file_without_a_working_bot_is_explained(source, reason):
    Path("bot.py").write_text(source, encoding="utf-8")
    made, faults = choices("bot.py", 2)
    assert made == [DRAW, DRAW] and [reason in fault for fault in faults] == [True, True]


def test_a_bot_imports_its_neighbors_and_they_hide_nothing(python_bot):
    Path("helper.py").write_text("", encoding="utf-8")
    Path("msgspec.py").write_text("1 / 0", encoding="utf-8")
    assert choices(python_bot(top="import helper", name="random.py")) == ([FIRST], [])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("", "exited with status 0"),
        ("os.close(1); time.sleep(600)", "closed its output"),
        ("input(); print('hello')", "wrote 'hello', which is not JSON"),
        (r"input(); os.write(1, b'\xff\n')", "which is not JSON"),
        ("input(); print('[' * 50_000)", "which is not JSON"),
        ("while True: os.write(1, b'x' * 4096)", "flooded its output"),
        (r"while True: os.write(1, b'null\n' * 50)", "more than one line"),
        ("""while input(): print('{"do": "win"}')""", "no action"),
        ("""while input(): print('{"error": "no model"}')""", "failed: no model"),
    ],
)
def test_a_misbehaving_program_loses_its_move(source, reason):
    made, [fault] = choices(program(source))
    assert made == [DRAW] and reason in fault


def test_a_program_that_keeps_crashing_is_restarted_ever_less_often():
    made, faults = choices(program("open('starts', 'a').write('x')"), 100)
    assert made == [DRAW] * 100 and len(faults) == 100
    assert Path("starts").read_text(encoding="utf-8") == "xxxx"


def test_a_program_that_is_gone_is_a_fault():
    faults = []
    with closing(ExternalBot(["./gone"], Random(1), faults.append, PATIENT)) as bot:
        assert bot.choose(VIEW) == DRAW
    assert "could not start" in faults[0]


def test_open_bot_reports_faults_in_observe_and_declines_out_of_turn(python_bot):
    faults = []
    with open_bot(python_bot("1 / 0", observe="{}[7]"), Random(1), faults.append) as bot:
        bot.observe(VIEW, GAME.opening_events)
        assert bot.choose(GAME.view(1 - GAME.turn)) is None
    assert ["KeyError" in faults[0], "ZeroDivisionError" in faults[1]] == [True, True]


def test_the_call_may_be_left_out(python_bot, arena):
    spec = python_bot("for play in view.plays: return Action('play', play.card, play.color)")
    assert arena(spec, "normal", "--rounds", 6)["bots"][0]["faults"] == 0


def test_open_bot_gives_built_in_bots():
    with open_bot("Hard", Random(1), pytest.fail) as bot:
        assert isinstance(bot.choose(VIEW), Action)


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("wizard", "name random, normal, hard"),
        ("missing.py", "no file missing.py"),
        ("exec:no-such-program", "no program no-such-program"),
        ("exec: ", "Put a command"),
        ("exec:'open", "quotation mark"),
    ],
)
def test_a_name_that_cannot_work_is_refused(spec, advice):
    with pytest.raises(UnoflipError, match=advice), open_bot(spec, Random(1), pytest.fail):
        pass


def test_commands_keep_backslashes_and_quoted_spaces():
    command = command_for(rf'exec:"{sys.executable}" C:\bots\new.py "a b" #1')
    assert command[1:] == [r"C:\bots\new.py", "a b", "#1"]


def test_names_are_short():
    specs = ["HARD", "class/ann.py", program(""), "exec:./cy --fast", "x" * 99 + ".py"]
    assert list(map(bot_name, specs)) == ["hard", "ann", "my program", "cy", "x" * 24]


def test_an_action_may_hold_numpys_numbers_and_strings(arena, python_bot):
    choose = """if (first := view.actions[0]).do == "play":
    color = first.color and numpy.str_(first.color)
    return Action("play", numpy.int64(first.card), color, uno=numpy.bool_(first.uno))"""
    result = arena(python_bot(choose, top="import numpy"), "random", "--rounds", 4)
    assert result["bots"][0]["faults"] == 0
