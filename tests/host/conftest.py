import pytest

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
