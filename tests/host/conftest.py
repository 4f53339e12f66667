import pytest

from tests.support.rooms.laptops import Laptops
from tests.support.rooms.world import World
from unoflip_host.model.schema import Schedule


@pytest.fixture
def new_world(tmp_path):
    worlds = []

    def make(**options):
        worlds.append(World(tmp_path, **{"seed": len(worlds)} | options))
        return worlds[-1]

    yield make
    for world in worlds:
        world.close()


@pytest.fixture
def new_laptops(tmp_path):
    made = []

    def make(*names, **options):
        made.append(Laptops(tmp_path, *names, **options))
        return made[-1]

    yield make
    for lan in made:
        lan.close()


@pytest.fixture
def event(new_world):
    def make(bots=0, start_at=None, pace=0, rules=None, **shape):
        rules = rules or {"hand_size": 3, "rounds": 2}
        schedule = Schedule(**shape)
        return new_world(
            rules=rules, bots=bots, start_at=start_at, pace=pace, turn_time=30, schedule=schedule
        )

    return make
