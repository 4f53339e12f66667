"""Past matches and statistics in words, for both front ends."""

from datetime import datetime

from unoflip_client.history.matches import PastMatch
from unoflip_client.history.statistics import HeadToHead, Statistics
from unoflip_net.text import counted, in_sentence
from unoflip_protocol.messages.standings import winners

EMPTY = "Your history is empty. Every round that you finish is kept here."
MOST_OPPONENTS = 10


def ended(match: PastMatch) -> datetime:
    return datetime.fromtimestamp(match.ended_at).astimezone()


def result_text(match: PastMatch) -> str:
    """A match in one sentence, such as "3 rounds, won by Ann: Ann 512, Bo 140."."""
    rounds = counted(len(match.rounds), "round")
    if not match.finished:
        outcome = f"{rounds}, unfinished"
    elif first := winners(match.scores):
        outcome = f"{rounds}, won by {', '.join(in_sentence(row.name) for row in first)}"
    else:
        outcome = f"{rounds}, won by nobody"
    scores = scores_text(match)
    return f"{outcome}: {scores}." if scores else f"{outcome}."


def scores_text(match: PastMatch) -> str:
    """A match's scores. It is empty if nobody scored, as in a match of a single round."""
    if not any(row.score for row in match.scores):
        return ""
    return ", ".join(f"{in_sentence(row.name)} {row.score}" for row in match.scores)


def statistics_lines(player: Statistics) -> list[str]:
    return [
        f"Won {player.matches_won} of {player.matches} finished matches,"
        f" and {player.rounds_won} of {counted(player.rounds, 'round')}.",
        f"Left with {player.points_left / player.rounds:.1f} points a round.",
        f"Challenges: {player.challenges} made, {player.challenges_won} of them won;"
        f" {player.challenged} faced, {player.bluffs_exposed} of them lost.",
        f"UNO catches: {player.catches} made, {player.caught} suffered.",
        *map(_opponent_line, player.opponents[:MOST_OPPONENTS]),
    ]


def _opponent_line(opponent: HeadToHead) -> str:
    return (
        f"Against {in_sentence(opponent.name)}: {opponent.rounds_won} to {opponent.rounds_lost}"
        f" in {counted(opponent.rounds, 'round')},"
        f" and {opponent.matches_ahead} to {opponent.matches_behind} in matches."
    )
