"""A view as arrays, and its actions as numbers. Trained policies rely on every index here."""

from collections.abc import Iterable
from itertools import accumulate
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.cards import COLORS, DECK_SIZE, NUMBERS, SIDES, SYMBOLS, WILDS
from unoflip_net.engine.rules import MAX_PLAYERS, Rules
from unoflip_net.engine.view import View

Array = NDArray[np.int8]

# A face has a slot among those of its side: four colours of 13 kinds, and then the two wilds.
KINDS = 13
SLOTS = 54
SLOT_OF = {
    face: slot
    for side in SIDES
    for slot, face in enumerate(
        [f"{color} {kind}" for color in COLORS[side] for kind in NUMBERS + SYMBOLS[side]]
        + list(WILDS[side])
    )
}
COLOR_INDEX = {color: COLORS[side].index(color) for side in SIDES for color in COLORS[side]}
PHASE_INDEX = {"turn": 0, "drawn": 1, "color": 2, "answer": 3, "over": 4}
OTHERS = MAX_PLAYERS - 1

# The numbers of the actions. Those below FIRST_WILD play the coloured face in that slot.
FIRST_WILD = 52  # each of the two wilds, with each of the four colours
FIRST_COLOR = 60  # naming each colour
FIRST_SWAP = 68  # each colour's 7, swapping with each other seat
VERBS = {"draw": 64, "pass": 65, "accept": 66, "challenge": 67}
# Under `same_number`: playing each colour's numbers, with another card of that number to follow.
FIRST_MORE = FIRST_SWAP + 4 * OTHERS

# Each part of the observation: its length, and its highest value.
PARTS = {
    "hand": (SLOTS, 4),
    "top": (SLOTS, 1),
    "drawn": (SLOTS, 1),
    "draw_back": (SLOTS, 1),
    "top_before": (SLOTS, 1),
    "color": (4, 1),
    "color_before": (4, 1),
    "phase": (len(PHASE_INDEX), 1),
    "dark": (1, 1),
    "challengeable": (1, 1),
    "penalty": (1, DECK_SIZE),
    "draw_pile": (1, DECK_SIZE),
    "discards": (1, DECK_SIZE),
    "turn": (MAX_PLAYERS, 1),
    "counts": (MAX_PLAYERS, DECK_SIZE),
    "backs": (OTHERS * SLOTS, 4),
}
_LENGTHS = [length for length, _ in PARTS.values()]
# The index at which each part begins, and the highest value of each cell.
START_OF = dict(zip(PARTS, accumulate(_LENGTHS, initial=0), strict=False))
HIGHEST = np.array([high for length, high in PARTS.values() for _ in range(length)], np.int8)


def encode(view: View) -> tuple[Array, Array]:
    """The observation and the action mask."""
    return observation_of(view), mask_of(numbered(view), view.rules)


def action_count(rules: Rules) -> int:
    """How many numbers the actions have. Only `same_number` needs those from FIRST_MORE on."""
    return FIRST_MORE + 4 * len(NUMBERS) if rules.same_number else FIRST_MORE


def numbered(view: View) -> dict[int, Action | None]:
    """The view's actions by their numbers. Out of turn, passing is None: it declines a jump-in."""
    actions: dict[int, Action | None] = {}
    for action in view.actions:
        if action.do == "play":
            actions.setdefault(_play_number(view, action), action)
        elif action.color:
            actions[FIRST_COLOR + COLOR_INDEX[action.color]] = action
        elif action.do in VERBS:
            actions[VERBS[action.do]] = action
    if actions and view.seat != view.turn:
        actions[VERBS["pass"]] = None
    return actions


def action_for(number: Any, actions: dict[int, Action | None]) -> Action | None:
    """The action that a policy means. Its number may be NumPy's or torch's."""
    try:
        return actions[index(number)]
    except (KeyError, TypeError):
        allowed = ", ".join(map(str, sorted(actions)))
        raise IllegalAction("not_now", f"The mask allows {allowed}, not {number!r}.") from None


def _play_number(view: View, action: Action) -> int:
    slot = SLOT_OF[view.face(action.card)]
    if action.color:
        return FIRST_WILD + 4 * (slot - FIRST_WILD) + COLOR_INDEX[action.color]
    if action.more:
        color, number = divmod(slot, KINDS)
        return FIRST_MORE + len(NUMBERS) * color + number
    if action.target is None:
        return slot
    return FIRST_SWAP + OTHERS * (slot // KINDS) + _steps_from_viewer(view, action.target) - 1


def mask_of(numbers: Iterable[int], rules: Rules) -> Array:
    mask = bytearray(action_count(rules))
    for number in numbers:
        mask[number] = 1
    return np.frombuffer(mask, np.int8)


def observation_of(view: View) -> Array:
    cells = bytearray(len(HIGHEST))  # far quicker to fill than an array
    for card in view.hand:
        cells[START_OF["hand"] + SLOT_OF[card.face]] += 1
    cells[START_OF["top"] + SLOT_OF[view.top]] = 1
    if view.drawn is not None:
        cells[START_OF["drawn"] + SLOT_OF[view.face(view.drawn)]] = 1
    if view.draw_back:
        cells[START_OF["draw_back"] + SLOT_OF[view.draw_back]] = 1
    if view.color:
        cells[START_OF["color"] + COLOR_INDEX[view.color]] = 1
    if penalty := view.penalty:
        cells[START_OF["top_before"] + SLOT_OF[penalty.top_before]] = 1
        if penalty.color_before:
            cells[START_OF["color_before"] + COLOR_INDEX[penalty.color_before]] = 1
        cells[START_OF["challengeable"]] = 1 if penalty.challengeable else 0
        cells[START_OF["penalty"]] = penalty.count
    cells[START_OF["phase"] + PHASE_INDEX[view.phase]] = 1
    cells[START_OF["dark"]] = 1 if view.side == "dark" else 0
    cells[START_OF["draw_pile"]] = view.draw_pile
    cells[START_OF["discards"]] = view.discards
    cells[START_OF["turn"] + _steps_from_viewer(view, view.turn)] = 1
    for seat, seen in enumerate(view.seats):
        place = _steps_from_viewer(view, seat)
        cells[START_OF["counts"] + place] = seen.count
        start = START_OF["backs"] + SLOTS * (place - 1)
        for back in seen.backs:
            cells[start + SLOT_OF[back]] += 1
    return np.frombuffer(cells, np.int8)


def _steps_from_viewer(view: View, seat: int) -> int:
    """How many steps after the viewer a seat comes, in the direction of play."""
    if view.seat is None:
        raise ValueError("A spectator's view has no observation.")
    steps = seat - view.seat if view.clockwise else view.seat - seat
    return steps % len(view.seats)
