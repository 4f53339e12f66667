"""A tournament as the screens are told it: the tables, the bracket and the headline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from unoflip_host.model.schema import Result, SavedRoom, Schedule
from unoflip_host.rooms.tournament.pairing import stages_for
from unoflip_host.table.table import Table
from unoflip_net.text import counted, in_sentence
from unoflip_protocol.messages.updates import TableSummary

BREAK_SECONDS = 20  # between two stages
BRACKET_TABLES = 32  # a stage with more would fit no screen, and would swell every update


def length(players: int, schedule: Schedule) -> str:
    """How long an event of this many players takes if every stage uses all of its time."""
    stages = stages_for(players, schedule)
    seconds = stages * schedule.stage_time
    break_time = BREAK_SECONDS if schedule.break_time is None else schedule.break_time
    if break_time != "wait":
        seconds += (stages - 1) * break_time
    words = f"{counted(stages, 'stage')}, {counted(ceil(seconds / 60), 'minute')} at most"
    return f"{words}, and the breaks" if break_time == "wait" else words


def summaries(tables: Iterable[Table], results: Sequence[Result]) -> list[TableSummary]:
    """A stage's running and finished tables, in order of number. Any bye comes first."""
    return sorted([*map(_running, tables), *map(_done, results)], key=lambda table: table.number)


def bracket(
    stage: int, tables: list[TableSummary], going_on: set[int], results: Sequence[Result]
) -> list[TableSummary]:
    """A knockout's tables up to this stage, from as far back as the stages are small enough.

    `tables` are this stage's, and `going_on` has the members who go on from them.
    """
    if len(tables) > BRACKET_TABLES:
        return []
    tables_in = Counter(result.stage for result in results)
    shown: list[TableSummary] = []
    while stage > 0 and tables_in[stage] <= BRACKET_TABLES:
        marked = [
            replace(table, stage=stage, advancing=[m for m in table.members if m in going_on])
            for table in tables
        ]
        shown = marked + shown
        # Whoever played in this stage went on from the one before it.
        going_on = {member for table in tables for member in table.members}
        stage -= 1
        tables = summaries((), [result for result in results if result.stage == stage])
    return shown


def headline(room: SavedRoom, stages: int) -> str:
    """What is going on in an event that isn't over, and what comes next."""
    stage = room.stage
    schedule = room.config.schedule
    assert schedule is not None
    ends_with_a_final = schedule.format == "knockout" or schedule.final
    is_final_next = ends_with_a_final and stage + 1 == stages

    if room.phase == "lobby":
        if room.config.start_at:
            return f"Check-in is open. Play starts when {room.config.start_at} are here."
        return "Check-in is open. Play starts on the organiser's word."

    if room.phase != "playing":
        following = "the final" if is_final_next else f"stage {stage + 1} of {stages}"
        if schedule.break_time == "wait":
            return f"Stage {stage} is over. Next: {following}, on the organiser's word."
        return f"Stage {stage} is over. Next: {following}."

    if ends_with_a_final and stage == stages:
        now = "Now: the final."
    else:
        now = f"Now: stage {stage} of {stages}."
    if stage == stages:
        then = "When every table has finished: the result."
    elif is_final_next:
        then = "When every table has finished: the final."
    else:
        then = f"When every table has finished: stage {stage + 1} of {stages}."
    return f"{now} {then}"


class Ending(NamedTuple):
    """The news that an event is over, as it is told of the winner and as it is said to them."""

    of_winner: str
    to_winner: str


class _WayToWin(NamedTuple):
    """One way to win, as it is told of an event that ran its course and of one that didn't."""

    in_full: Ending
    cut_short: Ending


_ON_POINTS = _WayToWin(
    Ending(
        "The tournament is over, and {winner} has won.", "The tournament is over, and you have won."
    ),
    Ending(
        "The tournament ended early, and {winner} has won.",
        "The tournament ended early, and you have won.",
    ),
)
_IN_THE_FINAL = _WayToWin(
    Ending(
        "The tournament is over, and {winner} has won the final, which decides the top places.",
        "The tournament is over, and you have won the final, which decides the top places.",
    ),
    Ending(
        "The tournament ended early, and {winner} has won the final, which decides the top places.",
        "The tournament ended early, and you have won the final, which decides the top places.",
    ),
)
_ON_TIE_BREAKS = _WayToWin(
    Ending(
        "The tournament is over, and {winner} is first on tie-breaks,"
        " as everybody at the last table was absent.",
        "The tournament is over, and you are first on tie-breaks,"
        " as everybody at the last table was absent.",
    ),
    Ending(
        "The tournament ended early, and {winner} is first on tie-breaks,"
        " as everybody at the last table was absent.",
        "The tournament ended early, and you are first on tie-breaks,"
        " as everybody at the last table was absent.",
    ),
)
_BY_KNOCKOUT = _WayToWin(
    Ending(
        "The tournament is over, and {winner} has won."
        " Places go by the stage reached and the last table played.",
        "The tournament is over, and you have won."
        " Places go by the stage reached and the last table played.",
    ),
    Ending(
        "The tournament ended early, and {winner} has won."
        " Places go by the stage reached and the last table played.",
        "The tournament ended early, and you have won."
        " Places go by the stage reached and the last table played.",
    ),
)


def ending(room: SavedRoom, winner: str, last_results: Sequence[Result]) -> Ending:
    """The headline of an event that is over: who has won, and how."""
    schedule = room.config.schedule
    assert schedule is not None
    if schedule.format == "swiss" and not schedule.is_extra_final(room.stage):
        how = _ON_POINTS
    elif all(placing.absent for result in last_results for placing in result.placings):
        how = _ON_TIE_BREAKS
    elif schedule.format == "knockout":
        how = _BY_KNOCKOUT
    else:
        how = _IN_THE_FINAL
    words = how.cut_short if room.cut_short else how.in_full
    return Ending(words.of_winner.format(winner=in_sentence(winner)), words.to_winner)


def _running(table: Table) -> TableSummary:
    saved = table.saved
    return TableSummary(
        table=saved.id,
        number=saved.number,
        round=saved.round,
        done=False,
        members=list(saved.seats),
        scores=list(saved.match.scores),
        cards=[len(hand) for hand in table.move_log.round.state.hands],
    )


def _done(result: Result) -> TableSummary:
    placings = result.placings
    return TableSummary(
        table=result.id,
        number=result.number,
        round=result.rounds,
        done=True,
        members=[placing.member for placing in placings],
        scores=[placing.score for placing in placings],
        cards=[0] * len(placings),
        absent=[placing.member for placing in placings if placing.absent],
        time_ran_out=result.time_ran_out,
    )
