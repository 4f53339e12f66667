"""How long a match is likely to be, and what is offered if that is too short."""

from functools import cache
from math import sqrt
from random import Random
from statistics import median

from msgspec import structs

from unoflip_client.model.sentences import Wording
from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import MAX_PLAYERS, Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted
from unoflip_protocol.messages.updates import RoomUpdate

# Among `normal` bots, a losing hand is worth about this, times the square root of the hand size.
HAND_POINTS = 19
DRAW_UNTIL_PLAYABLE_FACTOR = 1.45  # a losing hand is worth this much more under that rule
LONG_MATCH = 30  # rounds; a longer match is played to a smaller target, and scaled up
TRIAL_MATCHES = 51
SHORT_MATCH = 2  # rounds; if a match is likely to be this short, one round may well end it
OFFERED_ROUNDS = 3  # also the key that takes the offer, and the number in the sentences below
OFFER = Wording(
    "One round may end it. Press 3 for 3 rounds, won by the fewest points.",
    "One round may end it. Type rounds for 3 rounds, won by the fewest points.",
    "One round may end it. Tap 3 rounds to play three, won by the fewest points.",
)


def length_text(room: RoomUpdate) -> str:
    """How many rounds a single table's match is likely to take, unless the rules fix the number."""
    if room.kind != "table" or not _is_played_to_a_target(room.rules):
        return ""
    players = _players(room)
    rounds = likely_rounds(room.rules, players)
    return f"With {players} players, the match takes about {counted(rounds, 'round')}."


def longer_match(situation: Situation) -> Rules | None:
    """The rules to offer whoever runs the table, if one round may well end the match.

    Everybody scores their own hand in them, so that no crowd of players ends level on 0.
    """
    room = situation.room
    if room is None or room.phase != "lobby" or not situation.is_owner:
        return None
    if (
        not _is_played_to_a_target(room.rules)
        or likely_rounds(room.rules, _players(room)) > SHORT_MATCH
    ):
        return None
    return structs.replace(room.rules, rounds=OFFERED_ROUNDS, scoring="lowest")


def _is_played_to_a_target(rules: Rules) -> bool:
    return not rules.rounds and scoring_of(rules).keeps_totals


def _players(room: RoomUpdate) -> int:
    """How many will play: those who are here, and any that the rules still need."""
    here = len([member for member in room.members if member.role == "player"])
    possible = [size for size in range(MAX_PLAYERS + 1) if room.rules.can_seat(size)]
    return min((size for size in possible if size >= here), default=MAX_PLAYERS)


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
