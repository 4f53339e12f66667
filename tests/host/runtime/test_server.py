import time
from types import SimpleNamespace

import pytest

from tests.support.hosts import joined, running_host, until
from unoflip_client.connection.session import StatusChanged
from unoflip_protocol.requests import Back


@pytest.mark.parametrize("jumping", [["time"], ["time", "monotonic"]])
async def test_time_asleep_runs_no_clock(monkeypatch, jumping):
    async with (
        running_host(start_at=2, turn_time=600) as host,
        joined(host.target(), "Ann") as ann,
        joined(host.target(), "Bo"),
    ):
        before = await until(lambda: ann.table)
        clocks = {"time": time.time, "monotonic": time.monotonic}
        clocks |= {name: lambda real=clocks[name]: real() + 3600 for name in jumping}
        monkeypatch.setattr("unoflip_host.runtime.server.time", SimpleNamespace(**clocks))
        ann.send(Back())
        await until(lambda: StatusChanged("connected", "Connected again.") in ann.news)
        await until(lambda: ann.table and not ann.table.paused)
        assert ann.table.prompt == before.prompt
