"""Each rule option and its values as a newcomer would say them, for the rule editors."""

from unoflip_net.engine.rules import Rules

_BLUFFS = {"enforced": "not allowed", "free": "always safe", "challenge": "can be challenged"}
# The rule editors show these options first, in this order, and the others under "More".
POPULAR_OPTIONS = (
    "partners",
    "stacking",
    "cross_stacking",
    "same_number",
    "seven_swap",
    "jump_in",
    "draw_until_playable",
    "number_finish",
    "uno_penalty",
    "scoring",
    "target",
    "rounds",
)
OTHER_OPTIONS = tuple(name for name in Rules.__struct_fields__ if name not in POPULAR_OPTIONS)
# An option's label, and words for those values that don't speak for themselves.
_WORDS: dict[str, tuple[str, dict[str, str]]] = {
    "deck": ("Light and dark sides are paired", {"shuffled": "at random", "printed": "as boxed"}),
    "hand_size": ("Cards dealt to each player", {}),
    "show_backs": ("See the backs of other hands", {}),
    "wild_draw_two": ("Bluffing with wild draw two", _BLUFFS),
    "wild_draw_color": ("Bluffing with wild draw color", _BLUFFS),
    "draw_color_guilt": (
        "Wild draw color is a bluff with",
        {"playable": "any card that fits", "color": "the colour in play"},
    ),
    "wild_stops_draw_color": ("A wild ends drawing for a colour", {}),
    "two_player_reverse_skips": ("With two players, reverse skips", {}),
    "stacking": ("Stack draw cards to pass them on", {}),
    "seven_swap": ("A 7 swaps hands", {}),
    "jump_in": ("Jump in with an identical card", {}),
    "draw_until_playable": ("Keep drawing until a card fits", {}),
    "force_play": ("A drawn card that fits must be played", {}),
    "scoring": (
        "The match is won by",
        {"points": "the most points", "lowest": "the fewest points", "single": "one round"},
    ),
    "target": ("Points that end the match", {}),
    "rounds": ("Number of rounds", {}),
    "partners": ("Play in pairs", {}),
    "same_number": ("Several cards of one number at once", {}),
    "cross_stacking": ("Stack draw one with wild draw two", {}),
    "number_finish": ("The last card must be a number", {}),
    "draw_color_limit": ("Most cards for a wild draw color", {}),
    "uno_penalty": ("Cards for a missed UNO", {"0": "none"}),
}


def option_label(option: str) -> str:
    label, _ = _WORDS[option]
    return label


def value_words(option: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "no limit"
    _, words_by_value = _WORDS[option]
    return words_by_value.get(str(value), str(value))
