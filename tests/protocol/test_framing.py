import json
import tracemalloc
from contextlib import suppress

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.fuzzing import mutated, values
from tests.support.wire import EXAMPLES, frame, raw_frame
from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Chat, Ping, Unknown
from unoflip_protocol.messages.updates import Said
from unoflip_protocol.wire.framing import ProtocolError, encode, request_reader, update_reader
from unoflip_protocol.wire.vetting import vet

SAMPLES = [example for _, example in EXAMPLES]
(TABLE,) = [sample for sample in SAMPLES if sample["type"] == "table"]


def nested(depth):
    return {"type": "ping", "x": json.loads("[" * (depth - 1) + "]" * (depth - 1))}


def test_frames_may_arrive_a_byte_at_a_time():
    reader, data = request_reader(), encode(Chat("héllo", id=3)) + encode(Ping())
    messages = [message for byte in data for message in reader.feed(bytes([byte]))]
    assert messages == [Chat("héllo", id=3), Ping()]


def test_unknown_fields_types_and_events_are_ignored():
    assert list(request_reader().feed(frame({"type": "dance", "id": 4}))) == [Unknown(id=4)]
    future = TABLE | {"weather": 1, "events": [{"kind": "sneezed"}, *TABLE["events"]]}
    data = frame({"type": "fireworks"}) + frame(future)
    assert list(update_reader().feed(data)) == list(update_reader().feed(frame(TABLE)))


def test_an_oversized_frame_is_refused_at_its_header():
    with pytest.raises(ProtocolError, match="longer"):
        list(request_reader().feed((limits.MAX_REQUEST_BYTES + 1).to_bytes(4, "big")))


def test_nesting_is_limited():
    assert list(request_reader().feed(frame(nested(limits.MAX_NESTING)))) == [Ping()]
    with pytest.raises(ProtocolError, match="nested"):
        list(request_reader().feed(frame(nested(limits.MAX_NESTING + 1))))


def test_a_small_frame_cant_claim_much_memory():
    tracemalloc.start()
    try:
        with pytest.raises(ProtocolError):
            list(request_reader().feed(raw_frame(b"\xdc\x0f\x00" * 1300)))
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()


def test_a_hosts_text_is_made_harmless():
    said = Said("\x1b]0;x\x07", "one\ntwo\u202e" + "!" * 9999)
    vet(said)
    assert (said.name, said.text[:8], len(said.text) <= limits.MAX_SENTENCE) == (
        "]0;x",
        "one two!",
        True,
    )


@pytest.mark.parametrize(
    "change",
    [
        {"turn": 2},
        {"top": "red 0"},
        {"actions": []},
        {"actions": [{"do": "play", "card": 99}]},
        {"hand": []},
        {"phase": "answer"},
        {"color": None},
    ],
)
def test_a_table_that_contradicts_itself_is_refused(change):
    with pytest.raises(ProtocolError):
        (update,) = update_reader().feed(frame(TABLE | {"view": TABLE["view"] | change}))
        vet(update)


@st.composite
def damaged_bytes(draw):
    body = bytearray(msgpack.packb(draw(st.sampled_from(SAMPLES))))
    for _ in range(draw(st.integers(1, 3))):
        body[draw(st.integers(0, len(body) - 1))] = draw(st.integers(0, 255))
    return raw_frame(bytes(body))


@settings(max_examples=1200)
@given(
    st.binary()
    | st.binary().map(raw_frame)
    | damaged_bytes()
    | (values | st.sampled_from(SAMPLES).flatmap(mutated)).map(frame)
)
def test_the_decoder_raises_only_its_own_error(data):
    with suppress(ProtocolError):
        for message in request_reader().feed(data):
            assert encode(message)
    with suppress(ProtocolError):
        for message in update_reader().feed(data):
            vet(message)
            assert encode(message)
