"""Other people's bots at a networked table."""

import re
from pathlib import Path

GUIDE = (Path(__file__).parents[2] / "docs/bots/writing-a-bot.md").read_text(encoding="utf-8")


def test_the_guides_bot_finishes_a_party_match(programs, tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text(re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1], encoding="utf-8")
    flags = ("--bots", 2, "--matches", 1, "--rounds", 2, "--pace", 0, "--rules", "party")
    host = programs.host("serve", *flags)
    player = programs.bot(host, "Mine", bot=bot)
    assert (player.wait(), host.wait(), player.err) == (0, 0, "")
    assert "Mine" in [row["name"] for row in host.event("match_over")["standings"]]


def test_a_bot_that_cant_start_takes_no_seat(programs, tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("def broken(:", encoding="utf-8")
    host = programs.host("serve")
    player = programs.bot(host, "Mine", bot=bot)
    assert player.wait() == 1 and "SyntaxError" in player.err and player.err.count("\n") == 1
    assert "joined" not in host.err
