from unittest.mock import Mock

from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Ping
from unoflip_protocol.wire.framing import encode, request_reader
from unoflip_protocol.wire.link import Link


def linked():
    transport = Mock(**{"is_closing.return_value": False, "get_write_buffer_size.return_value": 0})
    link = Link(request_reader(), lambda _: None)
    link.connection_made(transport)
    return link, transport


def pass_seconds(link, seconds):
    for _ in range(seconds):
        link._timer.cancel()
        link._tick()


async def test_an_idle_link_pings_and_only_whole_frames_keep_it_alive():
    link, transport = linked()
    pass_seconds(link, limits.SILENCE_SECONDS - 1)
    link.data_received(encode(Ping()))
    pass_seconds(link, limits.SILENCE_SECONDS - 1)
    transport.write.assert_called_with(encode(Ping()))
    transport.abort.assert_not_called()
    link.data_received(b"\0\0")  # half a frame keeps nothing alive
    pass_seconds(link, 1)
    transport.abort.assert_called_once()


async def test_a_silent_link_is_dropped_within_ten_seconds():
    link, transport = linked()
    pass_seconds(link, 9)
    transport.abort.assert_called()
