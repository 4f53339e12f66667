"""All that came of a game, from its file: the results, and the files that hold them."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from unoflip_host.model.schema import Result, SavedGame, SavedMember
from unoflip_host.rooms.tournament.ranking import Ranking, points
from unoflip_host.storage.results_page import results_page
from unoflip_net.errors import UnoflipError
from unoflip_net.records import read_record, unpack, write_record
from unoflip_net.storage.spreadsheets import write_csv
from unoflip_net.storage.textfiles import make_folder, write_text
from unoflip_protocol.messages.standings import rows, tie_break_notes

STANDING_COLUMNS = ("place", "name", "score")
EVENT_COLUMNS = ("opponents", "wins", "tables", "byes", "card_score", "status", "penalty", "bot")
TABLE_COLUMNS = ("stage", "table", "rounds", "place", "name", "score", "points", "absent", "final")
STANDINGS_FILE, TABLES_FILE = "-standings.csv", "-tables.csv"


def results_of(game: SavedGame) -> dict[str, Any]:
    room, schedule = game.room, game.room.config.schedule
    tables_in = Counter(result.stage for result in game.results)
    tables_in[room.stage] += len(game.tables)
    return {
        "game": room.game,
        "title": room.config.title,
        "date": _local(room.began_at or room.saved_at).date().isoformat(),
        "finished": room.finished,
        "rules": structs.asdict(room.config.rules),
        "schedule": schedule and structs.asdict(schedule),
        "standings": _ranking(game) if schedule else _last_match(game),
        "tables": [_table(game, result, tables_in[result.stage]) for result in game.results],
        "changes": changes_of(game),
    }


def changes_of(game: SavedGame) -> list[dict[str, Any]]:
    return [
        {
            "number": change.id,
            "time": _local(change.at).isoformat(timespec="seconds"),
            "stage": change.stage,
            "command": change.command,
            "text": change.text,
            "undone": change.undone,
        }
        for change in game.changes
    ]


def standings_sheet(results: dict[str, Any]) -> list[list[object]]:
    columns = STANDING_COLUMNS + (EVENT_COLUMNS if results["schedule"] else ())
    return _sheet(columns, results["standings"])


def tables_sheet(results: dict[str, Any]) -> list[list[object]]:
    flat = (table | row for table in results["tables"] for row in table["standings"])
    return _sheet(TABLE_COLUMNS, flat)


def write_export(folder: Path, game: SavedGame, results: dict[str, Any]) -> list[Path]:
    """Returns the files, and then any folder of records."""
    make_folder(folder)
    endings = (STANDINGS_FILE, TABLES_FILE, ".json", ".html")
    written = standings, tables, whole, page = [
        folder / f"unoflip-{game.room.game}{ending}" for ending in endings
    ]
    write_csv(standings, standings_sheet(results))
    write_csv(tables, tables_sheet(results))
    write_text(whole, json.dumps(results, indent=2, ensure_ascii=False) + "\n")
    write_text(page, results_page(results))
    return written + ([_write_records(folder, game)] if game.rounds else [])


def _write_records(parent: Path, game: SavedGame) -> Path:
    folder, names = parent / "records", {member.id: member.name for member in game.members}
    if _holds_another_game(folder, game.room.game):
        folder = parent / f"records-{game.room.game}"
    make_folder(folder)
    for kept in game.rounds:
        record = unpack(kept.record)
        record.game = game.room.game
        record.players = list(map(names.get, kept.seats, record.players))
        name = f"stage-{kept.stage:02}-table-{kept.table:02}-round-{kept.round:02}.json"
        write_record(folder / name, record)
    return folder


def _holds_another_game(folder: Path, game: str) -> bool:
    """Every game's records have the same names."""
    try:
        first = next(folder.glob("stage-*.json"), None)
        return first is not None and read_record(first).game != game
    except UnoflipError:
        return True


def _local(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def _sheet(columns: tuple[str, ...], lines: Iterable[dict[str, Any]]) -> list[list[object]]:
    return [list(columns), *([line[column] for column in columns] for line in lines)]


def _is_bot(member: SavedMember) -> bool:
    return member.program or member.bot is not None


def _table(game: SavedGame, result: Result, tables_in_stage: int) -> dict[str, Any]:
    schedule = game.room.config.schedule
    extra = schedule is not None and schedule.is_extra_final(result.stage)
    knockout = schedule is not None and schedule.format == "knockout"
    return {
        "stage": result.stage,
        "table": result.number or None,  # a bye has none
        "rounds": result.rounds,
        "final": extra or (knockout and tables_in_stage == 1),
        "standings": [
            {
                "place": placing.place,
                "name": placing.name,
                "score": placing.score,
                "points": 0 if extra else points(placing, result),
                "absent": placing.absent,
            }
            for placing in result.placings
        ],
    }


def _last_match(game: SavedGame) -> list[dict[str, object]]:
    bots, standings = {m.id for m in game.members if _is_bot(m)}, game.room.standings
    return [
        row | {"bot": s.member in bots} for s, row in zip(standings, rows(standings), strict=True)
    ]


def _ranking(game: SavedGame) -> list[dict[str, object]]:
    ranking = Ranking(game.room.config)
    ranked = ranking.of(game.members, game.results)
    notes = tie_break_notes(ranking.tie_breaks)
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
            "status": _status(row.member),
            "penalty": row.earned - row.points,
            "bot": _is_bot(row.member),
            "tie_break": notes.get(row.member.id, ""),
        }
        for place, row in enumerate(ranked, start=1)
    ]


def _status(member: SavedMember) -> str:
    return "withdrawn" if member.left else "out" if member.role == "out" else "in"
