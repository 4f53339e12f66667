"""Why an action is not among the legal ones. It reads only the view, so it can't leak."""

from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.bluffs import guilt, pile_name
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, Face, matching, spoken
from unoflip_net.engine.legality import cannot_finish
from unoflip_net.engine.view import View
from unoflip_net.text import listed, with_article


def why_not(view: View, action: Action) -> IllegalAction:
    if view.phase == "over":
        return IllegalAction("round_over", "The round is over.")
    if action.do == "uno":
        return IllegalAction("no_opening", "Call UNO with the play that leaves you one card.")
    if action.do == "catch" and not view.rules.uno_penalty:
        return IllegalAction("no_opening", "Nobody is caught at this table.")
    if action.do == "catch" and view.exposed is not None and view.exposed == view.partner:
        return IllegalAction("no_opening", "You can't catch your own partner.")
    if action.do == "catch":
        return IllegalAction("no_opening", "Nobody else has forgotten to call UNO.")
    if action.do == "play" and any(play.card == action.card for play in view.plays):
        return _bad_details(view, action)
    if not view.my_turn:
        return IllegalAction("not_your_turn", "It is not your turn.")
    if action.do == "play":
        return _bad_card(view, action)
    if view.phase == "turn" and action.do == "draw" and not view.can_draw:
        return IllegalAction("nothing_to_draw", "There is nothing left to draw.")
    if view.phase == "color" and action.do == "color":
        return _bad_color(view)
    if view.phase == "drawn" and action.do == "pass":
        return IllegalAction("must_play", "The card that you drew fits, so you must play it.")
    return _not_now(view)


def _not_now(view: View) -> IllegalAction:
    return IllegalAction("not_now", _what_to_do(view))


def is_stuck_on_last_card(view: View) -> bool:
    """Whether the viewer's last card can't be played, because it is no number."""
    return cannot_finish(view.rules, [card.face for card in view.hand], can_draw=view.can_draw)


def _what_to_do(view: View) -> str:
    if view.more:
        return f"Play another {KIND_OF[view.top]}, as you said that one follows."
    if view.phase == "turn":
        if any(action.do == "draw" for action in view.actions):
            return "Play a card or draw one."
        return "Play a card if you can, or else pass."
    if view.phase == "drawn":
        return "Play the card that you drew, or pass."
    if view.phase == "color":
        return "Name a colour first."
    assert view.penalty is not None
    card = spoken(view.penalty.kind)
    if view.penalty.challengeable and view.plays:
        return f"Accept the {card}, or challenge it, or stack another."
    if view.penalty.challengeable:
        return f"Accept the {card}, or challenge it."
    if view.plays:
        return f"Accept the {card}, or stack another."
    return f"Accept the {card}."


def _bad_card(view: View, action: Action) -> IllegalAction:
    try:
        face = view.face(action.card)
    except KeyError:
        return IllegalAction("no_such_card", "That card is not in your hand.")
    if is_stuck_on_last_card(view):
        return IllegalAction("last_card", "At this table, your last card must be a number.")
    faces_draw_two = view.penalty is not None and view.penalty.kind == "wild_draw_two"
    if view.rules.cross_stacking and faces_draw_two and KIND_OF[face] == "draw_one":
        message = f"A draw one answers this wild draw two only if it is {view.color}."
        return IllegalAction("no_match", message)
    if view.more or (view.phase != "turn" and action.card != view.drawn):
        return _not_now(view)
    name = spoken(face).capitalize()
    if face in matching(view.top, view.color):
        return _forbidden_bluff(view, face)
    kind = spoken(KIND_OF[view.top]) if COLOR_OF[view.top] else "wild"
    message = f"{name} doesn't fit: it needs {view.color} or {with_article(kind)}."
    return IllegalAction("no_match", message)


def _forbidden_bluff(view: View, wild: Face) -> IllegalAction:
    name = spoken(wild).capitalize()
    if guilt(view.rules, wild) == "color":
        message = f"{name} is not allowed while you hold a card in {view.color}."
    else:
        pile = pile_name(view.top, view.color)
        message = f"{name} is not allowed while you hold another card playable on {pile}."
    return IllegalAction("bluff", message)


def _bad_details(view: View, action: Action) -> IllegalAction:
    """The refusal for a card that can be played, but not in this way."""
    ways = [way for way in view.plays if (way.card, way.more) == (action.card, action.more)]
    if not ways:
        return IllegalAction("not_now", "No other card can follow this one in the same turn.")
    if all(way.color != action.color for way in ways):
        if ways[0].color:
            return _bad_color(view)
        return IllegalAction("bad_color", "Only a wild is played with a colour.")
    if ways[0].target is None:
        return IllegalAction("bad_target", "This card doesn't swap hands.")
    return IllegalAction("bad_target", "Choose another player to swap hands with.")


def _bad_color(view: View) -> IllegalAction:
    return IllegalAction("bad_color", f"Name a colour: {listed(COLORS[view.side], 'or')}.")
