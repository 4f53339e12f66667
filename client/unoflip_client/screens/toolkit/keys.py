"""Keys: what a player pressed, what a page binds it to, and the footer that lists the bindings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import Canvas, columns

_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_CAPS = _ARROWS | {
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "space": "Space",
    "pageup": "PgUp",
    "home": "Home",
    "end": "End",
}
FOOTER_GAP = 2  # columns between two keys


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
    extra: bool = False  # a full footer leaves it out
    repeats: bool = False  # holding it down goes on pressing it
    # These two help to tell play from the letters of a word.
    quick: bool = False  # a player does press it straight after another key
    alone: bool = False  # a player never presses it straight after another key

    @property
    def cap(self) -> str:
        """The key's name as the footer shows it."""
        name = self.names.split()[0]
        return _CAPS.get(name, name)


def arrows(names: str, label: str, step: Callable[[int], object]) -> list[Key]:
    """Bind a pair of keys, such as "up down", to `step(-1)` and `step(1)`.

    The two share one place in the footer.
    """
    back, forth = names.split()
    cap = _ARROWS.get(back, "") + _ARROWS.get(forth, "")
    # The footer shows a binding's first name, so both arrows come before the key's real name.
    return [
        Key(f"{cap} {forth}", label, lambda: step(1), repeats=True),
        Key(back, "", lambda: step(-1), repeats=True),
    ]


def draw_footer(bar: Canvas, bindings: list[Key]) -> None:
    keys = _labelled(bindings)
    for extra in reversed([key for key in keys if key.extra]):
        if sum(_width(key) + FOOTER_GAP for key in keys) > bar.width:
            keys.remove(extra)
    spare = bar.width - sum(map(_width, keys)) - FOOTER_GAP * (len(keys) - 1)
    x = 1 if spare > 0 else 0
    gap = FOOTER_GAP if spare >= 0 else 1
    for key in keys:
        button = bar.area(x, 0, _width(key), 1, bar.theme.alert if key.urgent else None)
        cap_style = "" if key.urgent else bar.theme.key
        button.spans(0, 0, [(key.cap, cap_style), (f" {key.label}", "")])
        button.on_click(key.press)
        x += _width(key) + gap


def _labelled(bindings: list[Key]) -> list[Key]:
    """The bindings that have a label, each without the keys that an earlier binding has taken."""
    taken: set[str] = set()
    shown = []
    for key in bindings:
        names = [name for name in key.names.split() if name not in taken]
        if key.label and names:
            shown.append(replace(key, names=" ".join(names)))
        taken.update(names)
    return shown


def _width(key: Key) -> int:
    return columns(f"{key.cap} {key.label}")
