"""Finding whom the organiser means."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

from unoflip_host.model.refusal import Refusal
from unoflip_net.text import MAX_NAME, clean, name_key

T = TypeVar("T")


def named(name: str, choices: Mapping[str, T], where: str = "") -> T:
    """Raises Refusal with the nearest name, since acting on a guess could hit somebody else."""
    names, key = {name_key(choice): choice for choice in choices}, name_key(name)
    if key in names:
        return choices[names[key]]
    nearest = [other for other in names if key in other] or names
    hint = "".join(f': did you mean "{names[n]}"?' for n in get_close_matches(key, nearest, 1, 0))
    raise Refusal(
        "no_such_member", f'Nobody{where} is called "{clean(name[: 2 * MAX_NAME])}"{hint or "."}'
    )
