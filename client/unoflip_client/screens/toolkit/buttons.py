"""A browser's buttons, which take the footer's place: which key goes where.

There are two rows of five places. The commonest keys have a place of their own, and any other
stays where it first appeared for as long as it is offered.
"""

from collections.abc import Hashable
from dataclasses import replace

from unoflip_client.screens.toolkit.footer import labelled
from unoflip_client.screens.toolkit.keys import Key

PLACES = 10
MORE = 8
UNDER_FIELD = range(4)  # the page puts an open text field over these
# By a key's first name. A page that binds the key keeps its place free even while it has no button.
OWN_PLACES = {"d": 3, "enter": 4, "u": 5, "c": 6, "t": 7, "/": 7, "escape": 9, "m": 9, "q": 9}


def button_name(key: Key) -> Hashable:
    """What a button stands for, by which it is found again in a later frame."""
    return key.cap, key.label, key.subject


class Buttons:
    def __init__(self) -> None:
        self._last_places: dict[Hashable, int] = {}

    def arrange(
        self, bindings: list[Key], more: Key, *, has_field: bool
    ) -> tuple[list[Key | None], list[Key]]:
        """The button in each place, and the keys that are left for `more` to show."""
        places: list[Key | None] = [None] * PLACES
        others, left_out = [], []
        for key in captioned(bindings):
            own_place = _own_place(key)
            if key.extra and not key.caption:
                left_out.append(key)
            elif own_place is not None and places[own_place] is None:
                places[own_place] = key
            else:
                others.append(key)
        kept_free = {MORE, *map(_own_place, bindings)}
        if has_field:
            kept_free.update(UNDER_FIELD)
        free = [place for place in range(PLACES) if not (place in kept_free or places[place])]
        others.sort(key=lambda key: not (key.urgent or key.kept))
        self._fill(places, free, others[: len(free)])
        left_out = others[len(free) :] + left_out
        if left_out:
            places[MORE] = more
        return places, left_out

    def _fill(self, places: list[Key | None], free: list[int], keys: list[Key]) -> None:
        """Put the keys in the free places, each where it was before if it can be."""
        before, self._last_places = self._last_places, {}
        for key in sorted(keys, key=lambda key: before.get(button_name(key)) not in free):
            place = before.get(button_name(key))
            if place is None or place not in free:
                place = free[0]
            free.remove(place)
            places[place] = key
            self._last_places[button_name(key)] = place


def _own_place(key: Key) -> int | None:
    return OWN_PLACES.get(key.names.split()[0])


def captioned(bindings: list[Key]) -> list[Key]:
    """The keys that are buttons, each with its words as its label. A pair of arrows makes two."""
    worded = [key if key.caption is None else replace(key, label=key.caption) for key in bindings]
    keys = []
    for key in labelled(worded):
        if key.other_way:
            for arrow, press in zip(key.cap, (key.other_way, key.press), strict=True):
                keys.append(Key(arrow, f"{arrow} {key.label}", press))
        else:
            keys.append(key)
    return keys
