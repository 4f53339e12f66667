import asyncio
import socket
from contextlib import asynccontextmanager

import pytest

from tests.support.clients.page import SocketPage
from tests.support.hosts import joined, running_host
from unoflip_client.commands.gateway import server_for
from unoflip_host.runtime import gateway_supervisor


@pytest.fixture
def hosted_here(monkeypatch):
    """Opens Ann's table, as her visit. Its gateway runs in this process, so limits can change."""

    async def run_here(orders, is_wanted):
        orders.listener = socket.dup(orders.listener)
        ending = asyncio.Event()
        running = asyncio.create_task(server_for(orders)(ending))
        try:
            await asyncio.shield(running)
        finally:
            ending.set()
            await running

    @asynccontextmanager
    async def open_table(**config):
        async with (
            running_host(owned=True, **config) as host,
            joined(host.target(owner=True), "Ann") as ann,
        ):
            ann.host = host
            yield ann

    monkeypatch.setattr(gateway_supervisor, "run_process", run_here)
    return open_table


@pytest.fixture
def table(hosted_here, ssh):
    @asynccontextmanager
    async def open_table(**config):
        async with hosted_here(ssh=True, ssh_port=0, **config) as ann:
            ssh.port = ann.host.reports[0]["ssh_port"]
            yield ann

    return open_table


@pytest.fixture
def web_table(hosted_here):
    """Ann's visit has the page's `port`, and makes pages with `new_page`."""

    @asynccontextmanager
    async def open_table(**config):
        pages = []

        def new_page(key=None):
            pages.append(SocketPage(ann.port, key))
            return pages[-1]

        try:
            async with hosted_here(web=True, web_port=0, **config) as ann:
                ann.port, ann.new_page = ann.host.reports[0]["web_port"], new_page
                yield ann
        finally:
            for page in pages:
                await page.close()

    return open_table
