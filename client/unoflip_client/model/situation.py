"""What a client knows of its game, from the newest news of each kind."""

from dataclasses import dataclass, field

from unoflip_client.model.news import (
    CopiesCompared,
    HostChanged,
    LaterCopy,
    News,
    OutOfReach,
    Status,
    StatusChanged,
)
from unoflip_client.model.plan import Applicant
from unoflip_client.model.recent import Recent
from unoflip_net.errors import UnoflipError
from unoflip_net.text import in_sentence
from unoflip_protocol.messages.updates import MemberView, RoomUpdate, TableUpdate, Welcome


def awaits_viewer(table: TableUpdate) -> bool:
    return table.view.my_turn and not (table.paused or table.stood_in)


@dataclass
class Situation:
    applicant: Applicant
    started_host: bool
    status: Status = "connecting"
    trouble: str = ""  # why there is no connection
    lost: OutOfReach | None = None
    later: LaterCopy | None = None  # this laptop's copy, if it has rounds that the host lacks
    game: str | None = None
    member: int | None = None
    code: str = ""  # with which an ssh guest can come back
    host_features: tuple[str, ...] = ()
    room: RoomUpdate | None = None
    table: TableUpdate | None = None
    recent: Recent = field(default_factory=Recent)  # at that table
    # When the room's and the table's updates arrived. Their countdowns run from then.
    room_at: float = 0
    table_at: float = 0

    def hear(self, news: News, now: float) -> None:
        match news:
            case TableUpdate():
                self.table = news
                self.table_at = now
                self.recent.follow(news)
            case RoomUpdate():
                self.room = news
                self.room_at = now
            case Welcome():
                self.game = news.game
                self.member = news.member
                self.host_features = news.features
                self.code = news.code or self.code
                self.table = None
            case StatusChanged(status, message):
                self.status = status
                self.trouble = message if status == "reconnecting" else ""
                self.lost = self.later = None
            case OutOfReach():
                self.lost = news
            case CopiesCompared(later):
                self.later = later
            case HostChanged(started_here):
                self.started_host = started_here

    @property
    def cut_off(self) -> bool:
        return self.status == "reconnecting"

    @property
    def is_my_turn(self) -> bool:
        """Whether the table is waiting for this player's move."""
        return not self.cut_off and self.table is not None and awaits_viewer(self.table)

    @property
    def title(self) -> str:
        """The title of the window or the tab."""
        return "YOUR TURN - UNO Flip" if self.is_my_turn else "UNO Flip"

    @property
    def is_founder(self) -> bool:
        return self.room is not None and self.room.founder == self.member

    @property
    def is_moving(self) -> bool:
        """Whether the table is being passed to another host."""
        return self.room is not None and self.room.handing_over

    def name_of(self, member_id: int | None) -> str | None:
        """A member's name as it stands in a sentence, or None if there is no such member."""
        members = self.room.members if self.room else []
        return next((in_sentence(m.name) for m in members if m.id == member_id), None)

    def require_table(self) -> TableUpdate:
        if self.table is None:
            raise UnoflipError("No round is being played just now.")
        return self.table

    @property
    def me(self) -> MemberView | None:
        members = self.room.members if self.room else []
        return next((member for member in members if member.id == self.member), None)

    @property
    def is_owner(self) -> bool:
        return self.room is not None and self.room.owner == self.member

    @property
    def is_solo(self) -> bool:
        return self.room is not None and not self.room.addresses

    @property
    def has_company(self) -> bool:
        """Whether any other person is connected."""
        members = self.room.members if self.room else []
        return any(m.connected and not m.bot and m.id != self.member for m in members)

    @property
    def match_is_under_way(self) -> bool:
        """Whether this is a single table in the middle of a match."""
        room, table = self.room, self.table
        dealt = table is not None and table.state != "match_over"  # before the room says so
        return room is not None and room.kind == "table" and (room.phase == "playing" or dealt)

    @property
    def starts_at_once(self) -> bool:
        """Whether this is a solo game before its first match, which needs no lobby."""
        return self.room is not None and self.is_owner and self.is_solo and not self.room.standings

    @property
    def resume_command(self) -> str:
        """The command that continues this table on the machine that hosts it."""
        return f"unoflip {'solo' if self.is_solo else 'host'} --resume {self.game}"
