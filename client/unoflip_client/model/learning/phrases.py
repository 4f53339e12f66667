"""The parts of a hint's text, and how many lines they take in a narrow window."""

import re
import textwrap
import unicodedata

from unoflip_client.model.play.narration import called
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import KIND_OF, spoken
from unoflip_protocol.messages.updates import TableUpdate

NARROWEST = 38  # the columns that a hint has in the smallest window
USUAL_LINES = 3
MOST_LINES = 4


def move_text(update: TableUpdate, action: Action) -> str:
    """The name of a move, such as "play red 7" or "play wild, naming blue, and call UNO"."""
    view = update.view
    if action.do == "color":
        return f"name {action.color}"
    if action.do == "uno":
        return "call UNO"
    if action.do != "play":
        return action.do
    card = spoken(view.face(action.card))
    parts = [f"play {card}" if view.my_turn else f"jump in with {card}"]
    if action.color:
        parts.append(f"naming {action.color}")
    if action.target is not None:
        parts.append(f"swapping with {called(update, action.target)}")
    if action.more:
        parts.append(f"then another {KIND_OF[view.face(action.card)]}")
    if action.uno:
        parts.append("and call UNO")
    return ", ".join(parts)


def hint_text(move: str, reason: str) -> str:
    return f"Hint: {move}. {reason}"


def lines_needed(update: TableUpdate, action: Action, reason: str) -> int:
    """How many lines the whole hint takes in the smallest window."""
    text = hint_text(move_text(update, action), reason)
    by_column = "".join("xx" if _is_wide(char) else char for char in text)
    # A word that is longer than a line starts on a line of its own.
    by_column = re.sub(rf"\S{{{NARROWEST}}}", r"\g<0> ", by_column)
    return len(textwrap.wrap(by_column, NARROWEST, break_on_hyphens=False))


def with_more(update: TableUpdate, action: Action, reason: str, more: str) -> str:
    """A reason, followed by the sentence `more` if the hint stays short with it."""
    longer = f"{reason} {more}"
    return longer if lines_needed(update, action, longer) <= USUAL_LINES else reason


def _is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) in ("W", "F")
