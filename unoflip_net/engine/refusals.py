"""Why an action is not among the legal ones. It reads only the view, so it can't leak."""

from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.bluffs import evidence
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, matching, spoken
from unoflip_net.engine.view import View


def why_not(view: View, action: Action) -> IllegalAction:
    if view.phase == "over":
        return IllegalAction("round_over", "The round is over.")
    if action.do == "uno":
        return IllegalAction("no_opening", "Call UNO with the play that leaves you one card.")
    if action.do == "catch":
        return IllegalAction("no_opening", "Nobody else has forgotten to call UNO.")
    if action.do == "play" and any(play.card == action.card for play in view.plays):
        return _bad_details(view, action)
    if not view.my_turn:
        return IllegalAction("not_your_turn", "It is not your turn.")
    if action.do == "play":
        return _bad_card(view, action)
    if view.phase == "turn" and action.do == "draw" and view.draw_pile + view.discards == 1:
        return IllegalAction("nothing_to_draw", "There is nothing left to draw.")
    if view.phase == "color" and action.do == "color":
        return _bad_color(view)
    if view.phase == "drawn" and action.do == "pass":
        return IllegalAction("must_play", "The card that you drew fits, so you must play it.")
    return _not_now(view)


def _not_now(view: View) -> IllegalAction:
    if view.phase == "turn":
        can_draw = any(action.do == "draw" for action in view.actions)
        todo = "Play a card or draw one" if can_draw else "Play a card if you can, or else pass"
    elif view.phase == "drawn":
        todo = "Play the card that you drew, or pass"
    elif view.phase == "color":
        todo = "Name a colour first"
    else:
        assert view.penalty is not None
        todo = f"Accept the {spoken(view.penalty.kind)}"
        if view.penalty.challengeable:
            todo += ", or challenge it"
        if view.plays:
            todo += ", or stack another"
    return IllegalAction("not_now", f"{todo}.")


def _bad_card(view: View, action: Action) -> IllegalAction:
    try:
        face = view.face(action.card)
    except KeyError:
        return IllegalAction("no_such_card", "That card is not in your hand.")
    if view.phase != "turn" and action.card != view.drawn:
        return _not_now(view)
    name = spoken(face).capitalize()
    if face in matching(view.top, view.color):
        held = evidence(view.rules, face, view.top, view.color)
        return IllegalAction("bluff", f"{name} is not allowed while you hold {held}.")
    kind = spoken(KIND_OF[view.top])
    other = f"{'an' if kind == '8' else 'a'} {kind}" if COLOR_OF[view.top] else "a wild"
    return IllegalAction("no_match", f"{name} doesn't fit: it needs {view.color} or {other}.")


def _bad_details(view: View, action: Action) -> IllegalAction:
    ways = [play for play in view.plays if play.card == action.card]
    if all(way.color != action.color for way in ways):
        if ways[0].color:
            return _bad_color(view)
        return IllegalAction("bad_color", "Only a wild is played with a colour.")
    if ways[0].target is None:
        return IllegalAction("bad_target", "This card doesn't swap hands.")
    return IllegalAction("bad_target", "Choose another player to swap hands with.")


def _bad_color(view: View) -> IllegalAction:
    *first, last = COLORS[view.side]
    return IllegalAction("bad_color", f"Name a colour: {', '.join(first)} or {last}.")
