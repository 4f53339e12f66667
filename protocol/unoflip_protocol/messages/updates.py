"""The messages that a host sends. Each update is whole: none builds on an earlier one."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from unoflip_net.engine.cards import Face
from unoflip_net.engine.events import Event
from unoflip_net.engine.rules import Rules, Seat
from unoflip_net.engine.view import View
from unoflip_net.records import Record
from unoflip_protocol.limits import MAX_LAPTOPS, MAX_MISSED
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.outlines import Outline, Score
from unoflip_protocol.messages.requests import Id, Message, Ping
from unoflip_protocol.messages.succession import Fingerprint, Laptop, Lineage, Port

GameId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Code = Annotated[str, Meta(pattern=r"\A[0-9A-Z]{1,32}\Z")]
Kind = Literal["table", "tournament"]
# break: between a tournament's stages. over: a tournament has its winner.
RoomPhase = Literal["lobby", "playing", "break", "over"]
# owner: by the owner or the organiser. waiting: for players who were cut off.
PauseCause = Literal["owner", "waiting"]
# waiting: came mid-match, and is dealt in once ready. out: withdrawn or knocked out.
Role = Literal["player", "waiting", "spectator", "out"]
# away: the connection is lost, and the stand-in has not yet taken over.
Presence = Literal["here", "away", "stand_in", "bot"]
TableState = Literal["playing", "round_over", "match_over"]


class Headcount(Struct):
    """What two hosts of one game compared before rounds had ids.

    Newer hosts compare a Contender instead, but every host reads `yields_to`.
    """

    connected: list[str]  # a tag for each seat whose holder is here
    attended: bool  # its hosting player could be asked
    dormant: bool = False  # it was resumed or has woken, and no remote player has come since
    yields_to: Fingerprint | None = None


class Contender(Struct):
    """What two hosts of one game compare, to decide which of them goes on.

    Anybody can ask for it, so its outline has a tag in place of each name.
    """

    course: Course
    outline: Outline
    attended: bool  # its hosting player could be asked
    names: dict[str, str] = {}  # by tag; a private table gives none


class Info(Message, tag="info", omit_defaults=True):
    """The answer to a Probe: what anybody may know of a game without joining it."""

    version: int
    game: GameId
    title: str
    kind: Kind
    phase: RoomPhase
    players: Id
    capacity: Id
    private: bool  # it needs a PIN
    former_hosts: Lineage = ()
    rounds: Id = 0  # scored in the whole game
    headcount: Headcount | None = None
    ssh_port: Port | None = None
    contender: Contender | None = None
    web_port: Port | None = None

    @property
    def course(self) -> Course:
        """The host's course. A host from before rounds had ids tells only how many there are."""
        return self.contender.course if self.contender else Course(self.rounds)


class Welcome(Message, tag="welcome"):
    """The answer to a Hello that is let in."""

    version: int
    game: GameId
    member: Id
    name: str  # with a number added, if somebody had it already
    token: Annotated[str, Meta(max_length=128)]
    features: tuple[str, ...] = ()
    watching: bool = False  # the member only looks on, so the token is for no seat
    code: Code | None = None  # with which an ssh guest can come back


class Bye(Message, tag="bye", omit_defaults=True):
    """The host closes the connection. Only after "suspended" should a client try again."""

    reason: str
    message: str
    to: Laptop | None = None  # where a game has moved
    suggestion: str | None = None  # the name of an empty seat that an ssh guest's key opens
    may_return: bool = False  # a dropped entrant's token is good again if they are readmitted
    # To choose from: the names not yet taken on the sign-up list, or those of phones' empty seats.
    names: list[str] = []
    given_up: bool = False  # whoever ran this table agreed to give up the rounds that only it has
    command: str = ""  # what an ssh guest must run to follow a game that has moved
    page: str = ""  # where a browser must go to follow it
    code: Code | None = None  # which opens that browser's seat there


class Reply(Message, tag="reply", omit_defaults=True):
    """The answer to a Request. `error` is None if the request was carried out."""

    id: Id
    error: str | None = None
    message: str = ""
    code: Code | None = None  # for a SeatCode


class Said(Message, tag="said"):
    """A line of chat, or a notice from the host if it has no name."""

    name: str | None
    text: str
    announcement: bool = False  # the organiser's own words
    prominent: bool = False  # a notice that must not scroll away unread


class AdminReply(Message, tag="admin_reply"):
    ok: bool
    message: str
    data: dict[str, Any] = {}


class MemberView(Struct):
    id: Id
    name: str
    role: Role
    connected: bool
    ready: bool
    bot: str | None = None  # the level of a host's bot
    wins: Id = 0  # matches, at a single table
    hints: bool = False  # they may have hints, even if the others may not


class Standing(Struct):
    member: Id
    name: str
    score: Score
    place: Id  # from 1; tied players share one
    absent: bool = False  # they missed the match, or were sent away from it
    partner: Id | None = None  # the member with whom they scored


class TableSummary(Struct, omit_defaults=True):
    """One table of a tournament. `members`, `scores` and `cards` are by seat."""

    table: Id
    number: Id
    round: Id
    done: bool
    members: list[Id]
    scores: list[Score]
    cards: list[Id]
    absent: list[Id] = []  # members, once it is done
    stage: Id = 0  # only in a bracket
    advancing: list[Id] = []  # only in a bracket: the members who go on to the next stage
    time_ran_out: bool = False  # once it is done


