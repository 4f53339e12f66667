"""Which address a host shows and advertises, on made-up adapters."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest.mock import AsyncMock

import ifaddr
import pytest

from tests.support.hosts import until
from unoflip_protocol.network import discovery, interfaces
from unoflip_protocol.network.interfaces import only_ipv6, own_addresses

WIFI = "192.168.1.20"
BRIDGES = {f"br-{n}": f"172.{n}.0.1" for n in range(17, 27)}


@pytest.fixture
def machine(monkeypatch):
    def have(adapters, routed=None, first_index=1):
        def ip(address):
            return ifaddr.IP((address, 0, 0) if ":" in address else address, 24, "")

        found = [
            ifaddr.Adapter(name, name, list(map(ip, addresses.split())), index)
            for index, (name, addresses) in enumerate(adapters.items(), first_index)
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        monkeypatch.setattr(interfaces, "_routed_address", lambda: routed)

    return have


@pytest.mark.parametrize(
    ("others", "routed"),
    [
        ({"tailscale0": "100.64.0.7"}, None),
        ({"VirtualBox Host-Only Ethernet Adapter": "10.0.56.1"}, None),
        ({"eth7": "10.0.56.1"}, WIFI),
        ({"utun4": "10.8.0.2"}, "10.8.0.2"),
        ({"eth0": "169.254.3.4"}, "169.254.3.4"),
        (BRIDGES, None),
    ],
)
def test_the_wifi_comes_first(machine, others, routed):
    machine(others | {"wlan0": WIFI}, routed)
    addresses = own_addresses()
    assert addresses[0] == WIFI and len(addresses) <= 8 and "169.254.3.4" not in addresses


def test_a_bridge_that_the_system_uses_is_the_real_network(machine):
    machine({"Hyper-V Virtual Ethernet Adapter": WIFI, "eth1": "10.0.0.1"}, WIFI)
    assert own_addresses()[0] == WIFI


def test_laptops_on_a_bare_cable_keep_their_address(machine):
    machine({"docker0": "172.17.0.1", "eth0": "169.254.3.4"})
    assert own_addresses()[0] == "169.254.3.4"


def test_of_a_long_advert_the_addresses_near_our_own_are_tried():
    assert discovery.nearest([*BRIDGES.values(), WIFI], "192.168.1.7")[0] == WIFI


@pytest.mark.parametrize(
    ("adapters", "expected"),
    [
        ({"en0": "192.0.0.2 2001:db8::1"}, True),
        ({"clat": "192.0.0.4", "docker0": "172.17.0.1"}, True),
        ({"wlan0": "2001:db8::1 169.254.3.4"}, True),
        ({"clat": "192.0.0.4", "eth0": WIFI}, False),
        ({"wlan0": f"{WIFI} 2001:db8::1"}, False),
        ({"lo": "127.0.0.1 ::1", "wlan0": "fe80::1"}, False),
    ],
)
def test_a_network_with_only_ipv6_is_recognised(machine, adapters, expected):
    machine(adapters)
    assert only_ipv6(None) == expected


@pytest.mark.parametrize("mishap", ["sleep", "new adapter", "nothing to see"])
async def test_the_advert_starts_again(machine, monkeypatch, mishap):
    opened, clock = [], SimpleNamespace(now=0, step=0)

    @asynccontextmanager
    async def mdns(addresses):
        opened.append(addresses)
        yield SimpleNamespace(async_register_service=AsyncMock(return_value=asyncio.sleep(0)))

    def time():
        clock.now += clock.step
        return clock.now

    machine({"wlan0": WIFI})
    monkeypatch.setattr(discovery, "_mdns", mdns)
    monkeypatch.setattr(discovery, "POLL_SECONDS", 0)
    monkeypatch.setattr(discovery, "time", SimpleNamespace(time=time))
    advert = asyncio.create_task(discovery.advertise("game", "Title", "fp", 1, None))
    for _ in range(20):
        await asyncio.sleep(0)
    assert opened == [[WIFI]]
    machine({"wlan0": WIFI}, first_index=9 if mishap == "new adapter" else 1)
    clock.now, clock.step = (10 if mishap == "sleep" else 0), mishap == "nothing to see"
    await until(lambda: opened[1:])
    advert.cancel()
