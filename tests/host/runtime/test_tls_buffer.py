"""The host's one use of asyncio's private names."""

import ssl
import sys
import tracemalloc
from asyncio import Protocol, get_running_loop, sslproto

import pytest

from unoflip_host.runtime.tls_buffer import READ_BUFFER_BYTES, shrink_read_buffers


def bytes_for_a_connection():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tracemalloc.start()
    try:
        sslproto.SSLProtocol(get_running_loop(), Protocol(), context, None, server_side=True)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return peak


async def test_this_python_lets_the_host_shrink_its_read_buffers(monkeypatch):
    """If this fails on a new Python, look at whether `tls_buffer.py` is needed, and still works."""
    monkeypatch.setattr(sslproto.SSLProtocol, "max_size", sslproto.SSLProtocol.max_size)
    assert bytes_for_a_connection() > 8 * READ_BUFFER_BYTES
    shrink_read_buffers()
    assert bytes_for_a_connection() < 2 * READ_BUFFER_BYTES


@pytest.mark.parametrize("missing", ["the module", "the class", "the size"])
def test_a_python_without_those_names_is_left_as_it_is(monkeypatch, missing):
    protocol = sslproto.SSLProtocol
    if missing == "the module":
        monkeypatch.setitem(sys.modules, "asyncio.sslproto", None)
    elif missing == "the class":
        monkeypatch.delattr(sslproto, "SSLProtocol")
    else:
        monkeypatch.delattr(protocol, "max_size")
    before = dict(vars(protocol))
    shrink_read_buffers()
    assert vars(protocol) == before
