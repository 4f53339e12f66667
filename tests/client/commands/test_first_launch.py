import sys

import pytest

from unoflip_net.cli import run
from unoflip_net.config.settings import save_setting
from unoflip_net.storage import paths


@pytest.mark.parametrize(
    ("flags", "terminals", "saved", "asked"),
    [
        (["solo"], ("stdin", "stdout"), False, True),
        (["solo"], ("stdin", "stdout"), True, False),
        (["solo", "--name", "Bo"], ("stdin", "stdout"), False, False),
        (["solo"], ("stdin",), False, False),
        (["solo"], ("stdout",), False, False),
        (["join", "--watch"], ("stdin", "stdout"), False, False),
        (["join", "--bot", "hard"], ("stdin", "stdout"), False, False),
    ],
)
def test_only_a_person_with_no_name_is_asked_for_one(monkeypatch, flags, terminals, saved, asked):
    plans = []
    for runner in ("plain.app.run_plain", "bot_player.run_bot"):
        monkeypatch.setattr(f"unoflip_client.{runner}", lambda plan, *_: plans.append(plan))
    for name in ("stdin", "stdout"):
        monkeypatch.setattr(getattr(sys, name), "isatty", lambda name=name: name in terminals)
    if saved:
        save_setting(paths.home(), "name", "Ann")
    run([*flags, "--plain"])
    assert [plan.ask_name for plan in plans] == [asked]
