"""Questions in ordinary words, such as "what can I play", and the commands that answer them."""

import re

from unoflip_net.text import name_key

# A line that is no command is a question if it starts with one of these, or ends in "?".
_OPENINGS = (
    "what whats which who whos whose how can could may do does is are any anything"
    " show list tell my"
)
# The first command whose words a question has answers it. None of them makes a move.
_TOPICS = {
    "rules": "rule rules",
    "scores": "score scores points winning leading",
    "log": "did happened played",
    "fits": "play playable fit fits match matches legal valid move moves options choices",
    "top": "top discard colour color",
    "table": "turn many",
    "hand": "hand card cards have hold holding got",
    "who": "who whos",
    "help": "how commands type",
}
_ABOUT_WHAT_TO_DO = {"do", "now", "next"}  # `table` says that, in the lobby too


def command_for_question(line: str) -> str | None:
    """The command that answers this line, if it is a question that one does."""
    words = re.findall(r"\w+", re.sub("['\u2019]", "", name_key(line)))
    if not words or not (words[0] in _OPENINGS.split() or line.endswith("?")):
        return None
    for command, topic in _TOPICS.items():
        if not set(words).isdisjoint(topic.split()):
            return command
    return None if _ABOUT_WHAT_TO_DO.isdisjoint(words) else "table"
