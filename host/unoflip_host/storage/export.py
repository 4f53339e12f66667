"""Standings and each table's result, from a game's file."""

from typing import Any

from unoflip_host.model.schema import SavedGame
from unoflip_host.rooms.tournament.ranking import points, rank
from unoflip_protocol.standings import rows

STANDING_COLUMNS = ("place", "name", "score")
TIE_BREAK_COLUMNS = ("opponents", "wins", "tables", "byes", "card_score", "status")
TABLE_COLUMNS = ("stage", "table", "rounds", "place", "name", "score", "points", "absent")


def results_of(game: SavedGame) -> dict[str, Any]:
    room = game.room
    tables = [
        {
            "stage": result.stage,
            "table": result.number or None,  # a bye has none
            "rounds": result.rounds,
            "standings": [
                {
                    "place": placing.place,
                    "name": placing.name,
                    "score": placing.score,
                    "points": points(placing, result),
                    "absent": placing.absent,
                }
                for placing in result.placings
            ],
        }
        for result in game.results
    ]
    return {
        "game": room.game,
        "title": room.config.title,
        "finished": room.finished,
        "standings": _ranking(game) if room.config.schedule else rows(room.standings),
        "tables": tables,
    }


def standings_sheet(results: dict[str, Any]) -> list[list[object]]:
    standings = results["standings"]
    columns = STANDING_COLUMNS + (TIE_BREAK_COLUMNS if standings and "wins" in standings[0] else ())
    return [list(columns), *([row[column] for column in columns] for row in standings)]


def tables_sheet(results: dict[str, Any]) -> list[list[object]]:
    flat = [table | row for table in results["tables"] for row in table["standings"]]
    return [list(TABLE_COLUMNS), *([row[column] for column in TABLE_COLUMNS] for row in flat)]


def _ranking(game: SavedGame) -> list[dict[str, object]]:
    return [
        {
            "place": place,
            "name": row.member.name,
            "score": row.points,
            "opponents": round(row.opponents),  # whole, as a decimal point depends on the locale
            "wins": row.wins,
            "tables": row.tables,
            "byes": row.byes,
            "card_score": row.card_score,
            "status": "withdrawn"
            if row.member.left
            else "out"
            if row.member.role == "out"
            else "in",
        }
        for place, row in enumerate(rank(game.members, game.results, game.room.config), start=1)
    ]
