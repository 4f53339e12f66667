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
# Each colour's face, and the ink on that face. Here and in the inks and tints, a side's colours
# differ in lightness as well as in hue, so that colour-blind players can tell them apart.
_FACES: dict[Color | None, tuple[str, str]] = {
    "red": ("#c72029 #af0000 ansired", _WHITE),
    "yellow": ("#ffd900 #ffd700 ansibrightyellow", _BLACK),
    "green": ("#3dba74 #00af5f ansigreen", _BLACK),
    "blue": ("#1860d6 #005fd7 ansiblue", _WHITE),
    "pink": ("#e8408f #ff0087 ansibrightmagenta", _BLACK),
    "teal": ("#22dccf #00d7d7 ansicyan", _BLACK),
    "orange": ("#ffa53d #ffaf00 ansibrightred", _BLACK),
    "purple": ("#7a33f7 #8700ff ansiblue", _WHITE),
    None: ("#33303b #3a3a3a ansibrightblack", _WHITE),
}
# Each colour as text, on the light side and on the dark side.
_INKS: dict[Color, tuple[str, str]] = {
    "red": ("#850f16 #870000 ansired", "#f56b6b #ff5f5f ansibrightred"),
    "yellow": ("#836400 #875f00 ansibrightblack", "#f5db57 #ffd75f ansibrightyellow"),
    "green": ("#1c7852 #005f00 ansigreen", "#8ae8b4 #87d7af ansigreen"),
    "blue": ("#113d8e #0000d7 ansiblue", "#6da4f0 #5f87ff ansibrightblue"),
    "pink": ("#800047 #af005f ansimagenta", "#ed67a2 #ff5faf ansibrightmagenta"),
    "teal": ("#06757a #005f5f ansibrightblack", "#7beae0 #5fffd7 ansicyan"),
    "orange": ("#a24c0a #af5f00 ansired", "#ffb562 #ffaf5f ansibrightred"),
    "purple": ("#4a1fb0 #5f00af ansiblue", "#a988fd #af87ff ansibrightblue"),
}
# The paper of a back, or of a card that is held back, on each side. Sixteen colours have no tints.
# The dark hues among 256 are so strong that such a card would look playable, so there it is grey.
_TINTS: dict[Color, tuple[str, str]] = {
    "red": ("#f1b2aa #ffafaf ansiwhite", "#4c131d #262626 ansiblack"),
    "yellow": ("#fdeb9a #ffffaf ansiwhite", "#574810 #262626 ansiblack"),
    "green": ("#d2f7dc #d7ffd7 ansiwhite", "#27503f #262626 ansiblack"),
    "blue": ("#aac5f0 #afd7ff ansiwhite", "#10255b #262626 ansiblack"),
    "pink": ("#edb0c9 #ffd7d7 ansiwhite", "#470430 #262626 ansiblack"),
    "teal": ("#d1fbf4 #afffff ansiwhite", "#1b4f55 #262626 ansiblack"),
    "orange": ("#ffe1b4 #ffffd7 ansiwhite", "#5d3717 #262626 ansiblack"),
    "purple": ("#c8bbf6 #d7afff ansiwhite", "#2c1a6c #262626 ansiblack"),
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
        self.qr_light = self._style(_BLACK, _WHITE)  # scanners want black on white on both sides
        self.qr_dark = self._style(_WHITE, _BLACK)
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
