import asyncio
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from wakepy import keep

from tests.support.hosts import until
from unoflip_host.runtime import wakefulness


@pytest.fixture
def system(monkeypatch):
    system = SimpleNamespace(active=True, awake=False)

    @contextmanager
    def running(on_fail):
        system.awake = system.active
        yield system
        system.awake = False

    monkeypatch.setattr(keep, "running", running)
    monkeypatch.setattr(wakefulness, "POLL_SECONDS", 0.001)
    return system


async def test_the_machine_is_kept_awake_only_while_somebody_is_there(system):
    people = []
    task = asyncio.create_task(wakefulness.stay_awake_while(lambda: bool(people)))
    for _ in range(2):
        people.append("Ann")
        await until(lambda: system.awake)
        people.clear()
        await until(lambda: not system.awake)
    people.append("Ann")
    await until(lambda: system.awake)
    task.cancel()
    await until(lambda: not system.awake)


async def test_where_that_cant_be_done_it_is_said_once(system, caplog):
    system.active = False
    with caplog.at_level("INFO", "unoflip_host"):
        await wakefulness.stay_awake_while(lambda: True)
    assert len(caplog.records) == 1 and "Can't keep this machine awake" in caplog.text
