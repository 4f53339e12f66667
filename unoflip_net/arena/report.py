"""A contest's result, for people, programs and spreadsheets."""

from collections.abc import Iterator
from typing import Any

import msgspec
from rich import box
from rich.table import Table
from rich.text import Text

from unoflip_net.arena.contest import Incident
from unoflip_net.arena.referee import MAX_ACTIONS
from unoflip_net.arena.tally import Tally
from unoflip_net.text import clean

SHOWN_REASONS = 3  # for each bot
SHOWN_OUTPUT_LINES = 20


def as_json(tally: Tally, seed: int, seconds: float) -> dict[str, Any]:
    fields = ("name", "rounds", "wins", "win_rate", "interval", "faults")
    return {
        "rounds": tally.rounds,
        "unfinished": tally.unfinished,
        "decisions": tally.decisions,
        "seconds": round(seconds, 4),
        "seed": seed,
        "bots": [{field: getattr(bot, field) for field in fields} for bot in tally.bots],
    }


def as_rows(tally: Tally) -> Iterator[list[object]]:
    yield ["name", "rounds", "wins", "win_rate", "interval_low", "interval_high", "faults"]
    for bot in tally.bots:
        shares = [round(share, 4) for share in (bot.win_rate, *bot.interval)]
        yield [bot.name, bot.rounds, bot.wins, *shares, bot.faults]


def as_table(tally: Tally) -> Table:
    """Best first. The numbers give the order in which the bots were named."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading in ("Rounds", "Wins", "Win rate", "95% interval", "Faults"):
        table.add_column(heading, justify="right", no_wrap=True)
    for number, bot in sorted(enumerate(tally.bots, 1), key=lambda row: -row[1].win_rate):
        interval = "{:.1%} to {:.1%}".format(*bot.interval)
        counts = [f"{bot.rounds:,}", f"{bot.wins:,}", f"{bot.win_rate:.1%}"]
        table.add_row(str(number), Text(bot.name), *counts, interval, f"{bot.faults:,}")
    return table


def notes(tally: Tally) -> Iterator[str]:
    """What went wrong, if anything did."""
    for number, bot in enumerate(tally.bots, 1):
        commonest = bot.reasons.most_common(SHOWN_REASONS)
        for reason, count in commonest:
            yield f"#{number} {bot.name}, {counted(count, 'fault')}: {reason}"
        if others := bot.faults - sum(count for _, count in commonest):
            yield f"#{number} {bot.name}, {counted(others, 'fault')} for other reasons."
    if tally.unfinished:
        rounds = counted(tally.unfinished, "round")
        yield f"Nobody won {rounds}, stopped after {MAX_ACTIONS:,} actions."


def explain(incident: Incident, name: str) -> Iterator[str]:
    yield f"The view of {name}:"
    for field, value in msgspec.to_builtins(incident.view).items():
        yield f"  {field}: {msgspec.json.format(msgspec.json.encode(value), indent=0).decode()}"
    if lines := incident.output.splitlines()[-SHOWN_OUTPUT_LINES:]:
        yield "The last that it printed:"
        yield from (f"  {clean(line)}" for line in lines)
    yield f"#{incident.entrant + 1} {name}, round {incident.round:,}: {incident.reason}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
