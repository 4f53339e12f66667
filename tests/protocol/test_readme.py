"""protocol/README.md must agree with the code, and be enough to write a client from."""

import re
from typing import get_args

import msgpack
import msgspec
import pytest

from tests.support.wire import EXAMPLES, README, BareClient, frame, is_part_of
from unoflip_net.engine.events import Event
from unoflip_net.engine.view import View
from unoflip_protocol import limits
from unoflip_protocol.framing import (
    CLIENT_TYPES,
    HOST_TYPES,
    encode,
    request_reader,
    update_reader,
)
from unoflip_protocol.requests import Hello, Ping, Request, Unknown
from unoflip_protocol.updates import RoomUpdate, TableUpdate
from unoflip_protocol.vetting import vet


def table_rows(heading):
    """For each row of a table, the names in backquotes in each cell."""
    lines = README.split(f"| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    cells = [[re.sub(r"\(.*?\)", "", cell) for cell in line.split("|")[1:-1]] for line in lines]
    return [[re.findall(r"`(\w+)\??`", cell) for cell in row] for row in cells]


@pytest.mark.parametrize(("sender", "example"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_decodes_and_encodes_as_shown(sender, example):
    (message,) = (request_reader() if sender == "client" else update_reader()).feed(frame(example))
    if sender == "host":
        vet(message)
    assert is_part_of(example, msgpack.unpackb(encode(message)[4:]))


def test_the_whole_frame_and_the_numbers():
    assert bytes.fromhex(re.search(r"```hex\n(.*?)```", README, re.DOTALL)[1]) == encode(Ping())
    assert f"version {limits.VERSION}\n" in README and f"is {limits.DEFAULT_PORT}." in README
    assert all(f"`{name}`" in README or f'"{name}"' in README for name in HOST_TYPES)


@pytest.mark.parametrize(
    ("name", "struct"),
    [("hello", Hello), ("table", TableUpdate), ("view", View), ("room", RoomUpdate)],
)
def test_the_field_tables_are_complete(name, struct):
    listed = [field for row in table_rows(f"`{name}` field") for field in row[0]]
    assert sorted(listed) == sorted(struct.__struct_fields__)


def test_the_request_and_event_tables_are_complete():
    def fields(struct):
        return [field.name for field in msgspec.structs.fields(struct) if field.name != "id"]

    requests = {
        t: s for t, s in CLIENT_TYPES.items() if issubclass(s, Request) and s is not Unknown
    }
    events = {event.__struct_config__.tag: event for event in get_args(Event)}
    for heading, structs in (("type", requests), ("event `kind`", events)):
        listed = {row[0][0]: row[1] for row in table_rows(heading)}
        assert listed == {tag: fields(struct) for tag, struct in structs.items()}


def test_the_shortest_client_finishes_a_match_with_none_of_our_code(programs):
    host = programs.host("serve", "--bots", 1, "--matches", 1, "--rounds", 2, "--pace", 0)
    with BareClient(host) as client:
        assert client.tls.version() == "TLSv1.3"
        client.send("hello", version=1, name="Bo", sent_from="the future")
        for message in client:
            view = message.get("view", {})
            if message["type"] == "bye":
                break
            if message["type"] == "welcome":
                client.send("ready", id=1)
            elif view.get("actions") and view["turn"] == view["seat"]:
                names = {"table": message["table"], "prompt": message["prompt"]}
                client.send("move", id=2, action=view["actions"][0], **names)
    assert (message["reason"], host.wait()) == ("finished", 0)
