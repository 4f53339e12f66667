"""What a player is told on their return."""

from msgspec.structs import replace

from unoflip_client.model.play.narration import called, narrate
from unoflip_client.model.sentences import Text, fill, join, player_name
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted
from unoflip_protocol.messages.updates import TableUpdate


def catch_up(before: TableUpdate | None, now: TableUpdate, *, new_host: bool) -> list[Text]:
    """What the player missed between the last update that they saw and the first one since."""
    lines = []
    if before and (change := _change_of_scores(before, now, new_host)):
        lines.append(change)
    if now.missed_before:
        lines.append(fill("{moves} went by.", moves=counted(now.missed_before, "earlier move")))
    for move in now.missed:
        then = replace(now, events=move.events, view=replace(now.view, top=move.top))
        if sentences := narrate(then, stand_in=move.stand_in):
            lines.append(join(" ", sentences))
    return lines


def _change_of_scores(before: TableUpdate, now: TableUpdate, new_host: bool) -> Text | None:
    if before.table != now.table:
        if before.state == "match_over":
            return None
        return fill("The match that you were in has ended.")
    if not scoring_of(now.view.rules).keeps_totals:
        return None
    old_scores = {player.member: player.score for player in before.players}
    differ = any(old_scores.get(each.member, each.score) != each.score for each in now.players)
    if new_host and differ:
        template = (
            "The scores changed when the table moved to this host. The new scores are: {scores}."
        )
        return fill(template, scores=_scores(now))
    rounds = _rounds_over(now) - _rounds_over(before)
    if rounds <= 0:
        return None
    template = "{rounds} ended. Scores: {scores}."
    return fill(template, rounds=counted(rounds, "round"), scores=_scores(now))


def _scores(table: TableUpdate) -> Text:
    entries = []
    for team in table.view.rules.teams(len(table.players)):
        names = join(" & ", [player_name(called(table, seat), seat) for seat in team])
        entries.append(fill("{names} {score}", names=names, score=table.players[team[0]].score))
    return join(", ", entries)


def _rounds_over(table: TableUpdate) -> int:
    return table.round - 1 if table.state == "playing" else table.round
