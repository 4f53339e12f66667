"""The rules in words, for the help screen and `unoflip rules`. All of it is ASCII."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from unoflip_net.engine.bluffs import guilt
from unoflip_net.engine.cards import KIND_POINTS, spoken
from unoflip_net.engine.rules import MATCH_OPTIONS, Rules, differences
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted


class _Switch(NamedTuple):
    """What an option that is true or false means, in each position."""

    off: str
    on: str


_SWITCHES = {
    "show_backs": _Switch(
        off="The backs of the cards are hidden.",
        on="You see the backs of the other hands and of the draw pile.",
    ),
    "wild_stops_draw_color": _Switch(
        off="Only the named colour stops a wild draw color.",
        on="A wild also stops a wild draw color.",
    ),
    "two_player_reverse_skips": _Switch(
        off="With two players, a reverse gives no extra turn.",
        on="With two players, a reverse lets you go again.",
    ),
    "stacking": _Switch(
        off="Draw cards can't be stacked.",
        on="Stacking: answer a draw one, draw five or wild draw two with another of its kind,"
        " and the total passes on.",
    ),
    "seven_swap": _Switch(
        off="A 7 is an ordinary card.",
        on="Seven swap: a 7 swaps your hand with another.",
    ),
    "jump_in": _Switch(
        off="Nobody plays out of turn.",
        on="Jump in: play the twin of the top card out of turn, and play goes on from you.",
    ),
    "draw_until_playable": _Switch(
        off="A draw is one card.",
        on="Draw until playable: a draw goes on until a card fits.",
    ),
    "force_play": _Switch(
        off="You may keep a drawn card that fits.",
        on="Force play: a drawn card that fits must be played.",
    ),
    "partners": _Switch(
        off="Everybody plays for themselves.",
        on="Partners: you and the player opposite win together when either of you goes out.",
    ),
    "same_number": _Switch(
        off="You play one card in a turn.",
        on="Same number: you may play several cards of one number in one turn, in any colours.",
    ),
    "cross_stacking": _Switch(
        off="A draw one and a wild draw two don't answer each other.",
        on="Cross-stacking: a wild draw two answers a draw one, and a draw one in the named colour"
        " answers a wild draw two.",
    ),
    "number_finish": _Switch(
        off="You may go out with any card.",
        on="Number finish: your last card must be a number, or you draw instead.",
    ),
}
_DECKS = {
    "shuffled": "Light and dark faces are paired afresh for every round.",
    "printed": "Light and dark faces are paired as in the boxed game.",
}
_BLUFF_MODES = {
    "enforced": "A {wild} can't be played as a bluff.",
    "free": "A {wild} can be played at any time, with no challenge.",
    "challenge": "A {wild} can be played as a bluff, and challenged.",
}
_GUILT = {
    "color": "A {wild} is a bluff if you hold a card of the colour in play.",
    "playable": "A {wild} is a bluff if you hold any other kind of card that fits.",
}
_PARTNERS_DETAILS = (
    "It takes 4, 6, 8 or 10 players. Your partner's hand is hidden like any other, and the cards"
    " that are left in it when you go out count for nobody."
)
_CARDS = {
    "draw_one": "Draw one ({points} points), light: the next player draws 1 and loses the turn.",
    "skip": "Skip ({points} points), light: the next player loses the turn.",
    "wild_draw_two": "Wild draw two ({points} points), light: name a colour;"
    " the next player draws 2 and loses the turn.",
    "draw_five": "Draw five ({points} points), dark: the next player draws 5 and loses the turn.",
    "skip_everyone": "Skip everyone ({points} points), dark: you go again.",
    "wild_draw_color": "Wild draw color ({points} points), dark: name a colour;"
    " the next player draws until it comes, and loses the turn.",
    "reverse": "Reverse ({points} points), both sides: play changes direction.",
    "flip": "Flip ({points} points), both sides: every hand and both piles turn over,"
    " and the other side is played.",
    "wild": "Wild ({points} points), both sides: goes on anything, and you name the colour.",
}


def explain_rules(rules: Rules) -> list[tuple[str, list[str]]]:
    """The whole game under these rules, as headings that each have their paragraphs."""
    return [
        ("The goal", _goal(rules)),
        ("A turn", _turn(rules)),
        ("The cards", _cards()),
        ("This table's rules", _table_rules(rules)),
    ]


def describe_differences(rules: Rules) -> list[str]:
    """A sentence for each option that is not as in `standard`."""
    return _sentences(rules, differences(rules))


def _sentences(rules: Rules, options: Iterable[str]) -> list[str]:
    described = [describe_option(rules, option) for option in options]
    return [sentence for sentence in described if sentence]


def describe_option(rules: Rules, option: str) -> str:
    """An option's sentence, or nothing if the other options leave it no effect."""
    value = getattr(rules, option)
    keeps_totals = scoring_of(rules).keeps_totals
    match option:
        case "deck":
            return _DECKS[value]
        case "hand_size":
            return f"Everybody is dealt {counted(value, 'card')}."
        case "wild_draw_two" | "wild_draw_color":
            return _BLUFF_MODES[value].format(wild=spoken(option))
        case "draw_color_guilt":
            return _bluff(rules, "wild_draw_color")
        case "scoring":
            return scoring_of(rules).explanation
        case "target":
            applies = keeps_totals and rules.rounds is None
            who = "a pair" if rules.partners else "somebody"
            return f"The match ends when {who} reaches {value}." if applies else ""
        case "rounds":
            applies = keeps_totals and value is not None
            return f"The match lasts {counted(value, 'round')}." if applies else ""
        case "draw_color_limit" if value:
            return f"A wild draw color stops after {counted(value, 'card')} at most."
        case "draw_color_limit":
            return "A wild draw color can deal any number of cards."
        case "uno_penalty" if value:
            return f"Being caught without an UNO call costs {counted(value, 'card')}."
        case "uno_penalty":
            return "Nobody is caught for a missed UNO call."
    switch = _SWITCHES[option]
    return switch.on if value else switch.off


