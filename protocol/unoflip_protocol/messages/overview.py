"""A tournament as its organiser's desk is shown it. It is internal, and holds no card."""

from typing import Literal

from msgspec import Struct

from unoflip_net.engine.rules import Rules
from unoflip_net.text import listed, minutes_and_seconds
from unoflip_protocol.messages.updates import PauseCause, RoomPhase

# locked: on a phone that is locked. out: knocked out.
EntrantState = Literal["here", "bot", "locked", "away", "stand_in", "withdrawn", "dropped", "out"]
STATE_WORDS: dict[EntrantState, str] = {
    "here": "here",
    "bot": "bot",
    "locked": "phone locked",
    "away": "away",
    "stand_in": "away: stand-in",
    "withdrawn": "withdrew",
    "dropped": "dropped",
    "out": "knocked out",
}
PRESENT = ("here", "bot", "locked")
ABSENT = ("away", "stand_in")
LEFT_EARLY = ("withdrawn", "dropped")  # the standings say so
OUT = (*LEFT_EARLY, "out")
NOTABLE_WAIT_SECONDS = 5  # a shorter one is only somebody thinking


class Entrant(Struct, array_like=True):
    id: int
    name: str
    state: EntrantState
    points: int
    penalty: int
    tie_break: str


class SeatFacts(Struct, array_like=True):
    member: int
    score: int
    place: int = 0  # once the table is done, like `absent`
    absent: bool = False


class TableFacts(Struct, array_like=True, kw_only=True):
    id: int
    stage: int
    number: int  # 0 for a bye
    done: bool
    round: int  # the one that is being played, or how many were
    seats: list[SeatFacts]
    time_ran_out: bool = False
    corrected: bool = False
    awaited: list[int] = []  # the members who keep it waiting
    seconds_waited: float = 0


class ChangeFacts(Struct, array_like=True):
    number: int
    at: float  # seconds since 1970
    text: str
    undone: bool


class Overview(Struct, kw_only=True):
    game: str
    title: str
    rules: Rules
    is_knockout: bool
    phase: RoomPhase
    paused: PauseCause | None
    headline: str
    stage: int
    stages: int
    seconds_left: float | None
    ways_in: list[str]
    entrants: list[Entrant]  # best first
    expected: list[str]
    entry_open: bool  # whether those who are expected would still get to play
    struck: list[str]  # taken off the sign-up list
    tables: list[TableFacts]  # of this stage; each earlier one is asked for by itself
    changes: list[ChangeFacts]  # the latest
    undoable: ChangeFacts | None  # the change that `undo` would take back
    can_redraw: bool


class StageTables(Struct):
    tables: list[TableFacts]


def head_counts(states: list[EntrantState]) -> list[str]:
    """How many entrants are here, and any who are out or away, as in "4 here"."""
    counts = [f"{len([state for state in states if state in PRESENT])} here"]
    for word, group in (("out", OUT), ("away", ABSENT)):
        if number := len([state for state in states if state in group]):
            counts.append(f"{number} {word}")
    return counts


def wait_words(names: list[str], seconds: float) -> str:
    """Whom a table has waited for, and how long. It is empty if that isn't worth saying."""
    if not names or seconds < NOTABLE_WAIT_SECONDS:
        return ""
    return f"has waited {minutes_and_seconds(int(seconds))} for {listed(names)}"
