"""A tournament as the screens are told it: the tables, the bracket and the headline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil

from msgspec.structs import replace

from unoflip_host.model.schema import Result, SavedRoom, Schedule
from unoflip_host.rooms.tournament.pairing import stages_for
from unoflip_host.table.table import Table
from unoflip_net.text import in_sentence
from unoflip_protocol.messages.updates import TableSummary

BREAK_SECONDS = 20
BRACKET_TABLES = 32  # an earlier stage with more would fit no screen, and swell every update


def longest_time(players: int, schedule: Schedule) -> str:
    stages = stages_for(players, schedule)
    minutes = ceil((stages * schedule.stage_time + (stages - 1) * BREAK_SECONDS) / 60)
    return f"{stages} stage{'s' * (stages != 1)}, {minutes} minute{'s' * (minutes != 1)} at most"


def summaries(tables: Iterable[Table], results: Sequence[Result]) -> list[TableSummary]:
    """A stage's tables in order, after any bye."""
    return sorted([*map(_running, tables), *map(_done, results)], key=lambda table: table.number)


def bracket(
    stage: int, tables: list[TableSummary], going_on: set[int], results: Sequence[Result]
) -> list[TableSummary]:
    """This stage's tables, after those of the earlier stages that are small enough."""
    if len(tables) > BRACKET_TABLES:
        return []
    sizes, shown = Counter(result.stage for result in results), list[TableSummary]()
    while stage and sizes[stage] <= BRACKET_TABLES:
        shown[:0] = [
            replace(table, stage=stage, advancing=[m for m in table.members if m in going_on])
            for table in tables
        ]
        stage, going_on = stage - 1, {member for table in tables for member in table.members}
        tables = summaries((), [result for result in results if result.stage == stage])
    return shown


def headline(room: SavedRoom, stages: int) -> str:
    """What is going on in an event that isn't over, and what comes next."""
    stage, schedule = room.stage, room.config.schedule
    assert schedule is not None

    def called(number: int) -> str:
        is_final = number == stages and (schedule.format == "knockout" or schedule.final)
        return "the final" if is_final else f"stage {number} of {stages}"

    if room.phase == "lobby":
        wanted = room.config.start_at
        when = f"when {wanted} are here" if wanted else "on the organiser's word"
        return f"Check-in is open. Play starts {when}."
    if room.phase == "playing":
        then = "the result" if stage == stages else called(stage + 1)
        return f"Now: {called(stage)}. When every table has finished: {then}."
    return f"Stage {stage} is over. Next: {called(stage + 1)}."


def ending(room: SavedRoom, winner: str, last_results: Sequence[Result]) -> str:
    schedule = room.config.schedule
    assert schedule is not None
    start = f"The tournament {'ended early' if room.cut_short else 'is over'}, and"
    start += f" {in_sentence(winner)}"
    if schedule.format == "swiss" and not schedule.is_extra_final(room.stage):
        return f"{start} has won."
    if all(placing.absent for result in last_results for placing in result.placings):
        return f"{start} is first on tie-breaks, as everybody at the last table was absent."
    if schedule.format == "knockout":
        return f"{start} has won. Places go by the stage reached and the last table played."
    return f"{start} has won the final, which decides the top places."


def _running(table: Table) -> TableSummary:
    saved = table.saved
    cards = [len(hand) for hand in table.move_log.round.state.hands]
    seats, scores = list(saved.seats), list(saved.match.scores)
    return TableSummary(saved.id, saved.number, saved.round, False, seats, scores, cards)


def _done(result: Result) -> TableSummary:
    members = [placing.member for placing in result.placings]
    scores = [placing.score for placing in result.placings]
    absent = [placing.member for placing in result.placings if placing.absent]
    cards = [0] * len(members)
    return TableSummary(
        result.id, result.number, result.rounds, True, members, scores, cards, absent
    )
