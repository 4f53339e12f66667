"""Every ink can be read on its papers, and colour-blind players can tell the cards apart."""

import math
from itertools import combinations

import pytest
from coloraide import Color
from prompt_toolkit.output import ColorDepth

from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLORS, SIDES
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
RICH_DEPTHS = [ColorDepth.DEPTH_24_BIT, ColorDepth.DEPTH_8_BIT]
# The hues that each name covers, in degrees of HSL.
HUES = {
    "red": (-10, 10), "orange": (25, 42), "yellow": (48, 60), "green": (110, 155),
    "teal": (168, 185), "blue": (205, 230), "purple": (258, 280), "pink": (315, 335),
}  # fmt: skip


def luminance(shade):
    digits = CONSOLE.get(shade.removeprefix("ansi"), shade.removeprefix("#"))
    channels = [channel / 255 for channel in bytes.fromhex(digits)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


def shades_of(style):
    return dict(part.split(":") for part in style.split() if ":" in part)


def distance(one, other):
    """CIEDE2000, for whichever of normal vision and three kinds of colour blindness sees least."""
    pairs = [(Color(one), Color(other))]
    for kind in ("protan", "deutan", "tritan"):
        pairs.append((Color(one).filter(kind).clip(), Color(other).filter(kind).clip()))
    return min(first.delta_e(second, method="2000") for first, second in pairs)


def least_distance(styles, layer):
    shades = [shades_of(style)[layer] for style in styles]
    return min(distance(*pair) for pair in combinations(shades, 2))


def contrast(style):
    shades = shades_of(style)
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
@pytest.mark.parametrize("depth", RICH_DEPTHS)
def test_no_player_has_the_colour_of_the_warning(side, depth):
    theme = Theme(side, depth)
    warning, *players = (bytes.fromhex(ink[4:10]) for ink in (theme.warning, *theme.player))
    assert min(math.dist(warning, player) for player in players) > 50


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("depth", RICH_DEPTHS)
def test_a_sides_faces_and_the_wild_are_far_apart_for_everybody(side, depth):
    card = Theme(side, depth).card
    assert least_distance([card[color] for color in (*COLORS[side], None)], "bg") >= 15


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("cards_side", SIDES)
@pytest.mark.parametrize("depth", RICH_DEPTHS)
def test_backs_and_cards_that_do_not_fit_differ_in_ink_or_in_tint(side, cards_side, depth):
    styles = [Theme(side, depth).muted[color] for color in COLORS[cards_side]]
    inks, tints = least_distance(styles, "fg"), least_distance(styles, "bg")
    if depth is ColorDepth.DEPTH_24_BIT:
        assert inks >= 12 and tints >= 9
    else:
        assert max(inks, tints) >= 9


@pytest.mark.parametrize("color", HUES)
@pytest.mark.parametrize("depth", RICH_DEPTHS)
def test_a_face_has_the_hue_of_its_name(color, depth):
    face = Color(shades_of(Theme("light", depth).card[color])["bg"]).convert("hsl")
    lowest, highest = HUES[color]
    assert (face["hue"] - lowest) % 360 <= highest - lowest
    assert face["saturation"] >= 0.5


@pytest.mark.parametrize("side", SIDES)
def test_the_256_colours_of_cards_are_entries_of_the_xterm_palette(side):
    theme = Theme(side, ColorDepth.DEPTH_8_BIT)
    cube_levels, grey_levels = {0, 95, 135, 175, 215, 255}, range(8, 239, 10)
    for style in (*theme.card.values(), *theme.muted.values()):
        for shade in shades_of(style).values():
            levels = set(bytes.fromhex(shade[1:]))
            assert levels <= cube_levels or (len(levels) == 1 and min(levels) in grey_levels), shade
