"""protocol/README.md must agree with the code, and be enough to write a client from."""

import hashlib
import hmac
import re
from contextlib import closing
from typing import get_args

import msgpack
import msgspec
import pytest

from tests.support.rooms.world import World
from tests.support.wire import EXAMPLES, README, BareClient, frame, is_part_of
from unoflip_net.engine.events import Event
from unoflip_net.engine.view import View
from unoflip_protocol import limits
from unoflip_protocol.messages.requests import Hello, Ping, Request, Unknown
from unoflip_protocol.messages.succession import token_after
from unoflip_protocol.messages.updates import Info, Reply, RoomUpdate, Standby, TableUpdate
from unoflip_protocol.wire.framing import (
    CLIENT_TYPES,
    HOST_TYPES,
    encode,
    request_reader,
    update_reader,
)
from unoflip_protocol.wire.vetting import vet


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
    [
        ("info", Info),
        ("hello", Hello),
        ("table", TableUpdate),
        ("view", View),
        ("room", RoomUpdate),
        ("standby", Standby),
    ],
)
def test_the_field_tables_are_complete(name, struct):
    listed = [field for row in table_rows(f"`{name}` field") for field in row[0]]
    assert sorted(listed) == sorted(struct.__struct_fields__)


def test_a_token_is_derived_as_the_page_says():
    key = hashlib.sha256(b"token").hexdigest().encode()
    assert token_after("token", ["f" * 64]) == hmac.new(key, b"f" * 64, "sha256").hexdigest()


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
    """It dozes until the stand-in has its seat, so that every step on the page is needed."""
    flags = ("--bots", 1, "--matches", 1, "--rounds", 2, "--pace", 0.01, "--turn-time", 0.3)
    host, sent = programs.host("serve", *flags, "--rule", "hand_size=4", seed=1), []
    with BareClient(host) as client:

        def ask(kind, **fields):
            sent.append(kind)
            client.send(kind, id=len(sent), **fields)

        assert client.tls.version() == "TLSv1.3"
        client.send("hello", version=1, name="Bo", watch=None, sent_from="the future")
        for message in client:
            view = message.get("view", {})
            if message["type"] == "bye":
                break
            if message["type"] == "welcome":
                member = message["member"]
            elif message["type"] == "room":
                (me,) = [each for each in message["members"] if each["id"] == member]
                if not me["ready"] and (message["phase"] == "lobby" or me["role"] == "waiting"):
                    ask("ready")
            elif view.get("seat") is not None:
                me = message["players"][view["seat"]]
                if me["presence"] == "stand_in":
                    ask("back")
                elif message["state"] == "round_over" and not me["ready"]:
                    ask("ready")
                elif view["actions"] and view["turn"] == view["seat"] and "back" in sent:
                    action = {"color": None, "uno": None} | view["actions"][0]
                    ask("move", table=message["table"], prompt=message["prompt"], action=action)
    assert (message["reason"], host.wait()) == ("finished", 0)
    assert set(sent) == {"ready", "back", "move"}


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"action": {"do": "play", "card": 1, "color": "Blue"}}, "bad_color"),
        ({"action": {"do": "play", "card": 1, "target": 10}}, "bad_target"),
        ({"action": {"do": "dance"}}, "unknown_request"),
        ({"type": "set_rules", "rules": {"hand_size": 99}}, "bad_rules"),
        ({"type": "ready", "ready": None}, None),
    ],
)
def test_a_wrong_choice_is_refused_and_the_connection_stays(tmp_path, fields, error):
    with closing(World(tmp_path)) as world:
        ann = world.join("Ann")
        move = {"type": "move", "id": 7, "table": 1, "prompt": 0}
        ann.send(*request_reader().feed(frame(move | fields)))
        reply = ann.heard(Reply)[-1]
        assert (reply.id, reply.error, ann.bye) == (7, error, None)
        assert error is None or f"`{error}`" in README
