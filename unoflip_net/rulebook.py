"""The rules in words, for the help screen and `unoflip rules`. All of it is ASCII."""

from msgspec import structs

from unoflip_net.engine.bluffs import guilt
from unoflip_net.engine.cards import KIND_POINTS, spoken
from unoflip_net.engine.rules import Rules, differences
from unoflip_net.engine.scoring import scoring_of

# What each switch means when it is off, and when it is on.
_SWITCHES = {
    "show_backs": (
        "The backs of the cards are hidden.",
        "You see the backs of the other hands and of the draw pile.",
    ),
    "wild_stops_draw_color": (
        "Only the named colour stops a wild draw color.",
        "A wild also stops a wild draw color.",
    ),
    "two_player_reverse_skips": (
        "With two players, a reverse gives no extra turn.",
        "With two players, a reverse lets you go again.",
    ),
    "stacking": (
        "Draw cards can't be stacked.",
        "Stacking: answer a draw one, draw five or wild draw two with another of its kind,"
        " and the total passes on.",
    ),
    "seven_swap": ("A 7 is an ordinary card.", "Seven swap: a 7 swaps your hand with another."),
    "jump_in": (
        "Nobody plays out of turn.",
        "Jump in: play the twin of the top card out of turn, and play goes on from you.",
    ),
    "draw_until_playable": (
        "A draw is one card.",
        "Draw until playable: a draw goes on until a card fits.",
    ),
    "force_play": (
        "You may keep a drawn card that fits.",
        "Force play: a drawn card that fits must be played.",
    ),
}
_DECKS = {
    "shuffled": "Light and dark faces are paired afresh for every round.",
    "printed": "Light and dark faces are paired as in the boxed game.",
}
_BLUFF_MODES = {
    "enforced": "can't be played as a bluff",
    "free": "can be played at any time, with no challenge",
    "challenge": "can be played as a bluff, and challenged",
}
_GUILT = {"color": "a card of the colour in play", "playable": "any other kind of card that fits"}
_EFFECTS = {
    "draw_one": "light: the next player draws 1 and loses the turn",
    "skip": "light: the next player loses the turn",
    "wild_draw_two": "light: name a colour; the next player draws 2 and loses the turn",
    "draw_five": "dark: the next player draws 5 and loses the turn",
    "skip_everyone": "dark: you go again",
    "wild_draw_color": "dark: name a colour; the next player draws until it comes,"
    " and loses the turn",
    "reverse": "both sides: play changes direction",
    "flip": "both sides: every hand and both piles turn over, and the other side is played",
    "wild": "both sides: goes on anything, and you name the colour",
}


def explain_rules(rules: Rules) -> list[tuple[str, list[str]]]:
    """Headings, each with its paragraphs."""
    return [
        ("The goal", _goal(rules)),
        ("A turn", _turn(rules)),
        ("The cards", _cards()),
        ("This table's rules", _table_rules(rules)),
    ]


def describe_differences(rules: Rules) -> list[str]:
    """A sentence for each option that is not as in `standard`."""
    return [text for option in differences(rules) if (text := _describe(rules, option))]


def _describe(rules: Rules, option: str) -> str:
    """An option's sentence, or nothing if the other options leave it no effect."""
    value = getattr(rules, option)
    scored = scoring_of(rules).keeps_totals
    match option:
        case "deck":
            return _DECKS[value]
        case "hand_size":
            return f"Everybody is dealt {value} card{'s' * (value != 1)}."
        case "wild_draw_two" | "wild_draw_color":
            return f"A {spoken(option)} {_BLUFF_MODES[value]}."
        case "draw_color_guilt":
            return _bluff(rules, "wild_draw_color")
        case "scoring":
            return scoring_of(rules).explanation
        case "target":
            applies = scored and rules.rounds is None
            return f"The match ends when somebody reaches {value}." if applies else ""
        case "rounds":
            return f"The match lasts {value} round{'s' * (value != 1)}." if scored and value else ""
    return _SWITCHES[option][value]


def _bluff(rules: Rules, wild: str) -> str:
    return f"A {spoken(wild)} is a bluff if you hold {_GUILT[guilt(rules, wild)]}."


def _goal(rules: Rules) -> list[str]:
    scoring = [_describe(rules, option) for option in ("scoring", "target", "rounds")]
    if scoring_of(rules).keeps_totals:
        scoring.append("A tie for first place means another round.")
    return [
        "Be the first to play all your cards. Each has a light side (red, yellow, green, blue)"
        " and a dark side (pink, teal, orange, purple). A round starts on the light side.",
        " ".join(filter(None, scoring)),
    ]


def _turn(rules: Rules) -> list[str]:
    draw = "until a card fits" if rules.draw_until_playable else "one card"
    then = "If it fits, you must play it" if rules.force_play else "Then play that card or pass"
    paragraphs = [
        "Play a card that matches the top card's colour, number or symbol, or play a wild."
        f" Or draw {draw}. {then}.",
        "Call UNO with the play that leaves you one card. If you forget, anybody can catch you"
        " until the next move, and you draw 2.",
    ]
    if "challenge" in (rules.wild_draw_two, rules.wild_draw_color):
        paragraphs.append(
            "If you think that a wild which makes you draw was a bluff, challenge it. If you are"
            " right, its player draws instead and you take your turn. If not, you draw 2 extra."
        )
    return paragraphs


def _cards() -> list[str]:
    return ["1 to 9 (that many points), both sides: no effect."] + [
        f"{spoken(kind).capitalize()} ({KIND_POINTS[kind]} points), {effect}."
        for kind, effect in _EFFECTS.items()
    ]


def _table_rules(rules: Rules) -> list[str]:
    lines = []
    for option in structs.asdict(rules):
        if option not in ("scoring", "target", "rounds"):
            lines.append(_describe(rules, option))
        if option == "wild_draw_two":
            lines.append(_bluff(rules, option))
    return lines
