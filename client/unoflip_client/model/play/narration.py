"""A table update in sentences, for the log, the plain game and replays."""

from collections.abc import Iterable
from typing import NamedTuple

from unoflip_client.model.play.challenges import Challenge, challenge_in
from unoflip_client.model.situation import Situation
from unoflip_net.engine import events as ev
from unoflip_net.engine.bluffs import evidence
from unoflip_net.engine.cards import COLOR_OF, Face, spoken
from unoflip_net.engine.effects import FAILED_CHALLENGE_CARDS
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.limits import GUEST_SECONDS
from unoflip_protocol.messages.updates import PauseCause, TableUpdate

NO_HOST = "There is no connection to the host, so no move can be made."
_DRAW_REASONS = {"bluff": " for the bluff", "caught": " for not calling UNO"}


def faces_text(faces: Iterable[Face]) -> str:
    return ", ".join(map(spoken, faces)) or "nothing"


def direction_text(clockwise: bool) -> str:
    return "clockwise" if clockwise else "counter-clockwise"


def called(update: TableUpdate, seat: int) -> str:
    return in_sentence(update.players[seat].name)


def chat_line(name: str, text: str) -> str:
    """In brackets, so that it can't pass for the organiser or the game."""
    return f"<{in_sentence(name)}> {text}"


class _Voice:
    """Says "you" for the viewer, with the verb to match."""

    def __init__(self, update: TableUpdate, stand_in: bool) -> None:
        self._update, self._viewer, self._stand_in = update, update.view.seat, stand_in

    def does(self, seat: int, verb: str, third_person: str = "") -> str:
        if seat == self._viewer and not self._stand_in:
            return f"You {verb}"
        who = "Your stand-in" if seat == self._viewer else called(self._update, seat)
        return f"{who} {third_person or verb + 's'}"

    def whom(self, seat: int) -> str:
        return "you" if seat == self._viewer else called(self._update, seat)


def narrate(update: TableUpdate, *, stand_in: bool = False) -> list[str]:
    """With `stand_in`, the viewer's move was made for them."""
    voice, events = _Voice(update, stand_in), update.events
    if challenge := challenge_in(update):
        return _challenge_lines(challenge, update, voice)
    lines = []
    if draws := [event for event in events if isinstance(event, ev.DrewForDealer)]:
        cards = ", ".join(f"{voice.whom(draw.seat)} {spoken(draw.face)}" for draw in draws)
        lines.append(f"Drawing for the deal: {cards}.")
    for event, following in zip(events, [*events[1:], None], strict=False):
        if isinstance(event, ev.Drew):
            faces = following.faces if isinstance(following, ev.Received) else ()
            reason = _DRAW_REASONS.get(event.cause, "")
            lines.append(_drew(event.seat, event.count, reason, faces, voice))
        elif sentence := _sentence(event, update, voice):
            lines.append(sentence)
    return lines


def _drew(seat: int, count: int, reason: str, faces: tuple[Face, ...], voice: _Voice) -> str:
    if not count:
        return f"There is nothing left for {voice.whom(seat)} to draw."
    cards = "a card" if count == 1 else f"{count} cards"
    shown = f": {faces_text(faces)}" if faces else ""
    return f"{voice.does(seat, 'draw')} {cards}{reason}{shown}."


class ChallengeWords(NamedTuple):
    opening: str
    finding: str
    verdict: str
    penalty: str


def challenge_words(challenge: Challenge, update: TableUpdate) -> ChallengeWords:
    """For a front end that shows the cards by itself."""
    return _challenge_words(challenge, (), _Voice(update, stand_in=False))


def _challenge_words(
    challenge: Challenge, drawn: tuple[Face, ...], voice: _Voice
) -> ChallengeWords:
    deciding = f": {spoken(challenge.deciding)}" if challenge.deciding else ""
    extra = f", {challenge.extra} of them for the challenge" * bool(challenge.extra)
    reason = _DRAW_REASONS["bluff"] if challenge.bluff else extra
    return ChallengeWords(
        f"{voice.does(challenge.challenger, 'challenge')} {voice.whom(challenge.accused)}.",
        f"{voice.does(challenge.accused, 'held', 'held')} {challenge.held}{deciding}.",
        f"It was {'a' if challenge.bluff else 'no'} bluff.",
        _drew(challenge.loser, challenge.cards, reason, drawn, voice),
    )


def _challenge_lines(challenge: Challenge, update: TableUpdate, voice: _Voice) -> list[str]:
    events = update.events
    drawn = tuple(face for e in events if isinstance(e, ev.Received) for face in e.faces)
    opening, *outcome = _challenge_words(challenge, drawn, voice)
    shown = [_sentence(e, update, voice) for e in events if isinstance(e, ev.Shown)]
    rest = [_sentence(e, update, voice) for e in events if not isinstance(e, ev.Shown)]
    return list(filter(None, [opening, *shown, *outcome, *rest]))