def _bluff(rules: Rules, wild: str) -> str:
    return _GUILT[guilt(rules, wild)].format(wild=spoken(wild))


def _goal(rules: Rules) -> list[str]:
    scoring = _sentences(rules, ("scoring", "target", "rounds"))
    if scoring_of(rules).keeps_totals:
        scoring.append("A tie for first place means another round.")
    paragraphs = [
        "Be the first to play all your cards. Each has a light side (red, yellow, green, blue)"
        " and a dark side (pink, teal, orange, purple). A round starts on the light side.",
        " ".join(scoring),
    ]
    if rules.partners:
        paragraphs.insert(1, f"{describe_option(rules, 'partners')} {_PARTNERS_DETAILS}")
    return paragraphs


def _turn(rules: Rules) -> list[str]:
    play = "Play a card that matches the top card's colour, number or symbol, or play a wild."
    draw = "Or draw until a card fits." if rules.draw_until_playable else "Or draw one card."
    then = "If it fits, you must play it." if rules.force_play else "Then play that card or pass."
    paragraphs = [f"{play} {draw} {then}"]
    if rules.same_number:
        paragraphs.append(
            "More cards of the same number may follow a number card. Say with each card whether"
            " another follows. The last one sets the colour."
        )
    paragraphs.append(f"Call UNO with the play that leaves you one card. {_if_forgotten(rules)}")
    if "challenge" in (rules.wild_draw_two, rules.wild_draw_color):
        paragraphs.append(
            "If you think that a wild which makes you draw was a bluff, challenge it. If you are"
            " right, its player draws instead and you take your turn. If not, you draw 2 extra."
        )
    return paragraphs


def _if_forgotten(rules: Rules) -> str:
    if not rules.uno_penalty:
        return "If you forget, it costs you nothing."
    who = "any opponent" if rules.partners else "anybody"
    return (
        f"If you forget, {who} can catch you until the next move, and you draw {rules.uno_penalty}."
    )


def _cards() -> list[str]:
    others = [sentence.format(points=KIND_POINTS[kind]) for kind, sentence in _CARDS.items()]
    return ["1 to 9 (that many points), both sides: no effect.", *others]


def _table_rules(rules: Rules) -> list[str]:
    lines = []
    for option in structs.asdict(rules):
        if option not in MATCH_OPTIONS:
            lines.append(describe_option(rules, option))
        if option == "wild_draw_two":
            lines.append(_bluff(rules, option))
    return lines
