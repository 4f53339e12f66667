"""`unoflip arena`: bots play against each other, and the results are printed or saved."""

import json
import os
import secrets
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import click
from msgspec import structs
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from unoflip_net.arena import export, report, workers
from unoflip_net.arena.contest import CROWD_SEATS, Contest
from unoflip_net.arena.entrants import Entrant, entrants_from, find_entrant
from unoflip_net.arena.results import Incident
from unoflip_net.arena.saving import Saver
from unoflip_net.arena.tally import Tally
from unoflip_net.bots import LEVELS
from unoflip_net.bots.external.bot import Limits
from unoflip_net.bots.external.python_runner import quits_debugger
from unoflip_net.commands.flags import SECONDS, rule_flags, was_typed
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PAIRS_NEED
from unoflip_net.errors import UnoflipError
from unoflip_net.records import write_record
from unoflip_net.storage import paths
from unoflip_net.storage.spreadsheets import write_csv
from unoflip_net.text import counted

DEFAULT_ROUNDS = 1_000
GAMES = click.IntRange(1, 10**9)
FOLDER = click.Path(file_okay=False, path_type=Path)
MAX_JOBS = 256
MAX_SEED = 2**53 - 1  # any JSON reader keeps this exact
# The flags that make sense only with another, each with that other flag.
FLAG_NEEDS = {"scoring": "matches", "target": "matches", "losses": "records"}
HELP = f"""Play bots against each other, without the network.

A BOT is {", ".join(LEVELS)}, path/to/bot.py, "exec:COMMAND", or a folder of submissions.
With partners, the first half of the bots pair up with the second half, in order.
"""


def _positive(ctx: click.Context, param: click.Parameter, seconds: float) -> float:
    if not seconds:
        raise click.BadParameter("Give the bots more than 0 seconds.")
    return seconds