def _sentence(event: ev.Event, update: TableUpdate, voice: _Voice) -> str | None:
    does, whom = voice.does, voice.whom
    match event:
        case ev.Dealt(seat):
            return f"Round {update.round}. {does(seat, 'deal')}."
        case ev.TurnedUp("wild_draw_two"):
            return "A wild draw two is turned up, and goes under the pile."
        case ev.TurnedUp(face):
            return f"The first card is {spoken(face)}."
        case ev.Played(seat, face, color, jumped_in):
            verb = f"{does(seat, 'jump')} in with" if jumped_in else does(seat, "play")
            return f"{verb} {spoken(face)}{'' if COLOR_OF[face] else f', naming {color}'}."
        case ev.Passed(seat):
            return f"{does(seat, 'pass', 'passes')}."
        case ev.Skipped(seat):
            return f"{does(seat, 'lose')} the turn."
        case ev.WentAgain(seat):
            return f"{does(seat, 'go', 'goes')} again."
        case ev.Reversed(clockwise):
            return f"Play now runs {direction_text(clockwise)}."
        case ev.Flipped(side, top):
            return f"Flip! The {side} side is up, with {spoken(top)} on top."
        case ev.NamedColor(seat, color):
            return f"{does(seat, 'name')} {color}."
        case ev.Swapped(seat, other):
            return f"{does(seat, 'swap')} hands with {whom(other)}."
        case ev.Shown(_, other, faces):
            return f"{does(other, 'show')} the hand: {faces_text(faces)}."
        case ev.CalledUno(seat):
            return f"{does(seat, 'call')} UNO!"
        case ev.Caught(seat, other):
            return f"{does(seat, 'catch', 'catches')} {whom(other)} without an UNO call."
        case ev.Reshuffled(count):
            return f"The discards are shuffled into a new draw pile of {counted(count, 'card')}."
        case ev.Won(seat, points):
            scored = update.view.rules.scoring == "points"
            prize = f", for {counted(points, 'point')}" if scored else ""
            return f"{does(seat, 'win')} the round{prize}."
    return None


def prompt_text(update: TableUpdate) -> str:
    """What is awaited, and from whom."""
    view = update.view
    if update.state != "playing" or view.phase == "over":
        return "The match is over." if update.state == "match_over" else "The round is over."
    if view.my_turn:
        return _my_prompt(update)
    name = called(update, view.turn)
    if view.phase == "color":
        return f"{name} is naming a colour."
    if view.penalty:
        return f"{name} must answer the {spoken(view.penalty.kind)}."
    if view.plays:
        return f"It is {name}'s turn, but you can jump in with {spoken(view.top)}."
    return f"It is {name}'s turn."


def _my_prompt(update: TableUpdate) -> str:
    view = update.view
    verbs = {action.do for action in view.actions}
    if view.phase == "color":
        return "Name a colour."
    if view.penalty:
        words = {"accept": "accept", "challenge": "challenge", "play": "stack another"}
        answers = listed([word for verb, word in words.items() if verb in verbs], "or")
        attacker = called(update, view.penalty.seat)
        if view.penalty.challengeable:  # the best clue to a bluff, and tiles may cover the seat
            attacker += f" ({counted(view.seats[view.penalty.seat].count, 'card')})"
        return f"{attacker} hit you with {spoken(view.penalty.kind)}: {answers}."
    if view.phase == "drawn":
        card = "a card" if view.drawn is None else spoken(view.face(view.drawn))
        if "play" not in verbs:
            return f"You drew {card}, which you can't play."
        return f"You drew {card}: {'play it or pass' if 'pass' in verbs else 'you must play it'}."
    if "play" in verbs:
        return f"Your turn: play a card{' or draw' if 'draw' in verbs else ''}."
    return f"Your turn: nothing fits, so {'draw' if 'draw' in verbs else 'pass'}."


def answer_risks(update: TableUpdate) -> dict[str, str]:
    """What "accept", "challenge" and "play" each risk, for those that the viewer may answer."""
    view, penalty = update.view, update.view.penalty
    if penalty is None or not view.my_turn:
        return {}
    attacker, victim = called(update, penalty.seat), called(update, view.next_seat)
    mine = theirs = str(penalty.count)
    held = evidence(view.rules, penalty.kind, penalty.top_before, penalty.color_before)
    if penalty.kind == "wild_draw_color":
        theirs = f"until {view.color}"
        mine = f"{theirs} or a wild" if view.rules.wild_stops_draw_color else theirs
    risks = {
        "accept": f"You draw {mine} and lose your turn.",
        "challenge": f"If {attacker} held {held}, they draw {theirs} and you play on."
        f" If not, you draw {mine}, then {FAILED_CHALLENGE_CARDS} more, and lose your turn.",
        "play": f"You draw nothing, and {victim} faces the whole total.",
    }
    offered = {action.do for action in view.actions}
    return {verb: risk for verb, risk in risks.items() if verb in offered}


def pause_text(cause: PauseCause, situation: Situation) -> str:
    is_owner = situation.is_owner
    if situation.is_moving:
        return "Play stops while the table is passed to another laptop."
    if player := situation.name_of(situation.room.paused_for if situation.room else None):
        return f"The game is paused for {player}."
    if cause == "owner":
        owner = situation.name_of(situation.room.owner if situation.room else None)
        until = f"The game is paused until {owner or 'the organiser'} goes on."
        return "You paused the game." if is_owner else until
    room = situation.room
    if room and room.missing_guests and room.founder is None:
        return (
            f"The game is paused until everybody is back, for up to {GUEST_SECONDS // 60} minutes."
        )
    waiting = "The game is paused until everybody is back."
    return f"{waiting} Or go on without them." if is_owner else waiting
