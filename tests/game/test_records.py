import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.fuzzing import mutated, values
from unoflip_net.records import (
    IllegalRecord,
    RecordError,
    outcome,
    parse_record,
    read_record,
    replay,
)
from unoflip_net.storage.textfiles import decode_text

ROUNDS = Path(__file__).parents[1] / "fixtures" / "rounds"
EXPECTED = json.loads((ROUNDS / "expected.json").read_text(encoding="utf-8"))


def sample(name="round-039.json"):
    return json.loads((ROUNDS / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_rounds_from_a_separate_implementation(name):
    try:
        result = outcome(replay(read_record(ROUNDS / name)))
    except IllegalRecord as error:
        result = {"illegal_action": error.position}
    assert result == EXPECTED[name]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda r: r["deck"].pop(), "deck"),
        (lambda r: r["deck"].__setitem__(0, "red 0/teal 0"), "deck"),
        (lambda r: r["shuffles"].pop(), "shuffles"),
        (lambda r: r["shuffles"][0].pop(), "shuffles"),
        (lambda r: r.update(dealer=10), "dealer"),
        (lambda r: r.update(version=2, deck=None), "upgrade"),
        (lambda r: r.update(format="other"), "not a round record"),
        (lambda r: r.update(players=["alone"]), "not a round record"),
        (lambda r: r["rules"].update(stackin=True), "did you mean stacking"),
    ],
)
def test_a_broken_record_says_what_is_wrong(change, complaint):
    record = sample()
    change(record)
    with pytest.raises(RecordError, match=complaint) as caught:
        replay(parse_record(json.dumps(record)))
    assert not isinstance(caught.value, IllegalRecord)


def test_an_action_after_the_win_is_illegal():
    record = sample("round-022.json")
    record["actions"].append({"seat": 0, "do": "draw"})
    with pytest.raises(IllegalRecord) as caught:
        replay(parse_record(json.dumps(record)))
    assert caught.value.position == len(record["actions"])


def test_fields_from_the_future_are_ignored():
    record = sample() | {"weather": "fine"}
    record["actions"][0]["mood"] = "smug"
    assert outcome(replay(parse_record(json.dumps(record)))) == EXPECTED["round-039.json"]


@settings(max_examples=400)
@given(
    st.binary()
    | st.builds(
        lambda value: json.dumps(value, default=repr).encode(),
        values | mutated(sample("round-036.json") | {"shuffles": [["wild/wild"]]}),
    )
    | st.sampled_from([b"[" * 100_000, b"1" * 10_000, b'{"format": "\\ud800"}'])
)
def test_the_reader_raises_only_its_own_error(data):
    with suppress(RecordError):
        assert len(replay(parse_record(decode_text(data))).deck) == 112
