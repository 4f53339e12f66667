"""Each rule option and its values as a newcomer would say them, for the rule editors."""

_BLUFFS = {"enforced": "not allowed", "free": "always safe", "challenge": "can be challenged"}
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
