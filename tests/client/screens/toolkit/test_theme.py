"""Every ink can be read on every paper that it is used on, by WCAG's measure of contrast."""

import math

import pytest
from prompt_toolkit.output import ColorDepth

from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import SIDES
from unoflip_net.engine.rules import MAX_PLAYERS

# Sixteen colours are the terminal's own. These are the Linux console's, which has no others.
CONSOLE = {
    "black": "000000", "red": "aa0000", "green": "00aa00", "yellow": "aa5500",
    "blue": "0000aa", "magenta": "aa00aa", "cyan": "00aaaa", "gray": "aaaaaa",
    "brightblack": "555555", "brightred": "ff5555", "brightgreen": "55ff55",
    "brightyellow": "ffff55", "brightblue": "5555ff", "brightmagenta": "ff55ff",
    "brightcyan": "55ffff", "white": "ffffff",
}  # fmt: skip
LEAST = {ColorDepth.DEPTH_24_BIT: 4.5, ColorDepth.DEPTH_8_BIT: 4.5, ColorDepth.DEPTH_4_BIT: 3}


def luminance(shade):
    digits = CONSOLE.get(shade.removeprefix("ansi"), shade.removeprefix("#"))
    channels = [channel / 255 for channel in bytes.fromhex(digits)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


def contrast(style):
    shades = dict(part.split(":") for part in style.split() if ":" in part)
    darker, lighter = sorted(luminance(shades[layer]) for layer in ("fg", "bg"))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("depth", LEAST)
def test_every_palette_has_contrast(side, depth):
    theme = Theme(side, depth)
    inks = ["", theme.dim, theme.key, theme.warning]
    styles = [theme.accent, theme.alert, *theme.card.values(), *theme.muted.values(), *theme.badge]
    styles += [f"{theme.panel} {ink}" for ink in inks + theme.player * theme.has_tints]
    inks += [*theme.ink.values(), *theme.player]
    styles += [f"{paper} {ink}" for paper in (theme.paper, theme.felt) for ink in inks]
    assert {s: round(contrast(s), 2) for s in styles if contrast(s) < LEAST[depth]} == {}


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("depth", LEAST)
def test_players_differ_in_colour_and_with_sixteen_neighbours_do(side, depth):
    players = Theme(side, depth).player
    assert len(set(players)) == (5 if depth is ColorDepth.DEPTH_4_BIT else MAX_PLAYERS)
    assert all(len(set(players[seat : seat + 5])) == 5 for seat in range(6))


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("depth", [ColorDepth.DEPTH_24_BIT, ColorDepth.DEPTH_8_BIT])
def test_no_player_has_the_colour_of_the_warning(side, depth):
    theme = Theme(side, depth)
    warning, *players = (bytes.fromhex(ink[4:10]) for ink in (theme.warning, *theme.player))
    assert min(math.dist(warning, player) for player in players) > 50
