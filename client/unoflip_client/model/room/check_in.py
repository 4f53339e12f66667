"""Picking one's name from a tournament's sign-up list."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches

from unoflip_net.text import loose_key, name_key

TEXT = "Pick your name. If you have checked in before, ask the organiser for a code instead."
TAKEN = "{name} has been checked in meanwhile, or has been taken off the list."


class FreeNames:
    """The names that can still be picked, which change while the player looks at them."""

    def __init__(self, names: Sequence[str]) -> None:
        self.on_change: Callable[[], object] = lambda: None
        self.added: list[str] = []  # since the question was put
        self._seen = set(names)
        self._free = set(names)

    def update(self, names: Sequence[str]) -> None:
        self.added += [name for name in names if name not in self._seen]
        self._seen.update(names)
        self._free = set(names)
        self.on_change()

    def is_gone(self, name: str) -> bool:
        return name in self._seen and name not in self._free


def walk_in(name: str) -> str:
    """The choice for somebody who didn't sign up. It is too long to be taken for a name."""
    return f"I am not on the list: enter as {name}"


def choices(own_name: str, listed: Sequence[str]) -> tuple[str, ...]:
    """The names to pick from: the likeliest first, then the rest alphabetically."""
    names = sorted(listed, key=name_key)
    by_key = {name_key(name): name for name in names}
    alike = [by_key[key] for key in get_close_matches(name_key(own_name), by_key)]
    return (*dict.fromkeys([*matching(names, own_name), *alike, *names]), walk_in(own_name))


def matching(options: Sequence[str], typed: str) -> list[str]:
    """The options that hold every word of what was typed."""
    words = loose_key(typed).split()
    return [option for option in options if all(word in loose_key(option) for word in words)]
