import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from unoflip_host.storage.store import MIGRATIONS, Store
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.database import open_database


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guards the profile folder instead")
def test_only_its_user_can_read_a_game(new_world):
    path = new_world().store.path
    modes = [stat.S_IMODE(file.stat().st_mode) for file in path.parent.glob(f"{path.name}*")]
    assert modes == [0o600] * 3


def test_migrations_run_in_order_and_keep_the_data(new_world):
    world = new_world(bots=2)
    later = (*MIGRATIONS, ("ALTER TABLE documents ADD COLUMN note TEXT",))
    with closing(open_database(world.store.path, later)) as database:
        assert database.execute("SELECT count(*), max(note) FROM documents").fetchone() == (3, None)
    with pytest.raises(UnoflipError, match="newer unoflip"):
        Store(world.store.path)


def test_a_failed_migration_changes_nothing(new_world):
    world = new_world(bots=2)
    with pytest.raises(UnoflipError):
        open_database(world.store.path, (*MIGRATIONS, ("DELETE FROM documents", "NONSENSE")))
    with closing(Store(world.store.path)) as store:
        assert len(store.load().members) == 2


def test_a_damaged_file_is_reported_and_left_alone(tmp_path):
    path = tmp_path / "game.sqlite"
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(UnoflipError, match="damaged"):
        Store(path)
    assert path.read_bytes() == b"not a database" * 100


def test_a_damaged_row_is_reported(new_world):
    world = new_world()
    with closing(sqlite3.connect(world.store.path)) as database, database:
        database.execute("UPDATE documents SET json = '{\"game\": 1}'")
    with pytest.raises(UnoflipError, match="damaged"):
        world.store.load()


def test_a_full_disk_loses_only_the_step_that_nobody_was_told_of(new_world):
    world = new_world()
    ann = world.join("Ann")
    world.store._database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(UnoflipError, match="disk has room"):
        for number in range(60):
            world.join(f"Eye {number}", watch=True).drop()
            world.room.config.title += "x" * 200
    world.restart()
    assert ann.hello().id == 1
