import re
import shutil
from pathlib import Path
from typing import get_args

import pytest

from unoflip_net import bots
from unoflip_net.engine.view import View

GUIDE = (Path(__file__).parents[2] / "docs/bots/writing-a-bot.md").read_text(encoding="utf-8")


def save_example(language, name):
    [source] = re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)
    Path(name).write_text(source, encoding="utf-8")


@pytest.mark.parametrize("rules", ["standard", "party"])
def test_the_python_example_plays(arena, rules):
    save_example("python", "bot.py")
    result = arena("bot.py", "random", "--strict", "--rounds", 20, "--rules", rules)
    assert result["bots"][0]["wins"] > 0


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example_plays(arena):
    save_example("js", "bot.js")
    result = arena("exec:node bot.js", "random", "--strict", "--rounds", 20, "--rules", "party")
    assert result["bots"][0]["wins"] > 0


def test_the_guide_names_the_whole_api():
    for name in *bots.__all__, *View.__struct_fields__, *bots.Action.__struct_fields__:
        assert f"`{name}`" in GUIDE
    for event in get_args(bots.Event):
        [row] = re.findall(rf"\| `{event.__name__}` .*", GUIDE)
        for word in event.__struct_config__.tag, *event.__struct_fields__:
            assert f"`{word}`" in row
