"""How fast and how long a table plays, and stopping it for a while."""

from functools import cache
from math import sqrt
from random import Random
from statistics import median

from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import MIN_PLAYERS, Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted
from unoflip_protocol.features import PACING
from unoflip_protocol.messages.requests import AskToPause, Pause

# The mean worth of a losing hand among `normal` bots is about this times the root of the hand size.
HAND_POINTS = 19
DRAW_UNTIL_PLAYABLE_FACTOR = 1.45  # a losing hand is worth this much more under that rule
LONG_MATCH = 30  # rounds; a longer match is played to a smaller target, and scaled up
TRIAL_MATCHES = 51


def can_adjust(situation: Situation) -> bool:
    """Whether the player may change the bots' speed, and allow hints among people."""
    return situation.is_owner and PACING in situation.host_features and not situation.cut_off


def pause_request(situation: Situation) -> Pause | AskToPause:
    """The request for a pause. An older host refuses anybody's but its owner's, and says why."""
    return AskToPause() if can_ask_to_pause(situation) else Pause()


def can_ask_to_pause(situation: Situation) -> bool:
    table = situation.table
    seated = table is not None and table.view.seat is not None and table.state != "match_over"
    return seated and PACING in situation.host_features and not situation.is_owner


def length_text(rules: Rules, players: int) -> str:
    """How many rounds a match is likely to take. It is empty if the rules fix the number."""
    if rules.rounds or not scoring_of(rules).keeps_totals:
        return ""
    players = max(players, MIN_PLAYERS)
    rounds = likely_rounds(rules, players)
    return f"With {players} players, the match takes about {counted(rounds, 'round')}."


@cache
def likely_rounds(rules: Rules, players: int) -> int:
    """The median length of matches that are played out with random hands, and no cards."""
    rng = Random(0)
    scoring = scoring_of(rules)
    mean_hand = HAND_POINTS * sqrt(rules.hand_size)
    if rules.draw_until_playable:
        mean_hand *= DRAW_UNTIL_PLAYABLE_FACTOR
    scale = max(rules.target / (LONG_MATCH * mean_hand), 1)

    def play_match() -> int:
        totals = [0] * players
        rounds = 0
        while max(totals) < rules.target / scale:
            winner = rng.randrange(players)
            held = [max(round(rng.expovariate(1 / mean_hand)), 1) for _ in range(players)]
            held[winner] = 0
            totals = [total + gain for total, gain in zip(totals, scoring.gains(held), strict=True)]
            rounds += 1
        return rounds

    return round(median(play_match() for _ in range(TRIAL_MATCHES)) * scale)
