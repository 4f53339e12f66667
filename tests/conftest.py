import os
import socket

import pytest
from hypothesis import settings

from tests.support.clients.ssh import Ssh
from tests.support.processes import Programs
from unoflip_client.history import keeper

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Without bytecode, each of the many processes that the tests start would compile the game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own settings and data."""
    path = tmp_path / "unoflip-home"
    monkeypatch.setenv("UNOFLIP_HOME", str(path))
    monkeypatch.delenv("UNOFLIP_PIN", raising=False)
    yield path
    keeper._writer.submit(int).result()  # no save outlasts its test


@pytest.fixture(autouse=True)
def machines(monkeypatch):
    """The names that resolve, with their addresses. No test asks a real name server."""
    known, resolve = {}, socket.getaddrinfo

    def look_up(host, port, family=0, type=0, proto=0, flags=0):
        numeric = flags | socket.AI_NUMERICHOST
        return resolve(known.get(host, host), port, family, type, proto, numeric)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def programs(tmp_path):
    """Starts `unoflip` commands as real processes, and ends any that are left."""
    started = Programs(tmp_path)
    yield started
    started.end_all()


@pytest.fixture
def ssh(tmp_path):
    """Set its `port`."""
    client = Ssh(tmp_path)
    yield client
    client.end_all()
