"""Why `hard` makes a move, in words.

The bot's move is compared with one other move, usually its second choice. The theme that does most
to put the move ahead gives the reason. If it has nothing true and short to say, the next one does.
"""

from collections import defaultdict
from collections.abc import Iterator

from unoflip_client.model.learning.phrases import MOST_LINES, lines_needed, with_more
from unoflip_client.model.learning.themes import (
    Theme,
    WeighedMove,
    laying_several,
    shedding,
    theme_of,
    what_follows,
)
from unoflip_client.model.play.challenges import evidence
from unoflip_client.model.play.narration import called
from unoflip_net.bots.hard.reasoning import Verdict
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import DRAW_WILDS
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, spoken
from unoflip_net.engine.effects import FAILED_CHALLENGE_CARDS
from unoflip_net.engine.legality import cannot_finish
from unoflip_net.engine.refusals import is_stuck_on_last_card
from unoflip_net.engine.state import Penalty
from unoflip_net.engine.view import View
from unoflip_net.text import counted, with_article
from unoflip_protocol.messages.updates import TableUpdate

# Two moves whose scores differ by less are about as good. The scores are log odds, so this is a
# preference of 62 to 38.
SMALL_LEAD = 0.5


def is_close(verdict: Verdict) -> bool:
    """Whether the bot rates its move and the alternative about the same."""
    return verdict.alternative is not None and verdict.lead < SMALL_LEAD


def reason_for(update: TableUpdate, verdict: Verdict) -> str:
    """The best reason with which the hint fits a small window, whatever the players' names."""
    for reason in _reasons(update, verdict):
        if lines_needed(update, verdict.action, reason) <= MOST_LINES:
            return reason
    return "It is a good move."


def _reasons(update: TableUpdate, verdict: Verdict) -> Iterator[str]:
    """The true reasons for the bot's move, best first."""
    if verdict.alternative is None or not update.view.my_turn:
        yield _fixed_rule(update, verdict.action)
        return
    move = WeighedMove(update, verdict, verdict.action, verdict.features)
    other = WeighedMove(update, verdict, verdict.alternative, verdict.alternative_features)
    if len(update.view.hand) == 1 and move.face:
        yield "It is your last card, so it wins the round."
    if is_close(verdict):
        yield f"Either is fine: this, or {other.name_beside(move)}."
    if move.action.more:
        yield laying_several(move)
    # The features of several cards are those of the last one, so they say nothing of the first.
    # Nor do they know that a card which is kept may be one that can't be played.
    keeps_useless_card = cannot_finish(update.view.rules, move.kept, can_draw=True)
    themes = [] if other.action.more or keeps_useless_card else _leading_themes(verdict)
    if move.kind in NUMBERS:  # against drawing, all that matters to a player is that it fits
        themes.insert(0, shedding)
    for theme in (*themes, shedding):
        if sentence := theme(move, other):
            yield sentence
    preference = f"It seems better than {other.name_beside(move)}."
    if move.face and move.action.target is None:
        yield with_more(update, move.action, preference, what_follows(move))
    yield preference


def _leading_themes(verdict: Verdict) -> list[Theme]:
    """The themes that favour the bot's move, the weightiest first."""
    leads = defaultdict[Theme, float](float)
    for feature, lead in verdict.leads.items():
        if theme := theme_of(feature):
            leads[theme] += lead
    favouring = [theme for theme, lead in leads.items() if lead > 0]
    return sorted(favouring, key=lambda theme: leads[theme], reverse=True)


def _fixed_rule(update: TableUpdate, action: Action) -> str:
    """The reason for a move that the bot makes by a rule, with no other move to weigh."""
    view = update.view
    if action.do == "uno":
        return "You have one card left, and can be caught until you call."
    if action.do == "catch" and view.exposed is not None:
        name = called(update, view.exposed)
        cards = counted(view.rules.uno_penalty, "card")
        return f"{name} has not called UNO, and draws {cards} if you catch them."
    if not view.my_turn:
        return "It is the same as the top card, so you needn't wait for your turn."
    if view.penalty:
        return _answering(update, view.penalty, action)
    if view.more:
        return f"You said that another {KIND_OF[view.top]} follows."
    if is_stuck_on_last_card(view):
        return "Your last card must be a number, and this one isn't."
    if action.do == "draw":
        return with_more(update, action, _what_is_missing(view), _after_drawing(view))
    if action.do == "pass" and view.phase == "drawn":
        return _why_the_new_card_stays(view)
    if action.do == "pass":
        return "Nothing fits, and there are no cards left to draw."
    if view.phase == "drawn":
        return "Your new card fits, and at this table you must play it."
    return "It fits, and there are no cards left to draw."


def _answering(update: TableUpdate, penalty: Penalty, action: Action) -> str:
    if not penalty.challengeable:
        cards = counted(penalty.count, "card")
        if update.view.rules.cross_stacking or is_stuck_on_last_card(update.view):
            return f"You can't pass it on, so you must take {cards}."
        return f"You have no {spoken(penalty.kind)} to pass it on with, so you must take {cards}."
    attacker = called(update, penalty.seat)
    if action.do == "challenge":
        held = evidence(update.view.rules, penalty.kind, penalty.top_before, penalty.color_before)
        return f"{attacker} may have had {held}. If so, you draw nothing."
    return (
        f"{attacker} probably played fair."
        f" A wrong challenge costs you {FAILED_CHALLENGE_CARDS} more cards."
    )


def _what_is_missing(view: View) -> str:
    if COLOR_OF[view.top] is None:
        return f"You have no {view.color} card and no wild."
    return f"You have no {view.color} card, no {spoken(KIND_OF[view.top])} and no wild."


def _after_drawing(view: View) -> str:
    if view.rules.draw_until_playable:
        return "You get new cards until one fits."
    return "If the new card fits, you can play it."


def _why_the_new_card_stays(view: View) -> str:
    face = view.face(view.drawn)
    if face in DRAW_WILDS:
        held = evidence(view.rules, face, view.top, view.color)
        return f"You can't play {spoken(face)} while you have {held}."
    if COLOR_OF[view.top] is None:
        return f"Your new {spoken(face)} doesn't fit: it isn't {view.color} or a wild."
    kind = with_article(spoken(KIND_OF[view.top]))
    return f"Your new {spoken(face)} doesn't fit: it isn't {view.color}, {kind} or a wild."
