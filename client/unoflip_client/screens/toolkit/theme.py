"""Colours for each side of the cards, chosen for each depth of terminal."""

from functools import cache

from prompt_toolkit.output import ColorDepth

from unoflip_net.engine.cards import SIDES, Color, Side

_DEPTHS = (ColorDepth.DEPTH_24_BIT, ColorDepth.DEPTH_8_BIT, ColorDepth.DEPTH_4_BIT)
_WHITE = "#ffffff #ffffff ansiwhite"
_BLACK = "#14101c #000000 ansiblack"

# A shade is spelt for true colour, 256 and 16: automatic reduction turns purple into grey.
_SHADES = {
    "light": {
        "paper": "#f7f1e3 #ffffff ansiwhite",
        "panel": "#e9dfc8 #dadada ansigray",
        "felt": "#fffdf6 #ffffff ansiwhite",
        "ink": "#2b2622 #262626 ansiblack",
        "dim": "#6a6050 #585858 ansibrightblack",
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
        "alert": "#ff6b7a #ff8787 ansibrightred",
        "on_alert": _BLACK,
    },
}
# Each colour's face, and the ink on that face.
_FACES: dict[Color | None, tuple[str, str]] = {
    "red": ("#d92b2b #d70000 ansired", _WHITE),
    "yellow": ("#ffc61a #ffd700 ansibrightyellow", _BLACK),
    "green": ("#188538 #008700 ansigreen", "#ffffff #ffffff ansiblack"),
    "blue": ("#1667d1 #005fd7 ansiblue", _WHITE),
    "pink": ("#ff66b8 #ff87d7 ansibrightmagenta", _BLACK),
    "teal": ("#14c9bb #00d7af ansicyan", _BLACK),
    "orange": ("#ff8f26 #ff8700 ansibrightred", _BLACK),
    "purple": ("#7a3df0 #8700ff ansiblue", _WHITE),
    None: ("#33303b #3a3a3a ansibrightblack", _WHITE),
}
# Each colour as text, on the light side and on the dark side.
_INKS: dict[Color, tuple[str, str]] = {
    "red": ("#b32020 #af0000 ansired", "#f07878 #ff8787 ansibrightred"),
    "yellow": ("#7d5c00 #875f00 ansibrightblack", "#e0c454 #d7d75f ansibrightyellow"),
    "green": ("#17642e #005f00 ansigreen", "#68c482 #5fd75f ansigreen"),
    "blue": ("#17509e #005faf ansiblue", "#74a9f2 #5fafff ansibrightblue"),
    "pink": ("#b01c6d #af005f ansimagenta", "#f08cc4 #ff87d7 ansibrightmagenta"),
    "teal": ("#06706a #005f5f ansibrightblack", "#4fc9bf #00d7af ansicyan"),
    "orange": ("#9e4700 #af5f00 ansired", "#f0a25c #ff8700 ansibrightred"),
    "purple": ("#5f2bc4 #5f00d7 ansiblue", "#b294fa #af87ff ansibrightblue"),
}
# The paper of a back, or of a card that is held back, on each side. Sixteen colours have no tints.
_TINTS: dict[Color, tuple[str, str]] = {
    "red": ("#f3cfc6 #ffd7d7 ansiwhite", "#4a1a26 #303030 ansiblack"),
    "yellow": ("#f8e7b0 #ffffaf ansiwhite", "#453a1c #303030 ansiblack"),
    "green": ("#cfe5c5 #d7ffd7 ansiwhite", "#163a28 #303030 ansiblack"),
    "blue": ("#cddcec #d7d7ff ansiwhite", "#172d57 #303030 ansiblack"),
    "pink": ("#fad3e4 #ffd7ff ansiwhite", "#431a3f #303030 ansiblack"),
    "teal": ("#c2e9e0 #d7ffff ansiwhite", "#11363f #303030 ansiblack"),
    "orange": ("#fcdab4 #ffffd7 ansiwhite", "#452923 #303030 ansiblack"),
    "purple": ("#ddd0f5 #d7d7ff ansiwhite", "#2c1a5c #303030 ansiblack"),
}
# Each player's colour, on the light side and on the dark side. Sixteen colours have only five.
_PLAYERS = (
    ("#4b44b8 #5f00d7 ansiblue", "#aab0ff #afafff ansibrightblue"),
    ("#9c2f6b #af005f ansimagenta", "#ff9ecb #ffafd7 ansibrightmagenta"),
    ("#0a6470 #005f5f ansibrightblack", "#6fdcec #5fd7ff ansibrightcyan"),
    ("#8a4b08 #5f0000 ansired", "#ffc078 #ffaf5f ansibrightred"),
    ("#4d6610 #5f5f00 ansiblack", "#c3e26b #afd75f ansibrightgreen"),
    ("#7a2fa8 #870087 ansiblue", "#dba2ff #d787ff ansibrightblue"),
    ("#4a3226 #5f005f ansimagenta", "#c4a48a #d7af87 ansibrightmagenta"),
    ("#1f5f9f #005f87 ansibrightblack", "#6fb4ff #5fafff ansibrightcyan"),
    ("#0f6b3f #005f00 ansired", "#6fe3b0 #5fffaf ansibrightred"),
    ("#55555f #4e4e4e ansiblack", "#d0d0d8 #d0d0d0 ansibrightgreen"),
)


class Theme:
    """The styles for one side of the cards.

    A style is a string in prompt_toolkit's notation. An ink is a text colour, and a paper is a
    background. Without colour, bold and reverse carry the same meanings.
    """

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
        self.ink: dict[Color | None, str] = {None: self.dim}
        self.muted: dict[Color | None, str] = {None: f"{self.panel} {self.dim}"}
        # The papers of `card` and `muted` as inks, for shapes made of blocks.
        self.face = {color: self._style(face) for color, (face, _) in _FACES.items()}
        self.tint: dict[Color | None, str] = {None: self._style(shades["panel"])}
        self.has_tints = depth in (ColorDepth.DEPTH_24_BIT, ColorDepth.DEPTH_8_BIT)
        for color, inks in _INKS.items():
            ink, tint = inks[SIDES.index(side)], _TINTS[color][SIDES.index(side)]
            self.ink[color], self.tint[color] = self._style(ink), self._style(tint)
            self.muted[color] = self._style(ink, tint)
        players = [inks[SIDES.index(side)] for inks in _PLAYERS]
        self.player = [f"{self._style(ink)} bold" for ink in players]
        self.badge = [self._block(shades["felt"], ink) for ink in players]

    def _block(self, ink: str, paper: str) -> str:
        """A style that stands out as a solid block."""
        return "bold reverse" if self.colorless else f"{self._style(ink, paper)} bold"

    def _style(self, ink: str, paper: str = "") -> str:
        """A style from shades that are spelt for all three depths."""
        if self.colorless:
            return ""
        column = _DEPTHS.index(self._depth)
        style = f"fg:{ink.split()[column]}"
        return f"{style} bg:{paper.split()[column]}" if paper else style


@cache
def theme_for(side: Side, depth: ColorDepth) -> Theme:
    return Theme(side, depth)
