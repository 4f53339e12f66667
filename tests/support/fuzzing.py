"""Hypothesis strategies for the fuzz tests."""

from copy import deepcopy

from hypothesis import strategies as st

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 12)
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text(max_size=20)
    | st.binary(max_size=5)
    | st.sampled_from(["play", "wild", "red", "red 5", "over", "drawn", "\x1b[2J"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=5,
)


@st.composite
def mutated(draw, original):
    """A valid document with one part replaced or removed."""
    document = place = deepcopy(original)
    while True:
        key = draw(st.sampled_from(list(place if isinstance(place, dict) else range(len(place)))))
        if not (isinstance(place[key], dict | list) and place[key] and draw(st.integers(0, 3))):
            break
        place = place[key]
    if draw(st.integers(0, 4)):
        place[key] = draw(values)
    else:
        del place[key]
    return document