@click.command(help=HELP, context_settings={"show_default": True})
@click.argument("specs", nargs=-1, metavar="BOT BOT...")
@click.option(
    "--rounds",
    type=GAMES,
    help=f"How many rounds to play, {DEFAULT_ROUNDS:,} by default."
    " With --matches, the rounds in each match.",
)
@click.option("--matches", type=GAMES, help="Play this many whole matches.")
@rule_flags(own_rounds=True)
@click.option(
    "--seats",
    type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS),
    help=f"Bots at a table: all of them, or {CROWD_SEATS} if there are over {MAX_PLAYERS}.",
)
@click.option("--seed", type=click.IntRange(0, MAX_SEED), help="Repeat the run that had this seed.")
@click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), help="How many cores to use, all by default."
)
@click.option(
    "--start-time",
    type=SECONDS,
    default=Limits().start,
    callback=_positive,
    help="How long a bot has to start up.",
)
@click.option(
    "--move-time",
    type=SECONDS,
    default=Limits().move,
    callback=_positive,
    help="How long a bot has for each answer.",
)
@click.option("--forfeit", is_flag=True, help="A bot that makes a fault loses the round.")
@click.option("--strict", is_flag=True, help="Stop at the first fault, and show it.")
@click.option(
    "--debug",
    is_flag=True,
    help="Run Python bots in this process with no time limit, so that breakpoint() works.",
)
@click.option("--records", type=FOLDER, metavar="FOLDER", help="Save rounds for unoflip replay.")
@click.option(
    "--losses", metavar="BOT", help="With --records, save only the rounds that this bot lost."
)
@click.option("--logs", type=FOLDER, metavar="FOLDER", help="Save what each bot prints.")
@click.option(
    "--csv",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the result for a spreadsheet.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def arena(jobs: int | None, csv: Path | None, as_json: bool, **flags: Any) -> None:
    _check_flags(flags, csv)
    contest = _contest(flags)
    saver = Saver(contest, flags["records"], flags["logs"])
    # A bot that is being debugged prints in this process, and must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        contest = _without_broken_bots(contest, jobs, saver)
        tally = Tally(contest)
        obstacle = _obstacle(contest)
        started = time.perf_counter()
        incident = None if obstacle else _play(tally, jobs, saver)
    _show(tally, time.perf_counter() - started, saver, as_json)
    if obstacle:
        raise UnoflipError(obstacle)
    if csv:
        write_csv(csv, export.as_rows(tally))
    if incident:
        raise _report_incident(incident, tally)
    if tally.games < contest.games:
        games = counted(contest.games, "match" if contest.matches else "round", commas=True)
        raise UnoflipError(f"Stopped after {tally.games:,} of {games}.")


def _check_flags(flags: dict[str, Any], csv: Path | None) -> None:
    for flag, needed in FLAG_NEEDS.items():
        if was_typed(flag) and not flags[needed]:
            raise click.UsageError(f"--{flag} needs --{needed}.")
    if flags["debug"] and flags["logs"]:
        raise click.UsageError("With --debug, prints go to the screen: leave out --logs.")
    if csv and csv.suffix.lower() != ".csv" and csv.is_file() and csv.stat().st_size:
        raise UnoflipError(f"{csv} exists and is no CSV file: give --csv another name.")
    made_later = csv and csv.parent in (flags["records"], flags["logs"])
    if csv and not made_later and not os.access(csv.parent, os.W_OK):
        raise UnoflipError(
            f"Can't write {csv}: choose a folder that exists and that you can write."
        )


def _contest(flags: dict[str, Any]) -> Contest:
    entrants = entrants_from(flags["specs"], _warn)
    rules = flags["rules"]
    if flags["seats"] and not rules.can_seat(flags["seats"]):
        raise click.BadParameter(PAIRS_NEED, param_hint="--seats")
    fewest = flags["seats"] or rules.fewest_players
    if len(entrants) < fewest:
        raise click.UsageError(f"Name at least {fewest} bots, one for each seat.")
    matches = flags["matches"]
    return Contest(
        entrants=entrants,
        rules=rules if matches else structs.replace(rules, scoring="single", rounds=None),
        games=matches or flags["rounds"] or DEFAULT_ROUNDS,
        seed=secrets.randbelow(1_000_000) if flags["seed"] is None else flags["seed"],
        matches=bool(matches),
        most_seats=flags["seats"],
        strict=flags["strict"],
        forfeit=flags["forfeit"],
        debug=flags["debug"],
        limits=Limits(flags["start_time"], flags["move_time"]),
        logs=bool(flags["logs"]),
        records=bool(flags["records"]),
        losses_of=_entrant_of_losses(entrants, flags["losses"]),
    )


def _entrant_of_losses(entrants: Sequence[Entrant], text: str | None) -> int | None:
    try:
        return None if text is None else find_entrant(entrants, text)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--losses") from None


def _without_broken_bots(contest: Contest, jobs: int | None, saver: Saver) -> Contest:
    """The contest with the programs that can't start left out."""
    entrants = list(contest.entrants)
    tried = []
    with (
        _until_interrupted(),
        _progress(contest, "Trying the bots", len(contest.programs)) as advance,
        closing(workers.trials(contest, jobs)) as trials,
    ):
        for trial in trials:
            tried.append(trial)
            advance(1)
    if len(tried) < len(contest.programs):
        raise UnoflipError("Stopped before the first round.")
    for trial in tried:
        saver.add_trial(trial)
        entrant = entrants[trial.entrant]
        entrants[trial.entrant] = structs.replace(entrant, left_out=trial.failure)
        if trial.failure and contest.strict:
            _warn(*report.last_prints(trial.printed, entrant.name))
    return structs.replace(contest, entrants=entrants)


def _obstacle(contest: Contest) -> str | None:
    """Why the contest can't be played without the bots that were left out, or None if it can."""
    players = contest.players
    if contest.strict and len(players) < len(contest.entrants):
        return "With --strict, every bot must start."
    if len(players) < (fewest := contest.rules.fewest_players):
        return f"Only {len(players)} of the bots can play, and a table needs {fewest}."
    if contest.losses_of not in (None, *players):
        return "The bot of --losses is left out, so it has no rounds to save."
    return None


def _play(tally: Tally, jobs: int | None, saver: Saver) -> Incident | None:
    """Add results to the tally until the end, Ctrl-C, or a strict contest's first fault."""
    contest = tally.contest
    with (
        _until_interrupted(),
        _progress(contest, "Matches" if contest.matches else "Rounds", contest.games) as advance,
        closing(workers.results(contest, jobs)) as deals,
    ):
        for deal in deals:
            tally.add(deal)
            saver.add(deal)
            advance(len(deal.winners))
            if deal.incident:
                return deal.incident
    return None


@contextmanager
def _until_interrupted() -> Iterator[None]:
    """Let Ctrl-C, SIGTERM or a debugger's `quit` end the block quietly."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    except (Exception, SystemExit) as error:
        if not quits_debugger(error):
            raise
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress(contest: Contest, title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Show a progress bar during the block, and yield the function that advances it."""
    console = Console(stderr=True)
    hidden = contest.debug or not total or not console.is_terminal  # it would cover a debugger
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        task = progress.add_task(title, total=total)
        yield lambda steps: progress.advance(task, steps)


def _show(tally: Tally, seconds: float, saver: Saver, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(export.as_json(tally, seconds)))
    elif tally.rounds:
        console = Console()
        for part in (report.standings(tally), *report.head_to_head(tally)):
            console.print(part)
            console.print()
        click.echo("\n".join(report.summary(tally, seconds)))
    for line in (*saver.summary(), *report.notes(tally)):
        click.echo(line, err=as_json or not tally.rounds)


def _warn(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def _report_incident(incident: Incident, tally: Tally) -> UnoflipError:
    """Show and save the round that stopped a strict contest, and return the error to end with."""
    _warn(*report.explain(incident, tally.bots[incident.entrant]))
    path = paths.folder("arena") / f"seed-{tally.contest.seed}-{incident.round.id.stem()}.json"
    assert incident.round.record is not None
    write_record(path, incident.round.record)
    return UnoflipError(f'Step through the round with: unoflip replay "{path}"')
