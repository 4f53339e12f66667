import asyncio
import socket
from contextlib import asynccontextmanager

import pytest

from tests.support.hosts import joined, running_host
from unoflip_client.gateway.server import run_gateway
from unoflip_host.runtime import gateway_supervisor


@pytest.fixture
def table(ssh, home, monkeypatch):
    """Ann's table, as her visit. Its gateway runs in this process, so limits can be changed."""

    async def run_here(orders, is_wanted):
        orders.listener = socket.dup(orders.listener)
        ending = asyncio.Event()
        running = asyncio.create_task(run_gateway(orders, home / "ssh_host_key", ending))
        try:
            await asyncio.shield(running)
        finally:
            ending.set()
            await running

    @asynccontextmanager
    async def open_table(**config):
        async with running_host(owned=True, ssh=True, ssh_port=0, **config) as host:
            ssh.port = host.reports[0]["ssh_port"]
            async with joined(host.target(owner=True), "Ann") as ann:
                ann.host = host
                yield ann

    monkeypatch.setattr(gateway_supervisor, "run_process", run_here)
    return open_table
