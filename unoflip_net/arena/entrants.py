"""From the BOT arguments to a list of entrants."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct, structs

from unoflip_net.arena.submissions import submissions_in
from unoflip_net.bots import LEVELS
from unoflip_net.bots.external.loading import bot_name, command_for, command_for_file, short_name
from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean, name_key

MAX_ENTRANTS = 200  # each may be a process, all through the contest
SHOWN_NAMES = 10


class Entrant(Struct, frozen=True):
    name: str
    command: list[str] | None = None  # None for the built-in bot of that name
    source: str = ""  # the argument that was typed, or the bot's path within a typed folder
    left_out: str | None = None  # why it doesn't play


def entrants_from(specs: Sequence[str], warn: Callable[[str], None]) -> list[Entrant]:
    found = (entrant for spec in specs for entrant in _named_by(spec, warn))
    entrants = list(islice(found, MAX_ENTRANTS + 1))
    if len(entrants) > MAX_ENTRANTS:
        raise UnoflipError(f"The arena takes at most {MAX_ENTRANTS} bots: enter them in groups.")
    return _told_apart(list(map(_checked, entrants)), warn)


def find_entrant(entrants: Sequence[Entrant], text: str) -> int:
    """The index of the entrant with this name, path or number. Raises ValueError."""
    found = [
        index
        for index, entrant in enumerate(entrants)
        if name_key(text) == name_key(entrant.name) or Path(clean(text)) == Path(entrant.source)
    ]
    if not found:
        number = text.removeprefix("#")
        found = [index for index in range(len(entrants)) if number == str(index + 1)]
    if not found:
        raise ValueError(f"Choose one of {_listed([entrant.name for entrant in entrants])}.")
    if len(found) > 1:
        numbers = _listed([str(index + 1) for index in found])
        raise ValueError(f"Several bots have that name: give one of their numbers, {numbers}.")
    return found[0]


def _named_by(spec: str, warn: Callable[[str], None]) -> Iterator[Entrant]:
    """The entrants that one argument names: a single bot, or all those in a folder."""
    if spec.lower() in LEVELS or not os.path.isdir(spec):  # noqa: PTH112  # Path.is_dir can raise
        yield Entrant(bot_name(spec), command_for(spec), clean(spec))
        return
    others = []
    empty = True
    for found in submissions_in(Path(spec)):
        if isinstance(found, Path):
            others.append(clean(found.name))
            continue
        empty = False
        command = None if found.problem else command_for_file(found.path)
        yield Entrant(short_name(found.name), command, clean(str(found.path)), found.problem)
    if empty:
        raise UnoflipError(f"{clean(spec)} holds no bots: put .py files, or a folder each, in it.")
    if others:
        warn(f"Not taken for bots, in {clean(spec)}: {_listed(others)}.")


def _checked(entrant: Entrant) -> Entrant:
    """The entrant, left out if its path isn't Unicode, as that can't be sent to a worker.

    Old archives unpack to such names.
    """
    try:
        "".join(entrant.command or ()).encode()
    except UnicodeError:
        return Entrant(entrant.name, None, entrant.source, "Its path is not UTF-8: rename it.")
    return entrant


def _told_apart(entrants: list[Entrant], warn: Callable[[str], None]) -> list[Entrant]:
    """The entrants, with any that share a name, as ann/bot.py and ben/bot.py do, named by path."""
    distinct_bots = {(entrant.name, entrant.source) for entrant in entrants}
    bots_with_name = Counter(name for name, _ in distinct_bots)
    named = []
    shared = set()
    for entrant in entrants:
        is_built_in = not entrant.command and not entrant.left_out
        if bots_with_name[entrant.name] > 1 and not is_built_in:
            shared.add(entrant.name)
            entrant = structs.replace(entrant, name=entrant.source)
        named.append(entrant)
    if shared:
        warn(f"Bots that share a name go by their paths: {_listed(sorted(shared))}.")
    return named


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(names[:SHOWN_NAMES])
    more = len(names) - SHOWN_NAMES
    return f"{shown} and {more:,} more" if more > 0 else shown
