"""`unoflip history`: past matches, statistics, and exporting round records."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from unoflip_client.history.database import History, open_history
from unoflip_client.history.matches import PastMatch
from unoflip_client.history.overview import Overview
from unoflip_client.history.reading import read_overview
from unoflip_client.history.statistics import Statistics
from unoflip_client.history.wording import EMPTY, MOST_OPPONENTS, ended, scores_text
from unoflip_net.commands.flags import NAME
from unoflip_net.errors import UnoflipError
from unoflip_net.records import Record, read_record, write_record
from unoflip_net.storage import paths
from unoflip_net.storage.textfiles import is_there, make_folder
from unoflip_net.text import counted, name_key
from unoflip_protocol.messages.pairs import by_team, team_name
from unoflip_protocol.messages.standings import rows, winners

NEWEST_MATCHES = 20

_MATCH_HEADINGS = ("Match", "Played", "Table", "Rounds", "Winner", "Scores")
_PLAYER_HEADINGS = (
    "Player",
    "Matches won",
    "Rounds won",
    "Points left a round",
    "Challenges won",
    "Catches",
    "Caught",
)
_PARTNER_HEADINGS = ("Player", "Partner", "Rounds won")
_OPPONENT_HEADINGS = ("Player", "Against", "Rounds", "Rounds won-lost", "Matches ahead-behind")


@click.command()
@click.option("--name", type=NAME, help="Show only this player's matches and statistics.")
@click.option(
    "--match", "match_id", type=click.IntRange(1), help="Show only the match with this number."
)
@click.option(
    "--all",
    "show_all",
    is_flag=True,
    help=f"List every match, not only the newest {NEWEST_MATCHES}.",
)
@click.option("--export", metavar="FOLDER", help="Write each round's record into this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON for scripts, with every match.")
def history(
    name: str | None, match_id: int | None, show_all: bool, export: str | None, as_json: bool
) -> None:
    """List your matches and statistics, or export their rounds."""
    overview = read_overview(paths.home(), partial(click.echo, err=True))
    most = None if show_all or as_json or export else NEWEST_MATCHES
    matches, left_out = _chosen_matches(overview, name, match_id, most)
    players = overview.players
    if name:
        players = [player for player in players if name_key(player.name) == name_key(name)]
    if (name or match_id) and not matches:
        raise UnoflipError("Your history has no such match or player: see `unoflip history`.")
    files = None
    if export:
        with open_history(paths.home(), only_look=True) as kept:
            files = _export(kept, matches, Path(export))
    if as_json:
        report: dict[str, Any] = {
            "matches": [_as_object(match) for match in matches],
            "players": msgspec.to_builtins(players),
        }
        if files is not None:
            report["exported"] = files
        click.echo(json.dumps(report))
    elif files is not None:
        click.echo(f"Wrote {counted(len(files), 'round record')} to {export}.")
    elif matches:
        _print(matches, players, left_out)
    else:
        click.echo(EMPTY)


def _chosen_matches(
    overview: Overview, name: str | None, match_id: int | None, most: int | None
) -> tuple[list[PastMatch], int]:
    """The `most` newest matches that fit the flags, and the number of older ones that fit too."""
    if not name and not match_id:
        newest = overview.newest(most)
        return newest, len(overview.match_ids) - len(newest)
    fitting = overview.with_id(match_id) if match_id else overview.newest()
    if name:
        key = name_key(name)
        fitting = [match for match in fitting if key in map(name_key, match.played_as.values())]
    newest = fitting[:most]
    return newest, len(fitting) - len(newest)


def _export(kept: History, matches: list[PastMatch], folder: Path) -> list[str]:
    make_folder(folder)
    files = []
    for match in reversed(matches):
        for number in match.rounds:
            path = folder / f"match-{match.id:03}-round-{number:02}.json"
            record, _ = kept.find_round(match.id, number)
            if is_there(path) and not _holds(path, record):
                raise UnoflipError(f"{path} holds something else: export to another folder.")
            write_record(path, record)
            files.append(str(path))
    return files


def _holds(path: Path, record: Record) -> bool:
    try:
        return read_record(path) == record
    except UnoflipError:
        return False


def _as_object(match: PastMatch) -> dict[str, Any]:
    return {
        "id": match.id,
        "title": match.title,
        "played_at": ended(match).isoformat(timespec="seconds"),
        "finished": match.finished,
        "rounds": match.rounds,
        "played_as": sorted(match.played_as.values()),
        "standings": rows(match.scores),
    }


def _print(matches: list[PastMatch], players: list[Statistics], left_out: int) -> None:
    from unoflip_client.commands.listing import print_table  # rich is slow to import

    print_table(_MATCH_HEADINGS, map(_match_row, matches))
    if left_out:
        click.echo(f"Add --all for the {left_out} before these.")
    click.echo()
    print_table(_PLAYER_HEADINGS, map(_player_row, players))
    click.echo()
    print_table(_OPPONENT_HEADINGS, (row for player in players for row in _opponent_rows(player)))
    partnerships = [
        (player.name, pair.name, f"{pair.rounds_won} of {pair.rounds}")
        for player in players
        for pair in player.partners[:MOST_OPPONENTS]
    ]
    if partnerships:
        click.echo()
        print_table(_PARTNER_HEADINGS, partnerships)
    click.echo("\nStep through a round with `unoflip replay --match NUMBER --round NUMBER`.")


def _match_row(match: PastMatch) -> tuple[object, ...]:
    won_by = ", ".join(map(team_name, by_team(winners(match.scores))))
    if not won_by:
        won_by = "(nobody)" if match.finished else "(unfinished)"
    played = f"{ended(match):%Y-%m-%d %H:%M}"
    return match.id, played, match.title, len(match.rounds), won_by, scores_text(match)


def _player_row(player: Statistics) -> tuple[object, ...]:
    return (
        player.name,
        f"{player.matches_won} of {player.matches}",
        f"{player.rounds_won} of {player.rounds}",
        f"{player.points_left / player.rounds:.1f}",
        f"{player.challenges_won} of {player.challenges}",
        player.catches,
        player.caught,
    )


def _opponent_rows(player: Statistics) -> list[tuple[object, ...]]:
    return [
        (
            player.name,
            opponent.name,
            opponent.rounds,
            f"{opponent.rounds_won}-{opponent.rounds_lost}",
            f"{opponent.matches_ahead}-{opponent.matches_behind}",
        )
        for opponent in player.opponents[:MOST_OPPONENTS]
    ]
