"""Today's client with a newer host, and today's host with an older client."""

from copy import deepcopy

import pytest
from msgspec import structs

from tests.support.capture import FORMATS
from tests.support.wire import EXAMPLES, README, frame
from unoflip_net.engine.rules import PRESETS, STANDARD, VERSION_1_OPTIONS, Rules
from unoflip_net.records import read_record
from unoflip_protocol import features
from unoflip_protocol.messages.requests import SetRules
from unoflip_protocol.wire.framing import ProtocolError, request_reader, update_reader
from unoflip_protocol.wire.vetting import vet

SAMPLES = {example["type"]: example for _, example in EXAMPLES}
DREW = {"kind": "drew", "seat": 0, "count": 2}
ACTIONS = SAMPLES["table"]["view"]["actions"]


def heard(path, value):
    """A sample from the protocol page, with one value changed, as a client takes it in."""
    kind, *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    place = fields = deepcopy(SAMPLES[kind])
    for step in steps:
        place = place[step]
    place[last] = value
    (message,) = update_reader().feed(frame(fields))
    vet(message)
    return message


@pytest.mark.parametrize(
    ("path", "new", "known"),
    [
        ("info.kind", "league", "table"),
        ("info.phase", "draft", "playing"),
        ("room.kind", "league", "tournament"),
        ("room.phase", "draft", "playing"),
        ("room.paused", "handover", "owner"),
        ("room.members.0.role", "captain", "player"),
        ("room.rules.scoring", "teams", "points"),
        ("room.rules.hand_size", 12, 7),
        ("table.state", "overtime", "playing"),
        ("table.paused", "handover", "owner"),
        ("table.players.0.presence", "thinking", "here"),
        ("table.view.phase", "trading", "turn"),
        ("table.view.rules.wild_draw_two", "doubled", "enforced"),
        ("table.view.actions", [{"do": "trade"}, *ACTIONS], ACTIONS),
        ("table.events", [DREW | {"cause": "dare"}], [DREW | {"cause": "penalty"}]),
        ("table.events", [{"kind": "turned_up", "face": "red 0"}], []),
    ],
)
def test_an_unknown_value_is_read_as_a_known_one_and_the_rest_is_kept(path, new, known):
    assert heard(path, new) == heard(path, known)


@pytest.mark.parametrize(
    ("path", "new"),
    [
        ("table.view.hand.0.face", "red 0"),
        ("table.view.actions", [{"do": "trade"}]),
        ("room.members.0.role", 3),
    ],
)
def test_what_cant_be_played_with_still_ends_the_connection(path, new):
    with pytest.raises(ProtocolError):
        heard(path, new)


class LaterRules(Rules, frozen=True, kw_only=True):
    zero_rotates: bool = False


def test_an_older_client_sets_the_options_of_version_1_and_no_other():
    (request,) = request_reader().feed(frame({"type": "set_rules", "rules": {"stacking": True}}))
    rules = request.applied_to(LaterRules(zero_rotates=True, jump_in=True))
    assert rules == LaterRules(zero_rotates=True, stacking=True)


def test_the_options_of_version_1_are_those_in_its_records():
    assert {"preset", *VERSION_1_OPTIONS} == read_record(FORMATS / "record-v1.json").rules.keys()


def test_only_the_named_options_that_the_host_knows_are_set():
    request = SetRules(STANDARD, ("stacking", "zero_rotates"))
    assert request.applied_to(PRESETS["party"]) == structs.replace(PRESETS["party"], stacking=False)


def test_every_feature_is_on_the_protocol_page():
    names = [value for key, value in vars(features).items() if key.isupper()]
    assert names and all(f"| `{name}` | " in README for name in names if isinstance(name, str))
    assert all(f"`{option}`" in README for option in features.KNOWN_OPTIONS)
