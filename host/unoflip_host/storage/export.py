"""All that came of a game, from its file: the results, and the files that hold them."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from unoflip_host.model.schema import Result, SavedGame, SavedMember, corrected_results
from unoflip_host.rooms.tournament.ranking import Ranking, points
from unoflip_host.storage.results_page import results_page
from unoflip_net.errors import UnoflipError
from unoflip_net.records import read_record, unpack, write_record
from unoflip_net.storage.spreadsheets import write_csv
from unoflip_net.storage.textfiles import make_folder, write_text
from unoflip_protocol.messages.standings import rows, tie_break_notes
from unoflip_protocol.messages.updates import Standing

STANDING_COLUMNS = ("place", "name", "score")
EVENT_COLUMNS = ("opponents", "wins", "tables", "byes", "card_score", "status", "penalty", "bot")
TABLE_COLUMNS = ("stage", "table", "rounds", "place", "name", "score", "points", "absent", "final")
TABLE_MARKS = ("time_ran_out", "corrected")
# The endings of the files' names.
STANDINGS_FILE = "-standings.csv"
TABLES_FILE = "-tables.csv"


def results_of(game: SavedGame) -> dict[str, Any]:
    """A game's results, as the JSON export has them. The other files are made from these."""
    room = game.room
    schedule = room.config.schedule
    tables_in_stage = Counter(result.stage for result in game.results)
    tables_in_stage[room.stage] += len(game.tables)
    corrected = corrected_results(game.changes)
    tables = [
        _table(game, result, tables_in_stage[result.stage]) | {"corrected": result.id in corrected}
        for result in game.results
    ]
    return {
        "game": room.game,
        "title": room.config.title,
        "date": _local_time(room.began_at or room.saved_at).date().isoformat(),
        "finished": room.finished,
        "rules": structs.asdict(room.config.rules),
        "schedule": structs.asdict(schedule) if schedule else None,
        "standings": _ranking(game) if schedule else _last_match(game),
        "tables": tables,
        "changes": changes_of(game),
    }


def changes_of(game: SavedGame) -> list[dict[str, Any]]:
    """The organiser's changes, as the JSON export and `admin log` have them."""
    return [
        {
            "number": change.id,
            "time": _local_time(change.at).isoformat(timespec="seconds"),
            "stage": change.stage,
            "command": change.command,
            "text": change.text,
            "undone": change.undone,
        }
        for change in game.changes
    ]


def standings_sheet(results: dict[str, Any]) -> list[list[object]]:
    if results["schedule"]:
        return _sheet(STANDING_COLUMNS + EVENT_COLUMNS, results["standings"])
    return _sheet(STANDING_COLUMNS, results["standings"])


def tables_sheet(results: dict[str, Any]) -> list[list[object]]:
    flat = (table | row for table in results["tables"] for row in table["standings"])
    return _sheet(TABLE_COLUMNS + TABLE_MARKS, flat)


def write_export(folder: Path, game: SavedGame, results: dict[str, Any]) -> list[Path]:
    """Write every file of an export. Returns their paths, and last any folder of records."""
    make_folder(folder)
    stem = f"unoflip-{game.room.game}"
    standings = folder / f"{stem}{STANDINGS_FILE}"
    tables = folder / f"{stem}{TABLES_FILE}"
    whole = folder / f"{stem}.json"
    page = folder / f"{stem}.html"
    write_csv(standings, standings_sheet(results))
    write_csv(tables, tables_sheet(results))
    write_text(whole, json.dumps(results, indent=2, ensure_ascii=False) + "\n")
    write_text(page, results_page(_for_people(game, results)))
    written = [standings, tables, whole, page]
    if game.rounds:
        written.append(_write_records(folder, game))
    return written


def _for_people(game: SavedGame, results: dict[str, Any]) -> dict[str, Any]:
    """The results with only those tie-breaks that mean something to a reader."""
    if not game.room.config.schedule:
        return results
    ranking = Ranking(game.room.config)
    ranked = ranking.of(game.members, game.results)
    notes = tie_break_notes(ranking.shown_tie_breaks)
    standings = [
        standing | {"tie_break": notes.get(row.member.id, "")}
        for row, standing in zip(ranked, results["standings"], strict=True)
    ]
    return results | {"standings": standings}


def _write_records(parent: Path, game: SavedGame) -> Path:
    folder = parent / "records"
    names = {member.id: member.name for member in game.members}
    if _holds_another_game(folder, game.room.game):
        folder = parent / f"records-{game.room.game}"
    make_folder(folder)
    for kept in game.rounds:
        record = unpack(kept.record)
        record.game = game.room.game
        # A player may have been renamed since, or may have gone.
        record.players = [
            names.get(member_id, name_then)
            for member_id, name_then in zip(kept.seats, record.players, strict=False)
        ]
        name = f"stage-{kept.stage:02}-table-{kept.table:02}-round-{kept.round:02}.json"
        write_record(folder / name, record)
    return folder


def _holds_another_game(folder: Path, game: str) -> bool:
    """Whether this folder has another game's records, whose files would be written over."""
    try:
        first = next(folder.glob("stage-*.json"), None)
        return first is not None and read_record(first).game != game
    except UnoflipError:
        return True


def _local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def _sheet(columns: tuple[str, ...], lines: Iterable[dict[str, Any]]) -> list[list[object]]:
    return [list(columns), *([line[column] for column in columns] for line in lines)]


def _is_bot(member: SavedMember) -> bool:
    return member.program or member.bot is not None


def _table(game: SavedGame, result: Result, tables_in_stage: int) -> dict[str, Any]:
    schedule = game.room.config.schedule
    is_extra_final = schedule is not None and schedule.is_extra_final(result.stage)
    is_knockout = schedule is not None and schedule.format == "knockout"
    return {
        "stage": result.stage,
        "table": result.number or None,  # a bye has none
        "rounds": result.rounds,
        "final": is_extra_final or (is_knockout and tables_in_stage == 1),
        "time_ran_out": result.time_ran_out,
        "standings": [
            {
                "place": placing.place,
                "name": placing.name,
                "score": placing.score,
                "points": 0 if is_extra_final else points(placing, result),
                "absent": placing.absent,
            }
            | _partner(placing, result)
            for placing in result.placings
        ],
    }


def _partner(placing: Standing, result: Result) -> dict[str, str]:
    """The field that names a placing's partner, if it has one."""
    names = {other.member: other.name for other in result.placings}
    return {"partner": names[placing.partner]} if placing.partner in names else {}


def _last_match(game: SavedGame) -> list[dict[str, object]]:
    bots = {member.id for member in game.members if _is_bot(member)}
    standings = game.room.standings
    return [
        row | {"bot": standing.member in bots}
        for standing, row in zip(standings, rows(standings), strict=True)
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
    if member.left:
        return "withdrawn"
    return "out" if member.role == "out" else "in"
