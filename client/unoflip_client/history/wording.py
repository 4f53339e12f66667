"""Past matches and statistics in words, for both front ends."""

from datetime import datetime

from unoflip_client.history.matches import PastMatch
from unoflip_client.history.statistics import HeadToHead, Partnership, Statistics
from unoflip_net.text import counted, in_sentence
from unoflip_protocol.messages.pairs import by_team, team_name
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
        outcome = f"{rounds}, won by {', '.join(map(team_name, by_team(first)))}"
    else:
        outcome = f"{rounds}, won by nobody"
    scores = scores_text(match)
    return f"{outcome}: {scores}." if scores else f"{outcome}."


def scores_text(match: PastMatch) -> str:
    """A match's scores. It is empty if nobody scored, as in a match of a single round."""
    if not any(row.score for row in match.scores):
        return ""
    return ", ".join(f"{team_name(team)} {team[0].score}" for team in by_team(match.scores))


def statistics_lines(player: Statistics) -> list[str]:
    return [
        f"Won {player.matches_won} of {player.matches} finished matches,"
        f" and {player.rounds_won} of {counted(player.rounds, 'round')}.",
        f"Left with {player.points_left / player.rounds:.1f} points a round.",
        f"Challenges: {player.challenges} made, {player.challenges_won} of them won;"
        f" {player.challenged} faced, {player.bluffs_exposed} of them lost.",
        f"UNO catches: {player.catches} made, {player.caught} suffered.",
        *map(_partner_line, player.partners[:MOST_OPPONENTS]),
        *map(_opponent_line, player.opponents[:MOST_OPPONENTS]),
    ]


def _partner_line(pair: Partnership) -> str:
    return (
        f"With {in_sentence(pair.name)}: won {pair.rounds_won} of {counted(pair.rounds, 'round')}."
    )


def _opponent_line(opponent: HeadToHead) -> str:
    return (
        f"Against {in_sentence(opponent.name)}: {opponent.rounds_won} to {opponent.rounds_lost}"
        f" in {counted(opponent.rounds, 'round')},"
        f" and {opponent.matches_ahead} to {opponent.matches_behind} in matches."
    )
