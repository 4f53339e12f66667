"""A contest's result, for programs and spreadsheets."""

from collections.abc import Iterator
from typing import Any

from unoflip_net.arena.tally import BotTally, Tally


def as_json(tally: Tally, seconds: float) -> dict[str, Any]:
    result: dict[str, Any] = {
        "rounds": tally.rounds,
        "unfinished": tally.unfinished,
        "decisions": tally.decisions,
        "seconds": round(seconds, 4),
        "seed": tally.contest.seed,
        "seats": tally.contest.seats,
    }
    if tally.contest.matches:
        result["matches"] = tally.games
        result["unfinished_matches"] = tally.undecided
    if tally.contest.rules.partners:
        result["pairs"] = tally.contest.fixed_pairs
    result["bots"] = [
        _fields(tally, bot) | {"head_to_head": _head_to_head(tally, bot)} for bot in tally.bots
    ]
    return result


def as_rows(tally: Tally) -> Iterator[list[object]]:
    """The CSV's headings, and a row for each bot. An interval takes two columns."""
    rows = [dict(_cells(_fields(tally, bot))) for bot in tally.bots]
    yield list(rows[0])
    for row in rows:
        yield [round(cell, 4) if isinstance(cell, float) else cell for cell in row.values()]


def _fields(tally: Tally, bot: BotTally) -> dict[str, Any]:
    """One bot's figures. Add new ones last, as spreadsheets count on the order of the columns."""
    fields = {
        "name": bot.name,
        "rounds": bot.rounds.played,
        "wins": bot.rounds.wins,
        "win_rate": bot.rounds.rate,
        "interval": bot.rounds.interval,
        "faults": bot.faults,
        "points_left": bot.points_left,
        "left_out": bot.left_out,
    }
    if not tally.contest.matches:
        return fields
    return fields | {
        "matches": bot.games.played,
        "match_wins": bot.games.wins,
        "match_win_rate": bot.games.rate,
        "match_interval": bot.games.interval,
    }


def _cells(fields: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in fields.items():
        if isinstance(value, tuple):
            yield from zip((f"{name}_low", f"{name}_high"), value, strict=True)
        else:
            yield name, value


def _head_to_head(tally: Tally, bot: BotTally) -> list[dict[str, int]]:
    return [
        {
            "met": bot.met[other.index],
            "wins": bot.beat[other.index],
            "losses": other.beat[bot.index],
        }
        for other in tally.bots
    ]
