import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from unoflip_net import rl, sim
from unoflip_net.cli import run

DOCS = Path(__file__).parents[2] / "docs" / "bots"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("UNOFLIP_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def example(name, index, file):
    source = re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)[index]
    Path(file).write_text(source, encoding="utf-8")
    return str(Path(file).resolve())


def wins(capsys, bot, rounds, *flags):
    flags = ["--rounds", str(rounds), "--seed", "1", "--jobs", "1", "--move-time", "60", *flags]
    assert run(["arena", bot, "random", "--strict", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)["bots"][0]["wins"]


def test_the_first_example_plays_a_round_that_replays(capsys):
    game = runpy.run_path(example("simulator.md", 0, "first.py"))["game"]
    assert capsys.readouterr().out == f"Seat {game.winner} wins {game.points} points.\n"
    assert run(["replay", "round.json", "--json"]) == 0


def test_the_search_bot_beats_random(capsys):
    bot = example("simulator.md", 1, "search.py")
    assert wins(capsys, bot, 30) > 15
    wins(capsys, bot, 2, "--rules", "party")


def test_the_training_loop_learns_to_play_instead_of_drawing(capsys):
    bot = example("training.md", 0, "learner.py")
    runpy.run_path(bot)["train"](300)
    liking = np.load("learner.npy")[:, -1]
    assert liking[64] < liking[:52].mean() - 1
    assert wins(capsys, bot, 100) > 35
    wins(capsys, bot, 4, "--rules", "party")


def test_the_guides_name_the_whole_api():
    members = [name for name in vars(sim.Game) if not name.startswith("_")]
    for name in *sim.__all__, *members:
        assert re.search(rf"`(Game\.)?{name}[`(]", page("simulator.md"))
    for name in rl.__all__:
        assert re.search(rf"`{name}[`(]", page("training.md"))
