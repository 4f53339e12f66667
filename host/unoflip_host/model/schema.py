"""What a game's file holds. Changing any of it needs a default or a migration."""

from typing import Literal

from msgspec import Struct

from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Card
from unoflip_net.engine.match import Match
from unoflip_net.engine.rules import Rules
from unoflip_protocol.messages.courses import Course, Stretches
from unoflip_protocol.messages.guests import Route
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import (
    Highlight,
    Role,
    RoomPhase,
    SheetLine,
    Standing,
    TableState,
)


class Schedule(Struct, kw_only=True):
    """The shape of a tournament."""

    format: Literal["swiss", "knockout"] = "swiss"
    stages: int = 4  # swiss: how many there are, not counting a final
    final: bool = False  # swiss: whether the leaders play one more table at the end
    advance: int = 1  # knockout: how many go on from each table
    table_size: int = 4
    stage_time: float = 1200  # seconds
    # Seconds between two stages, or "wait" for the organiser's word. None is the usual break.
    break_time: float | Literal["wait"] | None = None

    def is_extra_final(self, stage: int) -> bool:
        """Whether this stage is a swiss event's final, which gives places but no points."""
        return self.format == "swiss" and stage > self.stages


class Config(Struct, kw_only=True):
    """What a game was started with."""

    title: str
    rules: Rules
    pace: float = 0  # the seconds that a built-in bot takes over a move
    turn_time: float = 0  # seconds; 0 means no turn clock
    hints: bool = False  # whether players may ask for hints when they play against people
    pin: str | None = None
    bind: str | None = None
    port: int | None = None
    ssh: bool = False
    ssh_port: int | None = None  # None is the usual one, or any if that is busy
    web: bool = False
    web_port: int | None = None  # likewise
    solo: bool = False
    start_at: int | None = None  # start by itself when this many are seated
    matches: int | None = None  # close after this many matches
    schedule: Schedule | None = None  # only a tournament has one

    def is_open(self, route: Route) -> bool:
        """Whether guests are to be let in by this route."""
        return self.ssh if route == "ssh" else self.web

    def chosen_port(self, route: Route) -> int | None:
        return self.ssh_port if route == "ssh" else self.web_port

    def set_route(self, route: Route, *, is_open: bool, port: int | None) -> None:
        if route == "ssh":
            self.ssh, self.ssh_port = is_open, port
        else:
            self.web, self.web_port = is_open, port


class SavedRoom(Struct, kw_only=True):
    """A game's own record: all that belongs to no single member, table or result."""

    game: str  # its id
    config: Config
    phase: RoomPhase = "lobby"
    finished: bool = False  # there is nothing left to resume
    paused: bool = False  # by whoever runs the table, or by the organiser
    # In seconds since 1970. The file's own time won't do, as reading a database can change it.
    saved_at: float = 0
    began_at: float = 0  # when play began, in seconds since 1970
    clock: float = 0  # the time on the game's clock
    founder: int | None = None  # the id of the player on whose laptop the host runs
    members_made: int = 0
    tables_made: int = 0
    matches_played: int = 0
    stage: int = 0
    break_ends_at: float | None = None  # on the game's clock
    cut_short: bool = False  # the organiser finished it early
    barred: list[str] = []  # hashes of the latest tokens that were taken away
    standings: list[Standing] = []  # of a single table's last match
    certificate: str | None = None  # the fingerprint that its players' laptops trust
    rounds_scored: int = 0  # in all matches
    former_hosts: list[Laptop] = []  # oldest first; one that was kicked has no addresses
    lost_laptops: list[Laptop] = []  # of the latest players whose places lapsed
    began_headless: bool = False  # it began with no founder, and a player took it over
    # These two and `rounds_scored` make up a single table's `course`.
    stretches: Stretches = ()
    unattended_rounds: int = 0
    rounds_given: dict[str, int] = {}  # by fingerprint: the rounds in each laptop's latest copy
    moved_to: str | None = None  # where the game last went, until a round is scored here again
    # Where guests last came in. A browser can find its seat's key only at the same port.
    last_ports: dict[str, int] = {}  # by route
    seat_order: list[int] = []  # the members, as they were last arranged or dealt in
    # Every release keeps the host's state in these three. Only `life_cycle.py` uses them.
    inherited: bool = False
    void_deal: bool = False
    moved: bool = False

    @property
    def course(self) -> Course:
        return Course(self.rounds_scored, self.stretches, self.unattended_rounds)

    def set_course(self, course: Course) -> None:
        self.rounds_scored = course.rounds
        self.stretches = course.stretches
        self.unattended_rounds = course.unattended

    @property
    def hosted(self) -> bool:
        """Whether a player hosts the game. If none does, it is headless."""
        return self.founder is not None

    @property
    def began_hosted(self) -> bool:
        """Whether a player hosted the game at its start, whoever has hosted it since."""
        if self.began_headless:
            return False
        # A founder who started the game is its first member.
        return self.founder == 1 or bool(self.former_hosts)


