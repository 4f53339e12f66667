"""The messages that a client sends. A client only asks, and the host decides."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from unoflip_net.engine.actions import Action
from unoflip_net.engine.rules import VERSION_1_OPTIONS, Rules, with_consequences
from unoflip_protocol.messages.guests import Guest
from unoflip_protocol.messages.succession import Port

Id = Annotated[int, Meta(ge=0, lt=2**53)]


class Message(Struct, tag_field="type"):
    """Anything that is sent in a frame. Its tag goes on the wire as the field "type"."""


class Ping(Message, tag="ping"):
    """A sign of life, from either end, when it has had nothing else to send."""


class Probe(Message, tag="probe"):
    """Asks for Info. A Hello may follow on the same connection."""


class Seen(Struct, frozen=True):
    """Where the last table update that a client had left off, so that it can be caught up."""

    table: Id
    prompt: Id
    moves: Id


class Hello(Message, tag="hello", omit_defaults=True):
    """Asks to join a game, or to come back to a seat in it."""

    version: int
    name: str = ""
    game: str | None = None  # refuse if this is another game
    token: str | None = None  # from an earlier Welcome
    code: str | None = None  # a one-time code for a seat
    pin: str | None = None
    watch: bool = False
    features: tuple[str, ...] = ()
    seen: Seen | None = None
    guest: Guest | None = None
    other_tokens: tuple[str, ...] = ()  # to try if `token` is unknown
    only_roster: bool = False  # don't come in, but ask which names of the sign-up list are free


class Admin(Message, tag="admin"):
    """A command from `unoflip admin`, with a key that only the host's user can read. Internal."""

    key: str
    command: str
    argument: str = ""
    words: tuple[str, ...] = ()  # for a command that takes several


class Request(Message, kw_only=True):
    """A message that the host answers with a Reply of the same id."""

    id: Id = 0


class Move(Request, tag="move"):
    """Makes a move. The host refuses it if `prompt` is no longer the table's latest."""

    table: Id
    prompt: Id
    action: Action


class Ready(Request, tag="ready"):
    """Says that the sender is ready for the next match or round. A latecomer is then dealt in."""

    ready: bool = True


class Chat(Request, tag="chat"):
    text: str


class Rename(Request, tag="rename"):
    """Changes the sender's name, in a single table's lobby."""

    name: str


class Back(Request, tag="back"):
    """Takes the seat back from the stand-in."""


class Watch(Request, tag="watch"):
    """Starts watching one of a tournament's tables, or with None, stops."""

    table: Id | None = None


class Leave(Request, tag="leave"):
    """Gives the seat to the stand-in at once. The token stays good while the seat exists."""


class SeatCode(Request, tag="seat_code"):
    """Asks for a one-time code for the sender's own seat."""


class AskToPause(Request, tag="ask_to_pause"):
    """Asks for a pause, for a player who doesn't run the table."""


class Answer(Request, tag="answer"):
    """Says yes or no to a Proposal."""

    proposal: Id
    yes: bool = False


class Typed(Request, tag="typed"):
    """Internal: the gateway's guest has pressed a key since this connection was made."""


class MovingRequest(Request):
    """A request about moving a table, or a seat at it, to another laptop."""


class CanHost(MovingRequest, tag="can_host"):
    """Offers the sender's laptop as a successor."""

    certificate: bytes
    signature: bytes  # without it, a client could collect the token hashes meant for another
    port: Port


class HandOver(MovingRequest, tag="hand_over"):
    """Asks this member's laptop to become the host."""

    member: Id


class TookOver(MovingRequest, tag="took_over"):
    """Answers a Handover with the new host's port, or with None if it didn't start."""

    port: Port | None = None


class Claim(MovingRequest, tag="claim"):
    """Asks for this member's empty seat."""

    member: Id


class KnowsLater(MovingRequest, tag="knows_later"):
    """The sender's copy of the game has this many rounds that the host lacks."""

    rounds: Id


class OwnerRequest(Request):
    """A request that is for whoever runs the table."""


class Start(OwnerRequest, tag="start"):
    pass


class AddBot(OwnerRequest, tag="add_bot"):
    level: str = "normal"


class Kick(OwnerRequest, tag="kick"):
    member: Id


class SetRules(OwnerRequest, tag="set_rules"):
    rules: Rules
    options: tuple[str, ...] = VERSION_1_OPTIONS  # the ones to set; a first client names none

    def applied_to(self, rules: Rules) -> Rules:
        """The given rules, with the options that this request names changed."""
        named = set(self.options).intersection(self.rules.__struct_fields__)
        changes = {name: getattr(self.rules, name) for name in named}
        return structs.replace(rules, **with_consequences(changes))


class Arrange(OwnerRequest, tag="arrange"):
    """Seats the lobby's players in this order, or with `shuffle`, in a random one."""

    seats: tuple[Id, ...] = ()  # members
    shuffle: bool = False


class AllowHints(OwnerRequest, tag="allow_hints"):
    """Lets one member have hints among people, or with `on` false, no longer."""

    member: Id
    on: bool = True


class Pause(OwnerRequest, tag="pause"):
    paused: bool = True


class Adjust(OwnerRequest, tag="adjust"):
    """Changes the table's pace or hints. None leaves a setting as it is."""

    pace: Annotated[float, Meta(ge=0, le=10)] | None = None
    hints: bool | None = None


class StandIn(OwnerRequest, tag="stand_in"):
    """Gives this member's seat to the stand-in."""

    member: Id


class EndMatch(OwnerRequest, tag="end_match"):
    pass


class Ssh(OwnerRequest, tag="ssh"):
    """Opens the host's laptop to ssh guests, or closes it. Only the founder may send it."""

    on: bool = True


class Web(OwnerRequest, tag="web"):
    """Opens the host's laptop to browsers, or closes it. Only the founder may send it."""

    on: bool = True


class Close(OwnerRequest, tag="close"):
    """Stops the host. A match under way can be resumed."""


class Unknown(Request, tag="unknown"):
    """What the decoder gives for a type, or a value, that this version doesn't have."""

    field: str = "type"


ClientMessage = (
    Ping
    | Probe
    | Hello
    | Admin
    | Move
    | Ready
    | Chat
    | Rename
    | Back
    | Watch
    | Leave
    | SeatCode
    | CanHost
    | HandOver
    | TookOver
    | Claim
    | KnowsLater
    | Answer
    | Typed
    | Start
    | AddBot
    | Kick
    | SetRules
    | Arrange
    | AllowHints
    | Pause
    | AskToPause
    | Adjust
    | StandIn
    | EndMatch
    | Ssh
    | Web
    | Close
    | Unknown
)