class TieBreak(Struct):
    """What puts an entrant above or below a neighbour in the standings, where points don't."""

    member: Id
    by: str  # "final", "stage", "table", "opponents", "wins", "score" or "lot"
    value: Annotated[float, Meta(ge=0, le=1e12)] | None = None


class Progress(Struct):
    """How far a tournament is."""

    stage: Id  # 0 before the first
    stages: Id
    headline: str  # what is going on, and what comes next
    seconds_left: Seconds | None  # of the stage or the break
    tables: list[TableSummary]
    entry_open: bool = False
    expected: list[str] = []  # on the sign-up list, and not yet checked in
    tie_breaks: list[TieBreak] = []
    bracket: list[TableSummary] = []  # a knockout's latest stages; a bye is number 0


class Proposal(Struct, frozen=True):
    """A question to one member. Its kind is "handover", "seat", "merge" or "pause"."""

    id: Id
    kind: str
    to: Id
    by: Id | None  # who hands over, hosts the game too, or asks
    seat: Id | None = None
    here: Outline | None = None  # in a merge, the two tables
    there: Outline | None = None


class RoomUpdate(Message, tag="room"):
    """Everything about a game except the cards: its settings, members and standings."""

    title: str
    kind: Kind
    phase: RoomPhase
    rules: Rules
    turn_time: Seconds  # 0 means that there is no turn clock
    pace: Seconds  # 0 asks clients to drop cosmetic waits too
    private: bool
    addresses: list[str]  # ADDRESS:PORT, for `unoflip join`
    members: list[MemberView]
    owner: Id | None
    paused: PauseCause | None
    standings: list[Standing]  # of the last match, or the tournament so far
    progress: Progress | None = None
    ssh_port: Port | None = None
    founder: Id | None = None  # the hosting player
    successors: list[Id] = []  # whom the table can be handed to
    handing_over: bool = False  # the host is handing over, or giving way to another host
    proposals: list[Proposal] = []
    hints: bool = False  # whether hints are allowed when several people play
    paused_for: Id | None = None  # the player who paused a table that nobody runs
    missing_guests: list[Id] = []  # seated guests who must connect over ssh again
    web_port: Port | None = None
    missing_phones: list[Id] = []  # seated guests who must open this host's page
    locked_phones: list[Id] = []  # they count as connected, but their seats can be asked for
    seats: list[Id] = []  # in a single table's lobby: who would be dealt in, in their order


class Player(Struct, gc=False):
    member: Id
    name: str
    score: Score
    presence: Presence
    gain: Score = 0  # in the round that just ended
    ready: bool = False  # for the next round
    wins: Id = 0
    hints: bool = False  # as in MemberView


class SheetLine(Struct):
    """A round's scores, by seat."""

    round: Id
    members: list[Id]
    gains: list[Score]
    totals: list[Score]


class Highlight(Struct):
    kind: str  # "drew", "recovered" or "flips" in one round; "bluffs" or "catches" in all
    member: Id | None
    amount: Id
    round: Id = 0


class MissedMove(Struct, gc=False):
    """A move, or the deal, that happened while the viewer's connection was lost."""

    events: tuple[Event, ...]
    top: Face  # the top card after the move
    stand_in: bool = False  # the stand-in made this move for the viewer


class TableUpdate(Message, tag="table", omit_defaults=True):
    """One table as one viewer may see it, and the events that led to this state."""

    table: Id  # one match; never used again within a game
    round: Id  # from 1
    prompt: Id  # a Move names the prompt that it answers
    state: TableState
    players: list[Player]  # by seat
    view: View
    events: tuple[Event, ...]
    paused: PauseCause | None = None
    seconds_left: Seconds | None = None  # for the prompt, or until the next round
    stage_left: Seconds | None = None
    catch_in: Seconds = 0  # until a catch is accepted
    standings: list[Standing] = []  # once the match is over
    held_up: bool = False  # play has stood still so long that any player may ask to go on
    moves: Id = 0  # in this round so far
    missed: Annotated[list[MissedMove], Meta(max_length=MAX_MISSED)] = []  # the latest missed moves
    missed_before: Id = 0  # how many earlier moves were missed too
    sheet: list[SheetLine] = []  # once the match is over
    highlights: list[Highlight] = []  # once the match is over

    @property
    def stood_in(self) -> bool:
        """Whether the stand-in has the viewer's seat."""
        return self.view.seat is not None and self.players[self.view.seat].presence == "stand_in"


class RoundRecord(Message, tag="record"):
    """A finished round's record. Each seat gets it after the update that ends the round."""

    table: Id
    round: Id
    seat: Seat
    record: Record
    course: Course | None = None  # at a single table; it ends with this round


class Standby(Message, tag="standby"):
    """What a client needs to carry on without this host. It holds no card."""

    title: str
    hosts: Lineage  # every host that the game has had, ending with the sender
    laptops: Annotated[list[Laptop], Meta(max_length=MAX_LAPTOPS)]  # the sender's comes first
    rounds: Id
    game: bytes = b""  # for a successor to start its host from
    is_here: bool = False  # the host runs on the receiver's own laptop
    course: Course | None = None
    outline: Outline | None = None


class Handover(Message, tag="handover"):
    """The whole game, to the laptop whose player has agreed to host it."""

    game: bytes


HostMessage = (
    Ping
    | Info
    | Welcome
    | Bye
    | Reply
    | Said
    | AdminReply
    | RoomUpdate
    | TableUpdate
    | RoundRecord
    | Standby
    | Handover
)
