"""Faces, cards and decks. A face is its own name, such as "red 5" or "wild"."""

import csv
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Literal

Side = Literal["light", "dark"]
Color = Literal["red", "yellow", "green", "blue", "pink", "teal", "orange", "purple"]

DECK_SIZE = 112
SIDES: tuple[Side, Side] = ("light", "dark")
COLORS: dict[Side, tuple[Color, ...]] = {
    "light": ("red", "yellow", "green", "blue"),
    "dark": ("pink", "teal", "orange", "purple"),
}
NUMBERS = tuple("123456789")
SYMBOLS: dict[Side, tuple[str, ...]] = {
    "light": ("draw_one", "skip", "reverse", "flip"),
    "dark": ("draw_five", "skip_everyone", "reverse", "flip"),
}
WILDS: dict[Side, tuple[str, ...]] = {
    "light": ("wild", "wild_draw_two"),
    "dark": ("wild", "wild_draw_color"),
}
KIND_POINTS = {number: int(number) for number in NUMBERS} | {
    "draw_one": 10,
    "draw_five": 20,
    "skip": 20,
    "reverse": 20,
    "flip": 20,
    "skip_everyone": 30,
    "wild": 40,
    "wild_draw_two": 50,
    "wild_draw_color": 60,
}

# Every face, in the order in which hands are sorted. A wild has no colour.
COLOR_OF: dict[str, Color | None] = {
    f"{color} {kind}": color
    for side in SIDES
    for color in COLORS[side]
    for kind in NUMBERS + SYMBOLS[side]
} | {wild: None for side in SIDES for wild in WILDS[side]}
KIND_OF = {face: face.split()[-1] for face in COLOR_OF}
POINTS = {face: KIND_POINTS[kind] for face, kind in KIND_OF.items()}
ORDER = {face: place for place, face in enumerate(COLOR_OF)}
place_of = ORDER.__getitem__  # a sort key for faces, which is quicker than a function

if TYPE_CHECKING:
    Face = str
else:
    Face = Literal[tuple(COLOR_OF)]  # so that decoders refuse anything else

Card = tuple[Face, Face]  # light, dark


def side_faces(side: Side) -> list[Face]:
    """The 112 faces of one side."""
    colored = [face for face, color in COLOR_OF.items() if color in COLORS[side]]
    return colored * 2 + list(WILDS[side]) * 4


def sorted_faces(faces: Iterable[Face]) -> tuple[Face, ...]:
    return tuple(sorted(faces, key=place_of))


@cache
def matching(top: Face, color: Color | None) -> frozenset[Face]:
    """The faces that go on `top` while `color` is in play."""
    return frozenset(
        face
        for face, face_color in COLOR_OF.items()
        if face_color is None or face_color == color or KIND_OF[face] == KIND_OF[top]
    )


@cache
def printed_deck() -> tuple[Card, ...]:
    """The boxed game's pairing. docs/reference/rules.md credits its source."""
    lines = Path(__file__).with_name("printed-deck.csv").read_text(encoding="utf-8").splitlines()

    def face(color: str, kind: str) -> Face:
        return kind if kind.startswith("wild") else f"{color} {kind}"

    return tuple(
        (face(light_color, light_kind), face(dark_color, dark_kind))
        for light_color, light_kind, dark_color, dark_kind in csv.reader(lines[1:])
    )


def new_deck(pairing: Literal["shuffled", "printed"], rng: Random) -> list[Card]:
    """A shuffled deck, top card first."""
    if pairing == "printed":
        return shuffled(printed_deck(), rng)
    light = side_faces("light")
    dark = side_faces("dark")
    rng.shuffle(light)
    rng.shuffle(dark)
    return list(zip(light, dark, strict=True))


def shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    pile = list(cards)
    rng.shuffle(pile)
    return pile


def spoken(face: Face) -> str:
    """A face or a kind as people say it: "red draw one"."""
    return face.replace("_", " ")
