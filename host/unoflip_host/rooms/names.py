"""The names that people type: checking a new one, and finding whom the organiser means."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple, TypeVar

from unoflip_host.model.refusal import Refusal
from unoflip_net.text import MAX_NAME, checked_name, clean, in_sentence, name_key

T = TypeVar("T")


class NotFound(NamedTuple):
    """The sentences for a name that nobody has. Each may use {name}, {nearest} and {choices}."""

    without_guess: str
    with_guess: str


IN_THE_GAME = NotFound(
    'Nobody is called "{name}".',
    'Nobody is called "{name}": did you mean "{nearest}"?',
)
AMONG_ENTRANTS = NotFound(
    'Nobody who has checked in is called "{name}".',
    'Nobody who has checked in is called "{name}": did you mean "{nearest}"?',
)
AMONG_THE_OUT = NotFound(
    'Nobody who is out is called "{name}". Whoever was dropped before playing just joins again.',
    'Nobody who is out is called "{name}": did you mean "{nearest}"?'
    " Whoever was dropped before playing just joins again.",
)
IN_A_RESULT = NotFound(
    'Nobody in that result ({choices}) is called "{name}".',
    'Nobody in that result ({choices}) is called "{name}": did you mean "{nearest}"?',
)


def named(name: str, choices: Mapping[str, T], not_found: NotFound = IN_THE_GAME) -> T:
    """The choice that has this name, in any letter case. Raises Refusal if none has.

    The nearest name is only suggested, since acting on a guess could hit somebody else.
    """
    spellings = {name_key(choice): choice for choice in choices}
    key = name_key(name)
    if key in spellings:
        return choices[spellings[key]]
    containing_it = [other for other in spellings if key in other]
    nearest = get_close_matches(key, containing_it or spellings, n=1, cutoff=0)
    facts = {"name": clean(name[: 2 * MAX_NAME]), "choices": ", ".join(map(in_sentence, choices))}
    if nearest:
        message = not_found.with_guess.format(nearest=spellings[nearest[0]], **facts)
    else:
        message = not_found.without_guess.format(**facts)
    raise Refusal("no_such_member", message)


def acceptable_name(text: str) -> str:
    """A name that somebody typed, cleaned. Raises Refusal if it is blank or too long."""
    try:
        return checked_name(text)
    except ValueError as error:
        raise Refusal("name", str(error)) from None
