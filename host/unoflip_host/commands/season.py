"""`unoflip season`: a club's ranking over its exported events."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import click

from unoflip_host.rooms.tournament.season import PastEvent, Regular, near_matches, rank_season
from unoflip_host.storage.past_events import read_events
from unoflip_net.commands.flags import expanded
from unoflip_net.storage.spreadsheets import write_csv

COLUMNS = ("place", "name", "points", "events", "wins", "seed")
MOST_NEAR_MATCHES = 50


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--best", type=click.IntRange(1), help="Count only each player's best N events.")
@click.option("--with-bots", is_flag=True, help="Rank the bots too.")
@click.option(
    "--csv",
    "sheet",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the table, which can be the next --roster.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def season(
    files: tuple[str, ...], best: int | None, with_bots: bool, sheet: Path | None, as_json: bool
) -> None:
    """Rank the players over several events: the files or folders of `unoflip admin export`."""
    if sheet and sheet.suffix.lower() == ".json":
        raise click.UsageError(f"--csv would write over {sheet}: give it a file of its own.")
    events, warnings = read_events(map(Path, expanded(files)))
    regulars = rank_season(events, best, bots=with_bots)
    if events and not regulars:
        warnings.append("Only bots played: add --with-bots to rank them.")
    alike = list(islice(near_matches(regulars), MOST_NEAR_MATCHES))
    warnings += [
        f'"{one}" and "{other}" may be one person, and count as two.' for one, other in alike
    ]
    if alike:
        warnings.append("To join them: unoflip admin rename --game ID OLD NEW, and export again.")
    standings = [_row(regular, seed) for seed, regular in enumerate(regulars, start=1)]
    if sheet:
        write_csv(sheet, [COLUMNS, *([row[column] for column in COLUMNS] for row in standings)])
    if as_json:
        listed = [
            {"game": event.game, "title": event.title, "date": event.date} for event in events
        ]
        print(json.dumps({"standings": standings, "events": listed, "near_matches": alike}))
    else:
        _print_table(events, standings)
    for warning in warnings:
        click.echo(warning, err=True)


def _row(regular: Regular, seed: int) -> dict[str, Any]:
    """One line of the ranking. Unlike places, seeds are never shared."""
    return {
        "place": regular.place,
        "name": regular.name,
        "points": regular.points,
        "events": len(regular.results),
        "wins": regular.wins,
        "seed": seed,
    }


def _print_table(events: list[PastEvent], standings: list[dict[str, Any]]) -> None:
    for event in events:
        print(event.game, event.date or "(no date) ", event.title)
    print("\nPlace  Points  Events  Wins  Name")
    for row in standings:
        print("{place:>5}  {points:>6}  {events:>6}  {wins:>4}  {name}".format_map(row))
