"""A contest's result, for people."""

import unicodedata
from collections.abc import Iterator, Sequence

import msgspec
from rich import box
from rich.table import Table
from rich.text import Text

from unoflip_net.arena.results import Incident
from unoflip_net.arena.tally import BotTally, Tally
from unoflip_net.engine.round import MAX_ACTIONS
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted

SHOWN_REASONS = 3  # for each bot
SHOWN_PRINTED_LINES = 20
SHOWN_PRINTED_CHARACTERS = 4_000
# These keep the head-to-head tables within 80 columns, and a few screens.
OPPONENTS_ACROSS = 15
MOST_COMPARED = 30
NAME_WIDTH = 15


def standings(tally: Tally) -> Table:
    """The table of results, best bot first. A bot's number is its place among the arguments."""
    table = _table(gap=1)
    table.add_column("Bot", overflow="fold")
    games = "Matches" if tally.contest.matches else "Rounds"
    for heading in (games, "Wins", "Win rate", "95% interval", "Faults", "Points\nleft"):
        table.add_column(heading, justify="right", no_wrap=True)
    for bot in tally.ranking():
        table.add_row(
            str(bot.index + 1),
            Text(bot.name),
            f"{bot.games.played:,}",
            f"{bot.games.wins:,}",
            f"{bot.games.rate:.1%}",
            "{:.1%} to {:.1%}".format(*bot.games.interval),
            f"{bot.faults:,}",
            f"{bot.points_left:.1f}",
        )
    return table


def head_to_head(tally: Tally) -> Iterator[Table | Text]:
    ranking = tally.ranking()
    bots = ranking[:MOST_COMPARED]
    if tally.contest.matches:
        yield Text("Head to head: of the shared matches that either won, the row's share in %.")
    else:
        yield Text("Head to head: of the shared rounds that either won, the row's share in %.")
    if len(ranking) > len(bots):
        yield Text(f"These are the best {len(bots)}, and --json has all {len(ranking)}.")
    for start in range(0, len(bots), OPPONENTS_ACROSS):
        yield _head_to_head_table(bots, bots[start : start + OPPONENTS_ACROSS])


def _head_to_head_table(bots: Sequence[BotTally], opponents: Sequence[BotTally]) -> Table:
    table = _table(gap=0)
    table.add_column("Bot", no_wrap=True, overflow="crop", max_width=NAME_WIDTH)
    for opponent in opponents:
        table.add_column(str(opponent.index + 1), justify="right", width=3)
    for bot in bots:
        table.add_row(
            str(bot.index + 1), Text(bot.name), *(_share(bot, each) for each in opponents)
        )
    return table


def _share(bot: BotTally, opponent: BotTally) -> str:
    wins = bot.beat[opponent.index]
    losses = opponent.beat[bot.index]
    return f"{100 * wins / (wins + losses):.0f}" if wins + losses else "-"


def _table(gap: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, gap))
    table.add_column("#", justify="right", no_wrap=True)
    return table


def summary(tally: Tally, seconds: float) -> Iterator[str]:
    if tally.contest.rules.partners:
        yield _partnerships(tally)
    if tally.contest.matches:
        yield _matches_played(tally.games, tally.contest.rules)
    rounds = counted(tally.rounds, "round", commas=True)
    decisions = counted(tally.decisions, "decision", commas=True)
    yield f"{rounds} and {decisions} in {seconds:.1f} s, with --seed {tally.contest.seed}."


def _partnerships(tally: Tally) -> str:
    pairs = [
        " & ".join(_label(tally.bots[entrant]) for entrant in pair)
        for pair in tally.contest.fixed_pairs
    ]
    if pairs:
        return f"A win counts for both partners. The pairs: {'; '.join(pairs)}."
    return "A win counts for both partners, who are drawn afresh for each deal."


def _matches_played(count: int, rules: Rules) -> str:
    matches = counted(count, "match", commas=True)
    if not scoring_of(rules).keeps_totals:
        return f"{matches} of a single round."
    if rules.rounds:
        rounds = counted(rules.rounds, "round", commas=True)
        return f"{matches} of {rounds}, with --scoring {rules.scoring}."
    return f"{matches} to {rules.target:,}, with --scoring {rules.scoring}."


def notes(tally: Tally) -> Iterator[str]:
    """What went wrong, if anything did."""
    contest = tally.contest
    for bot in tally.bots:
        if bot.left_out:
            yield f"{_label(bot)} is left out: {bot.left_out}"
    if tally.rounds and contest.seats < (contest.most_seats or 0):
        yield f"Only {contest.seats} bots could play, so tables had {contest.seats} seats."
    for index in contest.players:
        yield from _fault_notes(tally.bots[index])
    unseated = len(contest.players) - len(tally.ranking())
    if tally.rounds and unseated:
        yield f"{counted(unseated, 'bot')} got no seat in so short a run."
    stopped = tally.unfinished - tally.all_forfeited
    if stopped:
        rounds = counted(stopped, "round", commas=True)
        yield f"Nobody won {rounds}, stopped after {MAX_ACTIONS:,} actions."
    if tally.all_forfeited:
        rounds = counted(tally.all_forfeited, "round", commas=True)
        who = "pair" if contest.rules.partners else "bot"
        yield f"Nobody won {rounds} that every {who} forfeited."
    if contest.matches and tally.undecided:
        yield f"Nobody won {counted(tally.undecided, 'match', commas=True)}."


def _fault_notes(bot: BotTally) -> Iterator[str]:
    commonest = bot.reasons.most_common(SHOWN_REASONS)
    for reason, count in commonest:
        yield f"{_label(bot)}, {counted(count, 'fault', commas=True)}: {reason}"
    others = bot.faults - sum(count for _, count in commonest)
    if others:
        yield f"{_label(bot)}, {counted(others, 'fault', commas=True)} for other reasons."


def explain(incident: Incident, bot: BotTally) -> Iterator[str]:
    """The fault that stopped a strict contest: what the bot saw, printed and did wrong."""
    yield f"The view of {bot.name}:"
    for field, value in msgspec.to_builtins(incident.view).items():
        yield f"  {field}: {msgspec.json.format(msgspec.json.encode(value), indent=0).decode()}"
    yield from last_prints(incident.round.printed[incident.entrant], bot.name)
    yield f"{_label(bot)}, {incident.round.id}: {incident.reason}"


def last_prints(printed: str, name: str) -> Iterator[str]:
    lines = inert_lines(printed[-SHOWN_PRINTED_CHARACTERS:])[-SHOWN_PRINTED_LINES:]
    if lines:
        yield f"The last that {name} printed:"
        yield from (f"  {line}" for line in lines)


def inert_lines(printed: str) -> list[str]:
    """A bot's output as lines, with its spacing kept and its control characters escaped."""
    lines = printed.expandtabs().splitlines()
    return [line if line.isprintable() else "".join(map(_inert, line)) for line in lines]


def _inert(char: str) -> str:
    return ascii(char)[1:-1] if unicodedata.category(char).startswith("C") else char


def _label(bot: BotTally) -> str:
    return f"#{bot.index + 1} {bot.name}"
