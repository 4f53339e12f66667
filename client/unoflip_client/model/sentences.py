"""Sentences as data, so that a front end can style their parts without reading the English."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import Formatter
from typing import NamedTuple

from unoflip_net.engine.cards import COLOR_OF, KIND_OF, Color, Face, spoken
from unoflip_net.text import counted


class Words(NamedTuple):
    """A run of ordinary words."""

    text: str


class PlayerName(NamedTuple):
    """The name of whoever has a seat, or "you"."""

    text: str
    seat: int


class ColorName(NamedTuple):
    text: str
    color: Color


Part = Words | PlayerName | ColorName


@dataclass(frozen=True)
class Text:
    """A sentence, several of them, or a name to be filled into one. `str` gives its words."""

    parts: tuple[Part, ...] = ()

    def __str__(self) -> str:
        return "".join(part.text for part in self.parts)

    def __bool__(self) -> bool:
        return bool(self.parts)


class Wording(NamedTuple):
    """One message as each front end says it, because one has keys and the other typed lines."""

    screen: str
    plain: str
    touch: str = ""  # for a screen with buttons, if a guest on a phone can meet this message


def fill(template: str, **fields: Text | str | int) -> Text:
    """Fill in a template's fields, as `str.format` does, but keep each field's typed parts."""
    parts: list[Part] = []
    for literal, name, _, _ in Formatter().parse(template):
        if literal:
            parts.append(Words(literal))
        if name is None:
            continue
        value = fields[name]
        if isinstance(value, Text):
            parts += value.parts
        else:
            parts.append(Words(str(value)))
    return Text(tuple(parts))


def join(separator: str, texts: Iterable[Text]) -> Text:
    parts: list[Part] = []
    for text in texts:
        if parts:
            parts.append(Words(separator))
        parts += text.parts
    return Text(tuple(parts))


def duration_text(seconds: int) -> str:
    if seconds < 120:
        return counted(seconds, "second")
    return counted(seconds // 60, "minute")


def player_name(name: str, seat: int) -> Text:
    return Text((PlayerName(name, seat),))


def color_name(color: Color) -> Text:
    return Text((ColorName(color, color),))


def card_name(face: Face) -> Text:
    color, kind = COLOR_OF[face], spoken(KIND_OF[face])
    if color is None:
        return Text((Words(kind),))
    return fill("{color} {kind}", color=color_name(color), kind=kind)


def card_names(faces: Iterable[Face]) -> Text:
    return join(", ", map(card_name, faces)) or fill("nothing")
