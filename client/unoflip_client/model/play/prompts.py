"""What a table is waiting for, and from whom, in sentences."""

from unoflip_client.model.play.challenges import evidence
from unoflip_client.model.play.narration import called
from unoflip_client.model.sentences import Wording
from unoflip_client.model.situation import Situation
from unoflip_net.engine.cards import KIND_OF, spoken
from unoflip_net.engine.effects import FAILED_CHALLENGE_CARDS
from unoflip_net.engine.refusals import is_stuck_on_last_card
from unoflip_net.engine.view import View
from unoflip_net.text import counted, listed
from unoflip_protocol.limits import GUEST_SECONDS
from unoflip_protocol.messages.updates import PauseCause, TableUpdate

NO_HOST = "There is no connection to the host, so no move can be made."
_ANSWERS = {"accept": "accept", "challenge": "challenge", "play": "stack another"}


def prompt_text(update: TableUpdate) -> str:
    view = update.view
    if update.state == "match_over":
        return "The match is over."
    if update.state == "round_over" or view.phase == "over":
        return "The round is over."
    if view.my_turn:
        return _my_prompt(update)
    name = called(update, view.turn)
    if view.phase == "color":
        return f"{name} is naming a colour."
    if view.penalty:
        return f"{name} must answer the {spoken(view.penalty.kind)}."
    if view.more:
        return f"{name} is playing another {KIND_OF[view.top]}."
    if view.plays:
        return f"It is {name}'s turn, but you can jump in with {spoken(view.top)}."
    return f"It is {name}'s turn."


def _my_prompt(update: TableUpdate) -> str:
    view = update.view
    verbs = {action.do for action in view.actions}
    if view.phase == "color":
        return "Name a colour."
    if view.penalty:
        answers = listed([words for verb, words in _ANSWERS.items() if verb in verbs], "or")
        attacker = called(update, view.penalty.seat)
        if view.penalty.challengeable:  # the best clue to a bluff, and tiles may cover the seat
            attacker += f" ({counted(view.seats[view.penalty.seat].count, 'card')})"
        return f"{attacker} hit you with {spoken(view.penalty.kind)}: {answers}."
    if view.phase == "drawn":
        card = "a card" if view.drawn is None else spoken(view.face(view.drawn))
        if "play" not in verbs:
            return f"You drew {card}, which you can't play."
        if "pass" in verbs:
            return f"You drew {card}: play it or pass."
        return f"You drew {card}: you must play it."
    if view.more:
        return f"Now play another {KIND_OF[view.top]}."
    if is_stuck_on_last_card(view):
        return "Your turn: your last card must be a number, so draw."
    if "play" in verbs and "draw" in verbs:
        return "Your turn: play a card or draw."
    if "play" in verbs:
        return "Your turn: play a card."
    if "draw" in verbs:
        return "Your turn: nothing fits, so draw."
    return "Your turn: nothing fits, so pass."


def answer_risks(update: TableUpdate) -> dict[str, str]:
    """What each answer to a penalty risks, by its verb. Only those on offer are given."""
    view, penalty = update.view, update.view.penalty
    if penalty is None or not view.my_turn:
        return {}
    attacker = called(update, penalty.seat)
    held = evidence(view.rules, penalty.kind, penalty.top_before, penalty.color_before)
    extra = FAILED_CHALLENGE_CARDS
    if penalty.kind == "wild_draw_color":
        theirs = _end_of_drawing(view, wild_stops=False)
        yours = _end_of_drawing(view, wild_stops=view.rules.wild_stops_draw_color)
        accept = f"You draw until {yours} and lose your turn."
        if_bluff = f"If {attacker} held {held}, they draw until {theirs} and you play on."
        if_not = f"If not, you draw until {yours}, then {extra} more, and lose your turn."
    else:
        count = penalty.count
        accept = f"You draw {count} and lose your turn."
        if_bluff = f"If {attacker} held {held}, they draw {count} and you play on."
        if_not = f"If not, you draw {count}, then {extra} more, and lose your turn."
    risks = {
        "accept": accept,
        "challenge": f"{if_bluff} {if_not}",
        "play": f"You draw nothing, and {called(update, view.next_seat)} faces the whole total.",
    }
    offered = {action.do for action in view.actions}
    return {verb: risk for verb, risk in risks.items() if verb in offered}


def _end_of_drawing(view: View, *, wild_stops: bool) -> str:
    """What ends the penalty of a wild draw color, such as "pink or a wild (5 at most)"."""
    words = f"{view.color} or a wild" if wild_stops else str(view.color)
    limit = view.rules.draw_color_limit
    return f"{words} ({limit} at most)" if limit else words


def pause_text(cause: PauseCause, situation: Situation) -> str:
    """What the full screen says of a pause."""
    return pause_wording(cause, situation).screen


def pause_wording(cause: PauseCause, situation: Situation) -> Wording:
    """Why play has stopped, and for whoever runs the table, how to go on."""
    reason = _pause_reason(cause, situation)
    if not situation.is_owner or situation.is_moving:
        return Wording(reason, reason)
    if cause == "owner":
        return Wording(reason, f"{reason} Type resume to go on.")
    return Wording(
        f"{reason} You can go on without them.", f"{reason} Type resume to go on without them."
    )


def _pause_reason(cause: PauseCause, situation: Situation) -> str:
    room = situation.room
    if situation.is_moving:
        return "Play stops while the table is passed to another laptop."
    if room and room.paused_for is not None and room.paused_for == situation.member:
        return "The game is paused for you."
    if room and (player := situation.name_of(room.paused_for)):
        return f"The game is paused for {player}."
    if cause == "owner":
        if situation.is_owner:
            return "The game is paused until you go on."
        if room and (owner := situation.name_of(room.owner)):
            return f"The game is paused until {owner} goes on."
        if room and room.kind == "table":  # whoever ran it may have gone
            return "The game is paused."
        return "The game is paused until the organiser goes on."
    if room and (room.missing_guests or room.missing_phones) and room.founder is None:
        minutes = GUEST_SECONDS // 60
        return f"The game is paused until everybody is back, for up to {minutes} minutes."
    return "The game is paused until everybody is back."
