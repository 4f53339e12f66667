"""What a player is told on their return."""

from msgspec.structs import replace

from unoflip_client.model.play.narration import narrate
from unoflip_net.text import counted, in_sentence
from unoflip_protocol.messages.updates import TableUpdate


def catch_up(before: TableUpdate | None, now: TableUpdate, *, new_host: bool) -> list[str]:
    """From the last update before the player was cut off, and the first one since."""
    lines = _scores_since(before, now, new_host) if before else []
    if now.missed_before:
        lines.append(f"{counted(now.missed_before, 'earlier move')} went by.")
    for move in now.missed:
        then = replace(now, events=move.events, view=replace(now.view, top=move.top))
        lines += filter(None, [" ".join(narrate(then, stand_in=move.stand_in))])
    return lines


def _scores_since(before: TableUpdate, now: TableUpdate, new_host: bool) -> list[str]:
    if before.table != now.table:
        return ["The match that you were in has ended."] if before.state != "match_over" else []
    old = {player.member: player.score for player in before.players}
    scores = ", ".join(f"{in_sentence(player.name)} {player.score}" for player in now.players)
    rounds = _rounds_over(now) - _rounds_over(before)
    if new_host and any(old.get(p.member, p.score) != p.score for p in now.players):
        return [f"This host's scores differ from those that you last saw. They are: {scores}."]
    return [f"{counted(rounds, 'round')} ended. Scores: {scores}."] if rounds > 0 else []


def _rounds_over(table: TableUpdate) -> int:
    return table.round - (table.state == "playing")
