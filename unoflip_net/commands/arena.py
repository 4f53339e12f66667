"""`unoflip arena`."""

import json
import os
import secrets
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click
from msgspec import structs
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from unoflip_net.arena import report
from unoflip_net.arena.contest import Contest, Entrant, Incident
from unoflip_net.arena.tally import Tally
from unoflip_net.arena.workers import results
from unoflip_net.bots.external.bot import Limits
from unoflip_net.bots.external.loading import bot_name, command_for
from unoflip_net.commands.flags import SECONDS, rule_flags
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from unoflip_net.errors import UnoflipError
from unoflip_net.records import write_record
from unoflip_net.storage import paths
from unoflip_net.storage.spreadsheets import write_csv
from unoflip_net.text import clean

DEFAULT_ROUNDS = 1_000
MAX_ROUNDS = 10**9
CROWD_SEATS = 4  # when the bots don't fit at one table
MAX_JOBS = 256
MAX_SEED = 2**53 - 1  # any JSON reader keeps this exact


def _positive(ctx: click.Context, param: click.Parameter, seconds: float) -> float:
    if not seconds:
        raise click.BadParameter("Give the bots more than 0 seconds.")
    return seconds


@click.command(context_settings={"show_default": True})
@click.argument("specs", nargs=-1, metavar="BOT BOT...")
@click.option(
    "--rounds", type=click.IntRange(1, MAX_ROUNDS), default=DEFAULT_ROUNDS, help="To play in all."
)
@rule_flags(matches=False)
@click.option(
    "--seats",
    type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS),
    help=f"Bots at a table: all of them, or {CROWD_SEATS} if there are over {MAX_PLAYERS}.",
)
@click.option("--seed", type=click.IntRange(0, MAX_SEED), help="Repeat a run.")
@click.option("--jobs", type=click.IntRange(1, MAX_JOBS), help="Cores to use, all by default.")
@click.option(
    "--start-time", type=SECONDS, default=Limits().start, callback=_positive, help="To start up."
)
@click.option(
    "--move-time", type=SECONDS, default=Limits().move, callback=_positive, help="For each answer."
)
@click.option("--strict", is_flag=True, help="Stop at the first fault, and show it.")
@click.option("--csv", type=click.Path(dir_okay=False, path_type=Path), help="Save the result.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def arena(
    specs: tuple[str, ...],
    rounds: int,
    rules: Rules,
    seats: int | None,
    seed: int | None,
    jobs: int | None,
    start_time: float,
    move_time: float,
    strict: bool,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Play bots against each other, without the network.

    A BOT is random, normal, hard, path/to/bot.py, or "exec:COMMAND".
    """
    if len(specs) < (seats or MIN_PLAYERS):
        raise click.UsageError(f"Name at least {seats or MIN_PLAYERS} bots, one for each seat.")
    if csv and csv.suffix.lower() != ".csv" and csv.is_file() and csv.stat().st_size:
        raise UnoflipError(f"{csv} exists and is no CSV file: give --csv another name.")
    if csv and not os.access(csv.parent, os.W_OK):
        raise UnoflipError(
            f"Can't write {csv}: choose a folder that exists and that you can write."
        )
    contest = Contest(
        entrants=_entrants(specs),
        rules=structs.replace(rules, scoring="single", rounds=None),
        rounds=rounds,
        seats=seats or (len(specs) if len(specs) <= MAX_PLAYERS else CROWD_SEATS),
        seed=secrets.randbelow(1_000_000) if seed is None else seed,
        strict=strict,
        limits=Limits(start_time, move_time),
    )
    tally = Tally(contest)
    started = time.perf_counter()
    incident = _run(contest, jobs or _cores(), tally)
    _show(contest, tally, time.perf_counter() - started, as_json)
    if csv:
        write_csv(csv, report.as_rows(tally))
    if incident:
        raise _stopped_by(incident, contest)
    if tally.rounds < contest.rounds:
        raise UnoflipError(f"Stopped after {tally.rounds:,} of {contest.rounds:,} rounds.")


def _entrants(specs: Sequence[str]) -> list[Entrant]:
    """Different bots with one name, such as ann/bot.py and ben/bot.py, are named in full."""
    names = {spec: bot_name(spec) for spec in specs}
    entrants = []
    for spec in specs:
        command = command_for(spec)
        ambiguous = command and list(names.values()).count(names[spec]) > 1
        entrants.append(Entrant(clean(spec) if ambiguous else names[spec], command))
    return entrants


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


@contextmanager
def _until_interrupted() -> Iterator[None]:
    """Ctrl-C or SIGTERM ends the block quietly."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _run(contest: Contest, jobs: int, tally: Tally) -> Incident | None:
    """Add results to the tally until the end, Ctrl-C, or a strict contest's first fault."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with _until_interrupted(), progress, closing(results(contest, jobs)) as deals:
        task = progress.add_task("Rounds", total=contest.rounds)
        for result in deals:
            tally.add(result)
            progress.update(task, completed=tally.rounds)
            if result.incident:
                return result.incident
    return None


def _show(contest: Contest, tally: Tally, seconds: float, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(report.as_json(tally, contest.seed, seconds)))
    else:
        Console().print(report.as_table(tally))
        rounds = report.counted(tally.rounds, "round")
        decisions = report.counted(tally.decisions, "decision")
        click.echo(f"\n{rounds} and {decisions} in {seconds:.1f} s, with --seed {contest.seed}.")
    for note in report.notes(tally):
        click.echo(note, err=as_json)


def _stopped_by(incident: Incident, contest: Contest) -> UnoflipError:
    for line in report.explain(incident, contest.entrants[incident.entrant].name):
        click.echo(line, err=True)
    path = paths.folder("arena") / f"seed-{contest.seed}-round-{incident.round}.json"
    write_record(path, incident.record)
    return UnoflipError(f'Step through the round with: unoflip replay "{path}"')
