"""A contest's result, for people."""

import unicodedata
from collections.abc import Iterator, Sequence

import msgspec
from rich import box
from rich.table import Table
from rich.text import Text

from unoflip_net.arena.results import Incident
from unoflip_net.arena.tally import BotTally, Tally
from unoflip_net.bots.base import MAX_ACTIONS
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.scoring import scoring_of

SHOWN_REASONS = 3  # for each bot
SHOWN_PRINTED_LINES = 20
SHOWN_PRINTED_CHARACTERS = 4_000
# So that head to head fits 80 columns, and a few screens.
RIVALS_ACROSS = 15
MOST_RIVALS = 30
RIVAL_NAME_WIDTH = 15


def standings(tally: Tally) -> Table:
    """Best first. The numbers give the order in which the bots were named."""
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
    bots = ranking[:MOST_RIVALS]
    games = "matches" if tally.contest.matches else "rounds"
    yield Text(f"Head to head: of the shared {games} that either won, the row's share in %.")
    if len(ranking) > len(bots):
        yield Text(f"These are the best {len(bots)}, and --json has all {len(ranking)}.")
    for start in range(0, len(bots), RIVALS_ACROSS):
        yield _rivalries(bots, bots[start : start + RIVALS_ACROSS])


def _rivalries(bots: Sequence[BotTally], rivals: Sequence[BotTally]) -> Table:
    table = _table(gap=0)
    table.add_column("Bot", no_wrap=True, overflow="crop", max_width=RIVAL_NAME_WIDTH)
    for rival in rivals:
        table.add_column(str(rival.index + 1), justify="right", width=3)
    for bot in bots:
        table.add_row(str(bot.index + 1), Text(bot.name), *(_share(bot, each) for each in rivals))
    return table


def _share(bot: BotTally, rival: BotTally) -> str:
    wins, losses = bot.beat[rival.index], rival.beat[bot.index]
    return f"{100 * wins / (wins + losses):.0f}" if wins + losses else "-"


def _table(gap: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, gap))
    table.add_column("#", justify="right", no_wrap=True)
    return table


def summary(tally: Tally, seconds: float) -> Iterator[str]:
    if tally.contest.matches:
        yield f"{counted(tally.games, 'match')} {_length(tally.contest.rules)}."
    rounds, decisions = counted(tally.rounds, "round"), counted(tally.decisions, "decision")
    yield f"{rounds} and {decisions} in {seconds:.1f} s, with --seed {tally.contest.seed}."


def _length(rules: Rules) -> str:
    if not scoring_of(rules).keeps_totals:
        return "of a single round"
    length = f"of {counted(rules.rounds, 'round')}" if rules.rounds else f"to {rules.target:,}"
    return f"{length}, with --scoring {rules.scoring}"


def notes(tally: Tally) -> Iterator[str]:
    """What went wrong, if anything did."""
    contest = tally.contest
    for bot in tally.bots:
        if bot.left_out:
            yield f"{_label(bot)} is left out: {bot.left_out}"
    if tally.rounds and contest.seats < (contest.most_seats or 0):
        yield f"Only {contest.seats} bots could play, so tables had {contest.seats} seats."
    for bot in (tally.bots[index] for index in contest.players):
        commonest = bot.reasons.most_common(SHOWN_REASONS)
        for reason, count in commonest:
            yield f"{_label(bot)}, {counted(count, 'fault')}: {reason}"
        if others := bot.faults - sum(count for _, count in commonest):
            yield f"{_label(bot)}, {counted(others, 'fault')} for other reasons."
    if tally.rounds and (idle := len(contest.players) - len(tally.ranking())):
        yield f"{counted(idle, 'bot')} got no seat in so short a run."
    if stopped := tally.unfinished - tally.all_forfeited:
        yield f"Nobody won {counted(stopped, 'round')}, stopped after {MAX_ACTIONS:,} actions."
    if tally.all_forfeited:
        yield f"Nobody won {counted(tally.all_forfeited, 'round')} that every bot forfeited."
    if contest.matches and tally.undecided:
        yield f"Nobody won {counted(tally.undecided, 'match')}."


def explain(incident: Incident, bot: BotTally) -> Iterator[str]:
    yield f"The view of {bot.name}:"
    for field, value in msgspec.to_builtins(incident.view).items():
        yield f"  {field}: {msgspec.json.format(msgspec.json.encode(value), indent=0).decode()}"
    yield from last_prints(incident.round.printed[incident.entrant], bot.name)
    yield f"{_label(bot)}, {incident.round.id}: {incident.reason}"


def last_prints(printed: str, name: str) -> Iterator[str]:
    if lines := inert_lines(printed[-SHOWN_PRINTED_CHARACTERS:])[-SHOWN_PRINTED_LINES:]:
        yield f"The last that {name} printed:"
        yield from (f"  {line}" for line in lines)


def inert_lines(printed: str) -> list[str]:
    """With their spacing kept, and nothing in them that could steer a terminal."""
    lines = printed.expandtabs().splitlines()
    return [line if line.isprintable() else "".join(map(_inert, line)) for line in lines]


def _inert(char: str) -> str:
    return ascii(char)[1:-1] if unicodedata.category(char).startswith("C") else char


def _label(bot: BotTally) -> str:
    return f"#{bot.index + 1} {bot.name}"


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("ch") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"