class SavedMember(Struct, kw_only=True):
    id: int
    name: str
    role: Role = "player"
    bot: str | None = None
    token_hash: str | None = None
    left: bool = False  # they went on purpose, rather than losing the connection
    # Why the stand-in has the seat, unless they left or are out.
    stand_in: Literal["idle", "absent"] | None = None
    wants_seat: bool = False  # a latecomer who asked to be dealt in
    remote: bool = False  # last connected from another machine
    route: Literal["client", "ssh"] | None = None  # how they last connected, if it was recorded
    browser_key_hash: str | None = None  # if that was in a browser, whose route is "client"
    lot: float = 0  # a random number, which is the last tie-break
    laptop: Laptop | None = None  # set if their laptop can take over as the host
    # How a guest comes back: a key's fingerprint with their user name, or a code.
    ssh_key: tuple[str, str] | None = None
    code_hash: str | None = None
    program: bool = False  # a bot that joined from outside
    wins: int = 0  # the matches that they have won at a single table
    hints: bool = False  # they may have hints, even if the others may not
    penalty: int = 0  # the points taken off their total in a tournament
    dropped: bool = False  # taken out of the game, rather than knocked out
    dropped_token_hash: str | None = None  # of the token that a readmission makes good again
    let_through: int = 0  # the stage of a knockout from which they go on, whatever its result


class SavedTable(Struct, kw_only=True):
    """A match that is under way. The moves of its current round are saved apart from it."""

    id: int
    number: int
    seats: list[int]  # the members' ids
    match: Match
    ends_at: float | None = None  # on the game's clock
    state: TableState = "playing"
    round: int = 0
    deck: list[Card] = []  # as the current round was dealt from it
    first_prompt: int = 0  # the number of the current round's first prompt
    # By member, over the finished rounds: the moves that they made, less those made for them.
    attendance: dict[int, int] = {}
    departed: list[Standing] = []  # those who were taken out of the match, latest first
    sheet: list[SheetLine] = []
    highlights: list[Highlight] = []
    time_ran_out: bool = False


class SavedMove(Struct, omit_defaults=True, gc=False):
    seat: int
    action: Action
    at: float  # on the game's clock
    covered: bool = False  # made by the stand-in or the clock
    shuffles: list[list[Card]] = []  # the order of each pile that this move had shuffled


class Result(Struct, kw_only=True):
    """The result of one table's match. A bye is a result with one placing."""

    id: int
    stage: int
    number: int  # the table's, or 0 for a bye
    rounds: int
    placings: list[Standing]  # best first
    time_ran_out: bool = False  # before its last round was over


class SavedRound(Struct, kw_only=True):
    """A round that is over."""

    id: int
    stage: int  # at a single table, the number of the match
    table: int  # the table's number in its stage
    round: int
    seats: list[int]  # the members' ids
    record: bytes  # JSON, compressed


class Signup(Struct, kw_only=True):
    """A name on the sign-up list. An entrant of that name has checked in."""

    id: int
    name: str
    seed: int | None = None
    listed_as: str = ""  # the name on the sheet, even if the organiser has changed it since
    struck: bool = False  # taken off the list
    added: bool = False  # by the organiser, so it stays when a sheet without it is read


class Earlier(Struct, kw_only=True, omit_defaults=True):
    """What a correction changed, as it was before."""

    member: int | None = None
    name: str | None = None
    signup: Signup | None = None
    penalty: int | None = None
    dropped: bool | None = None  # before a readmission: True if dropped, False if knocked out
    let_through: int | None = None  # before a loser was let through, who was not yet out
    result: Result | None = None


class Change(Struct, kw_only=True):
    """Something that the organiser did."""

    id: int
    at: float = 0  # seconds since 1970
    stage: int
    command: str
    text: str
    earlier: Earlier | None = None  # if it can be undone
    undone: bool = False


class SavedGame(Struct):
    """All that a game's file holds."""

    room: SavedRoom
    members: list[SavedMember] = []
    tables: list[SavedTable] = []
    moves: dict[int, list[SavedMove]] = {}  # by table, for its current round
    results: list[Result] = []
    rounds: list[SavedRound] = []
    signups: list[Signup] = []
    changes: list[Change] = []

    @property
    def clock(self) -> float:
        """The latest time that was saved. A move is saved without the room, so it may be later."""
        last_moves = [moves[-1].at for moves in self.moves.values() if moves]
        return max([self.room.clock, *last_moves])


def corrected_results(changes: list[Change]) -> set[int]:
    """The ids of the results whose correction stands."""
    standing = (change.earlier for change in changes if not change.undone)
    return {earlier.result.id for earlier in standing if earlier and earlier.result}
