import pytest

from tests.support.laptops import Laptops
from tests.support.world import World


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
