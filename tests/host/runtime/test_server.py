import time
from types import SimpleNamespace

import pytest

from tests.support.hosts import joined, running_host, until
from unoflip_client.model.news import StatusChanged
from unoflip_host.model.outbox import AppendMove
from unoflip_host.runtime import gateway_supervisor
from unoflip_host.storage.store import Store
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.requests import Back, Move, Ssh
from unoflip_protocol.messages.updates import Bye


@pytest.mark.parametrize("jumping", [["time"], ["time", "monotonic"]])
async def test_time_asleep_runs_no_clock(monkeypatch, jumping):
    async with (
        running_host(start_at=2, turn_time=600) as host,
        joined(host.target(), "Ann") as ann,
        joined(host.target(), "Bo"),
    ):
        before = await until(lambda: ann.situation.table)
        clocks = {"time": time.time, "monotonic": time.monotonic}
        clocks |= {name: lambda real=clocks[name]: real() + 3600 for name in jumping}
        monkeypatch.setattr("unoflip_host.runtime.server.time", SimpleNamespace(**clocks))
        ann.send(Back())
        await until(lambda: StatusChanged("connected", "Connected again.") in ann.news)
        await until(lambda: ann.situation.table and not ann.situation.table.paused)
        assert ann.situation.table.prompt == before.prompt


async def test_nobody_hears_of_a_move_that_could_not_be_saved(monkeypatch):
    save = Store.save

    def fail_on_a_move(store, writes):
        if any(isinstance(write, AppendMove) for write in writes):
            raise UnoflipError("The disk is full.")
        save(store, writes)

    monkeypatch.setattr(Store, "save", fail_on_a_move)
    with pytest.raises(UnoflipError, match="disk is full"):
        async with (
            running_host(start_at=2) as host,
            joined(host.target(), "Ann") as ann,
            joined(host.target(), "Bo") as bo,
        ):
            await until(lambda: ann.situation.table and bo.situation.table)
            mover, table = next(
                (one, one.situation.table) for one in (ann, bo) if one.situation.table.view.my_turn
            )
            reply = await mover.send(Move(table.table, table.prompt, table.view.actions[0]))
            # The Bye is the last thing that the host sends, so nothing is still on its way.
            await until(lambda: all(Bye in map(type, one.news) for one in (ann, bo)))
    assert reply.error == "offline"
    assert ann.situation.table.prompt == bo.situation.table.prompt == table.prompt


async def test_a_gateway_that_cant_start_is_given_up_and_can_be_asked_for_again(monkeypatch):
    starts = []

    async def fail(orders, is_wanted):
        starts.append(orders)

    monkeypatch.setattr(gateway_supervisor, "run_process", fail)
    monkeypatch.setattr(gateway_supervisor, "POLL_SECONDS", 0.001)
    async with (
        running_host(owned=True, ssh_port=0) as host,
        joined(host.target(owner=True), "Ann") as ann,
    ):
        for times in (1, 2):
            await ann.send(Ssh())
            await until(lambda: sum("doesn't start" in str(news) for news in ann.news) == times)  # noqa: B023
            await until(lambda: ann.situation.room.ssh_port is None)
            assert len(starts) == times * gateway_supervisor.MAX_FAILURES
