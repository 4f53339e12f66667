"""How fast and how long a table plays, and stopping it for a while."""

from functools import cache
from math import sqrt
from random import Random
from statistics import median

from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import MIN_PLAYERS, Rules
from unoflip_net.text import counted
from unoflip_protocol.features import PACING
from unoflip_protocol.messages.requests import AskToPause, Pause

# The mean worth of a losing hand among `normal` bots is about this times the root of the hand size.
HAND_POINTS = 19
DRAWING_ON = 1.45  # times that, with draw_until_playable
LONG_MATCH = 30  # rounds; a longer one is worked out from a smaller target


def can_adjust(situation: Situation) -> bool:
    """The bots' speed, and hints among people."""
    return situation.is_owner and PACING in situation.host_features and not situation.cut_off


def pause_request(situation: Situation) -> Pause | AskToPause:
    """A host that knows no asking refuses a guest's Pause, and says why."""
    return AskToPause() if can_ask_to_pause(situation) else Pause()


def can_ask_to_pause(situation: Situation) -> bool:
    table = situation.table
    seated = table is not None and table.view.seat is not None and table.state != "match_over"
    return seated and PACING in situation.host_features and not situation.is_owner


def length_text(rules: Rules, players: int) -> str:
    """Empty if the rules say it themselves."""
    if rules.scoring == "single" or rules.rounds:
        return ""
    players = max(players, MIN_PLAYERS)
    rounds = likely_rounds(rules, players)
    return f"With {players} players, the match takes about {counted(rounds, 'round')}."


@cache
def likely_rounds(rules: Rules, players: int) -> int:
    """The median of matches played out on the score sheet alone."""
    rng = Random(0)
    hand = HAND_POINTS * sqrt(rules.hand_size) * (DRAWING_ON if rules.draw_until_playable else 1)
    scale = max(rules.target / (LONG_MATCH * hand), 1)

    def match() -> int:
        scores, rounds = [0.0] * players, 0
        while max(scores) < rules.target / scale:
            winner, rounds = rng.randrange(players), rounds + 1
            for seat in range(players):
                held = rng.expovariate(1 / hand) * (seat != winner)
                scores[seat if rules.scoring == "lowest" else winner] += held
        return rounds

    return round(median(match() for _ in range(51)) * scale)
