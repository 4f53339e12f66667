"""Keys: what a player pressed, and what a page binds it to."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_CAPS = _ARROWS | {
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "space": "Space",
    "pageup": "PgUp",
    "home": "Home",
    "end": "End",
    "f2": "F2",
}


class Stroke(NamedTuple):
    """One press of a key, or one paste.

    A "pasted-enter" follows a paste that ends its line. Only a question takes that for an Enter.
    """

    name: str  # as in `Key.names`, such as "d", "enter" or "paste"
    text: str = ""  # what it would type into a field


@dataclass
class Key:
    """A binding. With a label it is in the footer too, where a click presses it."""

    names: str  # separated by spaces; the footer shows the first
    label: str
    press: Callable[[], object]
    urgent: bool = False  # the footer makes it stand out
    extra: bool = False  # a full footer leaves it out first
    kept: bool = False  # a full footer never leaves it out
    other_way: Callable[[], object] | None = None  # for a click on the first of two arrows
    repeats: bool = False  # holding it down goes on pressing it
    # These three are for a browser, where a key is a button.
    caption: str | None = None  # if the button's words aren't the label; "" means no button
    paper: str = ""  # the button's own style
    subject: Hashable = None  # what it acts on, if that can change under the same words
    # These two help to tell play from the letters of a word.
    quick: bool = False  # a player does press it straight after another key
    alone: bool = False  # a player never presses it straight after another key

    @property
    def cap(self) -> str:
        """The key's name as the footer shows it."""
        name = self.names.split()[0]
        return _CAPS.get(name, name)


def arrows(
    names: str, label: str, step: Callable[[int], object], *, has_buttons: bool = False
) -> list[Key]:
    """Bind a pair of keys, such as "up down", to `step(-1)` and `step(1)`.

    The two share one place in the footer. Most pairs need no buttons in a browser, where a tap or a
    swipe does their work.
    """
    back, forth = names.split()
    cap = _ARROWS.get(back, "") + _ARROWS.get(forth, "")
    # The footer shows a binding's first name, so both arrows come before the key's real name.
    both = Key(f"{cap} {forth}", label, partial(step, 1), repeats=True, other_way=partial(step, -1))
    both.caption = label if has_buttons else ""
    return [both, Key(back, "", partial(step, -1), repeats=True)]
