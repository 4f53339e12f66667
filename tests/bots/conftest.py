import json
import textwrap

import pytest

from unoflip_net.cli import run


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("UNOFLIP_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def arena(capsys):
    """Run the arena, and give its JSON, with its standard error under "notes"."""

    def play(*args, exits=0):
        defaults = ["--seed", "1", "--jobs", "1", "--json"]
        code = run(["arena", *defaults, *map(str, args)])
        out, err = capsys.readouterr()
        assert code == exits, err
        return json.loads(out or "{}") | {"notes": err}

    return play


@pytest.fixture
def python_bot(tmp_path):
    """Write a bot that runs some lines before it takes the first action."""

    def write(choose="", *, observe="", top="", name="bot.py"):
        source = "import os, random, subprocess, sys, time\n"
        source += f"from unoflip_net.bots import Action, Bot\n{top}\nclass Mine(Bot):\n"
        if observe:
            source += f"    def observe(self, view, events):\n        {observe}\n"
        source += f"    def choose(self, view):\n{textwrap.indent(choose, ' ' * 8)}\n"
        source += "        return view.actions[0]\n"
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
        return str(path)

    return write
