"""Making TLS connections smaller. This is the host's one use of a library's private names.

asyncio gives each TLS connection a read buffer of 256 KiB, and has no public setting for its size.
That is most of what a connection costs, and over 250 MB for a full tournament. No request needs
more than one TLS record, which is 16 KiB.

`tests/host/runtime/test_tls_buffer.py` fails on a Python that has changed this. The host still
runs there, and only takes more memory.
"""

from contextlib import suppress

READ_BUFFER_BYTES = 16 * 1024


def shrink_read_buffers() -> None:
    """Give every later TLS connection of this process a small read buffer, if Python allows it."""
    with suppress(ImportError, AttributeError, TypeError):
        from asyncio.sslproto import SSLProtocol

        if SSLProtocol.max_size > READ_BUFFER_BYTES:
            SSLProtocol.max_size = READ_BUFFER_BYTES
