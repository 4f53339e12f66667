"""A data folder that can be read, but not written."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.histories import fill_history
from unoflip_client.history.overview import BATCH

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


@pytest.fixture
def bound_by_modes():
    """The prefix for a command that must obey files' modes, which root otherwise doesn't."""
    if os.geteuid() != 0:
        return ()
    if not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to give up its right to write anywhere")
    return ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")


@pytest.fixture
def make_read_only():
    paths = []

    def change(folder):
        paths.extend([folder, *folder.rglob("*")])
        for path in paths:
            path.chmod(0o500 if path.is_dir() else 0o400)

    yield change
    for path in paths:
        if path.exists():
            path.chmod(0o700)


@pytest.mark.parametrize("has_lock_files", [True, False])
def test_a_restarted_client_gets_its_seat_and_shares_it_with_nobody(
    programs, tmp_path, bound_by_modes, make_read_only, has_lock_files
):
    host = programs.host("serve", "--bots", 1, "--seats", 2, "--pace", 60)
    first = programs.bot(host, "Ann", home="ann")
    first.wait_for(lambda: list(tmp_path.glob("ann/seats/*.json")))
    first.kill()
    if not has_lock_files:
        for lock in tmp_path.glob("ann/seats/*.lock"):
            lock.unlink()
    make_read_only(tmp_path / "ann")
    options = {"home": "ann", "prefix": bound_by_modes}
    restarted = programs.bot(host, "Ann", **options)
    restarted.says("Joined as")
    second = programs.bot(host, "Ann", **options)
    second.wait_for(lambda: "can't get this seat back" in second.err)
    assert "Joined as Ann." in restarted.out and "can't get this seat" not in restarted.err
    second.says("Joined as Ann 2.")


def test_settings_history_and_saved_games_are_read(programs, home, bound_by_modes, make_read_only):
    host = programs.host("serve", "--bots", 2, "--seats", 2, "--pace", 60)
    host.kill()
    (home / "settings.toml").write_text('name = "Zoe"\n', encoding="utf-8")
    fill_history(home, BATCH + 1)
    make_read_only(home)
    (game,) = json.loads(programs.run("serve", "--saved", "--json", prefix=bound_by_modes).out)
    assert not game["running"]
    flags = ("--plain", "--bind", "127.0.0.1")
    player = programs.start(*flags, prefix=bound_by_modes, stdin=subprocess.PIPE)
    player.type("history")
    player.says(f"of {BATCH + 1} rounds")
    assert "You are Zoe." in player.out
