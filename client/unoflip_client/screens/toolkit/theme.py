"""Colours for each side of the cards, chosen for each depth of terminal."""

from collections.abc import Mapping
from functools import cache

from prompt_toolkit.output import ColorDepth, Output

from unoflip_net.engine.cards import COLORS, SIDES, Color, Side

_DEPTHS = (ColorDepth.DEPTH_24_BIT, ColorDepth.DEPTH_8_BIT, ColorDepth.DEPTH_4_BIT)
_WHITE = "#ffffff #ffffff ansiwhite"
_BLACK = "#14101c #000000 ansiblack"

# A shade is spelt for true colour, 256 and 16: automatic reduction turns purple into grey.
_SHADES = {
    "light": {
        "paper": "#f7f1e3 #eeeeee ansiwhite",
        "panel": "#e9dfc8 #dadada ansigray",
        "felt": "#fffdf6 #ffffff ansiwhite",
        "ink": "#2b2622 #262626 ansiblack",
        "dim": "#6e6454 #585858 ansibrightblack",
        "accent": "#24324f #00005f ansiblack",
        "on_accent": "#ffe08a #ffd787 ansibrightyellow",
        "alert": "#b3121f #af0000 ansired",
        "on_alert": _WHITE,
    },
    "dark": {
        "paper": "#140d26 #121212 ansiblack",
        "panel": "#2a1f4a #303030 ansiblack",
        "felt": "#090514 #080808 ansiblack",
        "ink": "#ece6ff #eeeeee ansiwhite",
        "dim": "#a195c7 #afafd7 ansigray",
        "accent": "#ffe08a #ffd787 ansibrightyellow",
        "on_accent": _BLACK,
        "alert": "#ff6b7a #ff5f5f ansibrightred",
        "on_alert": _BLACK,
    },
}
# Each colour's face, and the ink on that face.
_FACES: dict[Color | None, tuple[str, str]] = {
    "red": ("#d92b2b #d70000 ansired", _WHITE),
    "yellow": ("#ffc61a #ffd700 ansibrightyellow", _BLACK),
    "green": ("#1c8a3c #008700 ansigreen", _WHITE),
    "blue": ("#1667d1 #005fd7 ansiblue", _WHITE),
    "pink": ("#ff66b8 #ff87d7 ansibrightmagenta", _BLACK),
    "teal": ("#14c9bb #00d7af ansicyan", _BLACK),
    "orange": ("#ff8f26 #ff8700 ansibrightred", _BLACK),
    "purple": ("#7a3df0 #8700ff ansiblue", _WHITE),
    None: ("#33303b #3a3a3a ansibrightblack", _WHITE),
}
# Each colour as text, on the light side and on the dark side.
_INKS: dict[Color, tuple[str, str]] = {
    "red": ("#b32020 #af0000 ansired", "#f07878 #ff5f5f ansibrightred"),
    "yellow": ("#7d5c00 #875f00 ansibrightblack", "#e0c454 #d7d75f ansibrightyellow"),
    "green": ("#17642e #005f00 ansigreen", "#68c482 #5fd75f ansigreen"),
    "blue": ("#17509e #005faf ansiblue", "#74a9f2 #5fafff ansibrightblue"),
    "pink": ("#b81f73 #d70087 ansimagenta", "#f08cc4 #ff87d7 ansibrightmagenta"),
    "teal": ("#06706a #008787 ansicyan", "#4fc9bf #00d7af ansicyan"),
    "orange": ("#a84c00 #af5f00 ansired", "#f0a25c #ff8700 ansibrightred"),
    "purple": ("#5f2bc4 #5f00d7 ansiblue", "#b294fa #af87ff ansibrightblue"),
}
# The paper of a card that is held back, on its own side. Sixteen colours have no such tints.
_TINTS: dict[Color, str] = {
    "red": "#f3cfc6 #ffd7d7 ansiwhite",
    "yellow": "#f8e7b0 #ffffaf ansiwhite",
    "green": "#cfe5c5 #d7ffd7 ansiwhite",
    "blue": "#cddcec #d7d7ff ansiwhite",
    "pink": "#431a3f #262626 ansiblack",
    "teal": "#11363f #262626 ansiblack",
    "orange": "#452923 #262626 ansiblack",
    "purple": "#2c1a5c #262626 ansiblack",
}


class Theme:
    """prompt_toolkit styles. Without colour, bold and reverse carry the same meanings."""

    def __init__(self, side: Side, depth: ColorDepth) -> None:
        self.side = side
        self.colorless = depth not in _DEPTHS
        self._depth = depth
        shades = _SHADES[side]
        self.paper = self._style(shades["ink"], shades["paper"])
        self.panel = self._style(shades["ink"], shades["panel"])
        self.felt = self._style(shades["ink"], shades["felt"])
        self.dim = self._style(shades["dim"])
        self.key = self._style(shades["accent"]) + " bold"
        self.warning = self._style(shades["alert"]) + " bold"
        self.accent = self._block(shades["on_accent"], shades["accent"])
        self.alert = self._block(shades["on_alert"], shades["alert"])
        self.card = {color: self._block(ink, face) for color, (face, ink) in _FACES.items()}
        self.line: dict[Color | None, str] = {None: self.dim}
        self.ink: dict[Color | None, str] = {None: self.dim}
        self.muted: dict[Color | None, str] = {None: f"{self.panel} {self.dim}"}
        for color, inks in _INKS.items():
            ink = inks[SIDES.index(side)]
            self.line[color] = self._style(_FACES[color][0])
            self.ink[color] = self._style(ink)
            tint = _TINTS[color] if color in COLORS[side] else shades["panel"]
            self.muted[color] = self._style(ink, tint)

    def _block(self, ink: str, paper: str) -> str:
        return "bold reverse" if self.colorless else f"{self._style(ink, paper)} bold"

    def _style(self, ink: str, paper: str = "") -> str:
        if self.colorless:
            return ""
        column = _DEPTHS.index(self._depth)
        style = f"fg:{ink.split()[column]}"
        return f"{style} bg:{paper.split()[column]}" if paper else style


@cache
def theme_for(side: Side, depth: ColorDepth) -> Theme:
    return Theme(side, depth)


def color_depth(output: Output, environment: Mapping[str, str]) -> ColorDepth:
    if environment.get("NO_COLOR"):
        return ColorDepth.DEPTH_1_BIT
    if (chosen := environment.get("PROMPT_TOOLKIT_COLOR_DEPTH")) in set(ColorDepth):
        return ColorDepth(chosen)
    term = environment.get("TERM", "")
    if environment.get("COLORTERM") in ("truecolor", "24bit"):
        return ColorDepth.DEPTH_24_BIT
    if term.startswith("vt"):
        return ColorDepth.DEPTH_1_BIT
    if term == "ansi" or term.endswith(("-16color", "-color")):
        return ColorDepth.DEPTH_4_BIT
    return output.get_default_color_depth()
