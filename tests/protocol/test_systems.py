"""What differs on macOS and Windows, with those systems played by mocks."""

import asyncio
import errno
from asyncio.proactor_events import _ProactorBaseWritePipeTransport
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from unoflip_net.loops import run_loop
from unoflip_protocol.network import systems
from unoflip_protocol.network.dialing import _explained


@pytest.mark.parametrize(
    ("environment", "has_switch"),
    [
        ({"TERM_PROGRAM": "iTerm.app"}, True),
        ({"TERM_PROGRAM": "Apple_Terminal"}, False),
        ({"TERM_PROGRAM": "tmux", "__CFBundleIdentifier": "com.apple.Terminal"}, False),
    ],
)
def test_only_terminals_with_a_local_network_switch_are_sent_to_it(
    monkeypatch, environment, has_switch
):
    monkeypatch.setattr(systems, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(systems, "os", SimpleNamespace(environ=environment))
    refusal = str(_explained(OSError(errno.EHOSTUNREACH, ""), "10.0.0.2:47112"))
    assert (
        ("Local Network" in systems.system_advice()) == ("Local Network" in refusal) == has_switch
    )


def test_a_reset_on_windows_prints_no_traceback_and_a_real_fault_does(caplog):
    async def main():
        loop, reset = asyncio.get_running_loop(), Mock()
        reset.shutdown.side_effect = ConnectionResetError(10054, "forcibly closed")
        transport = _ProactorBaseWritePipeTransport(loop, reset, Mock())
        transport._force_close(None)
        loop.call_soon(lambda: 1 / 0)
        await asyncio.sleep(0)
        assert reset.shutdown.called
        transport._sock = None

    run_loop(main())
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]
