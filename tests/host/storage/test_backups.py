import json
import os
import shutil

import pytest

from tests.support.capture import FORMATS
from unoflip_host.commands.adopting import restore
from unoflip_host.storage.backups import read_backup
from unoflip_host.storage.game_files import GameFile
from unoflip_net.cli import run
from unoflip_protocol.network.certificate import server_context

GAME = "0123456789ab"


@pytest.fixture
def backup(home, tmp_path):
    shutil.copy(FORMATS / "tournament-v1.sqlite", GameFile.of(GAME).path)
    server_context(home / "host.pem")
    assert run(["admin", "backup", str(tmp_path / "event.backup")]) == 0
    return tmp_path / "event.backup"


def test_another_machine_gets_the_game_and_a_certificate_for_it_alone(backup, home, monkeypatch):
    game, certificate = GameFile.of(GAME).load(), (home / "host.pem").read_bytes()
    assert os.name == "nt" or backup.stat().st_mode & 0o077 == 0
    monkeypatch.setenv("UNOFLIP_HOME", str(home / "elsewhere"))
    file = GameFile.of(GAME)
    _, own = server_context(file.certificate)
    assert restore(read_backup(backup), backup) == []
    restored = file.load()
    assert restored.room.began_at == game.room.saved_at  # a version 1 file has no other date
    restored.room.saved_at, restored.room.began_at = game.room.saved_at, 0
    assert restored == game and file.certificate.read_bytes() == certificate
    assert server_context(GameFile.of("f" * 12).certificate)[1] == own


def test_an_older_backup_never_undoes_later_play(backup):
    older = read_backup(backup)
    older.game.moves, older.game.room.clock = {}, 0
    assert "gone further" in restore(older, backup)[0] and GameFile.of(GAME).load().moves


def test_a_damaged_game_is_restored_and_kept_beside_it(backup):
    file = GameFile.of(GAME)
    file.path.write_bytes(b"damaged")
    restore(read_backup(backup), backup)
    assert file.load().moves and file.path.with_suffix(".old.sqlite").read_bytes() == b"damaged"


def test_a_backup_replaces_only_a_backup_of_its_game(backup, tmp_path, capsys):
    (notes := tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    assert [run(["admin", "backup", str(path)]) for path in (backup, notes)] == [0, 1]
    assert notes.read_text(encoding="utf-8") == "mine" and "another" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "change", "cause"),
    [
        ("tournament", lambda text: text[:500], "only part of one"),
        ("tournament", lambda text: text.replace(GAME, "../../../x"), "is no backup"),
        ("tournament", lambda text: text.replace('"version":1', '"version":9'), "newer"),
        ("tournament", lambda text: text.replace('"seats":[', '"seats":[77,'), "damaged"),
        ("tournament", lambda text: text.replace("KEY-----\\nM", "KEY-----\\nx"), "certificate"),
        ("serve", str, "unoflip tournament --resume"),
    ],
)
def test_a_wrong_file_is_named_and_changes_nothing(backup, capsys, command, change, cause):
    before = GameFile.of(GAME).path.read_bytes()
    backup.write_text(change(backup.read_text(encoding="utf-8")), encoding="utf-8")
    assert run([command, "--bind", "127.0.0.1", "--resume", str(backup)]) == 1
    assert cause in capsys.readouterr().err and GameFile.of(GAME).path.read_bytes() == before


def test_a_backup_that_an_editor_saved_is_the_same(backup):
    before = read_backup(backup)
    text = json.dumps(json.loads(backup.read_bytes()), indent=2)
    backup.write_text(text, encoding="utf-16", newline="\r\n")
    assert read_backup(backup) == before
