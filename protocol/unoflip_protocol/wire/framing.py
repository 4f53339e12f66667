"""Messages to bytes and back: a four-byte length, then one msgpack map."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar, get_args

import msgpack
import msgspec

from unoflip_protocol import limits
from unoflip_protocol.messages.requests import ClientMessage, Message, Unknown
from unoflip_protocol.messages.updates import HostMessage
from unoflip_protocol.wire.newer_hosts import make_known

M = TypeVar("M")
HEADER = 4  # bytes, which give the length of the frame's body
# An unknown value in one of these fields gets a refusal, and doesn't cost the connection.
_CHOICE = re.compile(r"\$\.(?:action\.(do|color|target)|(rules)\.)")


class ProtocolError(Exception):
    """The other end broke the protocol, and loses its connection. The text is a technical note."""


class _BadField(ProtocolError):
    def __init__(self, message_type: str, place: str) -> None:
        super().__init__(f"a {message_type} message has a bad {place!a}")
        self.place = place  # a path into the message, such as `$.action.color`


def _types_by_tag(union: Any) -> dict[str, Any]:
    return {struct.__struct_config__.tag: struct for struct in get_args(union)}


CLIENT_TYPES = _types_by_tag(ClientMessage)
HOST_TYPES = _types_by_tag(HostMessage)
_pack = msgspec.msgpack.Encoder().encode


def encode(message: Message) -> bytes:
    body = _pack(message)
    return len(body).to_bytes(HEADER, "big") + body


class FrameReader(Generic[M]):
    """Collects a connection's bytes, and parses each frame once it is complete."""

    def __init__(self, parse: Callable[[bytes], M | None], most_bytes: int) -> None:
        self._parse = parse
        self._most_bytes = most_bytes
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[M]:
        """The messages that these bytes complete. Raises only ProtocolError."""
        buffer = self._buffer
        buffer += data
        while len(buffer) >= HEADER:
            size = int.from_bytes(buffer[:HEADER], "big")
            if size > self._most_bytes:
                raise ProtocolError(f"a frame is longer than {self._most_bytes} bytes")
            if len(buffer) < HEADER + size:
                return
            body = bytes(buffer[HEADER : HEADER + size])
            del buffer[: HEADER + size]
            message = self._parse(body)
            if message is not None:
                yield message


def request_reader() -> FrameReader[ClientMessage]:
    return FrameReader(_parse_request, limits.MAX_REQUEST_BYTES)


def update_reader() -> FrameReader[HostMessage]:
    return FrameReader(_parse_update, limits.MAX_UPDATE_BYTES)


def _parse_request(body: bytes) -> ClientMessage:
    fields = _without_nils(_unpack(body, limits.MAX_REQUEST_ITEMS))
    unknown = {"type": "unknown", "id": fields.get("id", 0)}
    if fields["type"] not in CLIENT_TYPES:
        fields = unknown
    try:
        message: ClientMessage = _convert(fields, CLIENT_TYPES[fields["type"]])
    except _BadField as error:
        choice = _CHOICE.search(error.place)
        if choice is None:
            raise
        message = _convert(unknown | {"field": choice[1] or choice[2]}, Unknown)
    return message


def _without_nils(fields: dict[str, Any]) -> dict[str, Any]:
    """Drop the fields that are nil, which many languages write for a field that is left out."""
    return {
        key: _without_nils(value) if type(value) is dict else value
        for key, value in fields.items()
        if value is not None
    }


def _parse_update(body: bytes) -> HostMessage | None:
    """A host's message, or None if it is of a type that only a newer release knows."""
    fields = _unpack(body, limits.MAX_UPDATE_ITEMS)
    if fields["type"] not in HOST_TYPES:
        return None
    try:
        message: HostMessage = _convert(fields, HOST_TYPES[fields["type"]])
    except ProtocolError:
        make_known(fields)
        message = _convert(fields, HOST_TYPES[fields["type"]])
    return message


def _unpack(body: bytes, most_items: int) -> dict[str, Any]:
    try:
        # Without these caps, a small frame can claim lengths that allocate megabytes.
        fields = msgpack.unpackb(
            body,
            max_array_len=min(most_items, len(body)),
            max_map_len=limits.MAX_REQUEST_ITEMS,
            max_ext_len=0,
        )
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise ProtocolError("a frame is not msgpack within the limits") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise ProtocolError("a frame is not a map with a type")
    _check_nesting(fields)
    return fields


def _check_nesting(fields: dict[str, Any]) -> None:
    level: list[Any] = [fields]
    for _ in range(limits.MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
        if not level:
            return
    raise ProtocolError(f"a frame is nested deeper than {limits.MAX_NESTING}")


def _convert(fields: dict[str, Any], struct: Any) -> Any:
    try:
        return msgspec.convert(fields, struct, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise _BadField(fields["type"], _place_of(error)) from None


def _place_of(error: msgspec.ValidationError) -> str:
    """The path of the field that msgspec refused, which it tells only at the end of its text.

    The rest of that text is left out, because it could quote a secret or a control character.
    """
    _, separator, place = str(error).rpartition(" - at ")
    return place[:60] if separator else "a field"
