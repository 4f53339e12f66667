"""Moving the table or a seat to another laptop: what a player may ask for, and is asked."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from unoflip_client.model.news import News, OutOfReach
from unoflip_client.model.situation import Situation
from unoflip_net.text import counted, in_sentence, name_key
from unoflip_protocol.features import SEAT_CODES, SUCCESSION
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.requests import Answer, Claim, HandOver, Leave, Request
from unoflip_protocol.updates import MemberView, Proposal, RoomUpdate, Said


class Offer(NamedTuple):
    """A question that stops nothing: the game goes on until it is answered."""

    id: Hashable
    text: str
    deed: str  # it completes "Say yes to ..."
    yes: Request | None  # None takes over
    no: Request | None = None

    @property
    def takes_over(self) -> bool:
        return self.yes is None


def successors(situation: Situation) -> list[MemberView]:
    """Whom this player can hand the table to."""
    room = situation.room
    if room is None or situation.cut_off or not situation.is_founder:
        return []
    return [member for member in room.members if member.id in room.successors]


def empty_seats(situation: Situation) -> list[MemberView]:
    """Those that this player could use, having no cards of their own."""
    room, me = situation.room, situation.me
    if room is None or me is None or situation.guest.watch or situation.is_founder:
        return []
    if me.role == "player" and situation.match_is_under_way:
        return []
    seats = [m for m in room.members if m.role in ("player", "waiting") and m.id != room.founder]
    return [seat for seat in seats if not seat.connected]


def can_claim(situation: Situation) -> bool:
    """Whether there is anybody in the game to agree."""
    room = situation.room
    hosted = room is not None and room.founder is not None and not situation.is_owner
    return hosted and SUCCESSION in situation.host_features


def has_seat_code(situation: Situation) -> bool:
    me, offered = situation.me, SEAT_CODES in situation.host_features and not situation.is_solo
    return offered and me is not None and me.role in ("player", "waiting")


def code_text(situation: Situation, code: str) -> str:
    command = " ".join(["unoflip join", *(situation.room.addresses[:1] if situation.room else [])])
    over_ssh = " (or over ssh, type the code for your name)" * bool(
        situation.room and situation.room.ssh_port
    )
    return f"To move your seat, run this on the other laptop: {command} --code {code}{over_ssh}"


def why_no_takeover(situation: Situation) -> str:
    if situation.guest.ssh:
        return "Only a laptop with unoflip installed can take over."
    if situation.room and SUCCESSION not in situation.host_features:
        return "This game can't be taken over: only its host can resume it."
    if situation.lost:
        return "This laptop has no copy of the game to host it from."
    return f"You can take over once the host has been out of reach for {TAKEOVER_SECONDS} seconds."


def absence_text(situation: Situation) -> str:
    """For a player who can only wait."""
    if situation.lost is None:
        return situation.trouble
    if situation.started_host:
        return f"{_how_long(situation, situation.lost)} Quit, and run `{situation.resume_command}`."
    return f"{_how_long(situation, situation.lost)} Trying again..."


def _how_long(situation: Situation, lost: OutOfReach) -> str:
    seconds = lost.seconds
    span = counted(seconds, "second") if seconds < 120 else counted(seconds // 60, "minute")
    which = f' of "{lost.title}"' * (situation.room is None)
    return f"The host{which} has been out of reach for {span}."


class Moving:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._answered: set[Hashable] = set()  # on this connection
        self._accepted = False
        self._namesake: int | None = None  # the empty seat that had the player's name on arrival
        self._exit: Literal["stay", "asked", "handing_over"] = "stay"  # quitting by a handover

    @property
    def offer(self) -> Offer | None:
        situation = self._situation
        if lost := situation.lost:
            return self._takeover(lost) if lost.can_take_over else None
        if situation.room is None or situation.status != "connected":
            return None
        asked = [p for p in situation.room.proposals if p.to == situation.member]
        offers = filter(None, [*map(self._worded, asked), self._own_seat()])
        return next((offer for offer in offers if offer.id not in self._answered), None)

    def take_consent(self) -> bool:
        """To host the table, once: no host may start a program on this laptop unasked."""
        accepted, self._accepted = self._accepted, False
        return accepted

    def answer(self, offer: Offer, *, yes: bool) -> Request | None:
        self._answered.add(offer.id)
        self._accepted |= yes and isinstance(offer.id, Proposal) and offer.id.kind == "handover"
        if offer.id == "seat":
            self._namesake = None
        return offer.yes if yes else offer.no

    def hand_over(self, member: int, *, then_leave: bool) -> HandOver:
        self._exit = "asked" if then_leave else "stay"
        return HandOver(member)

    def new_connection(self) -> None:
        self._answered, self._accepted = set(), False

    def follow(self, room: RoomUpdate, *, first: bool) -> list[News | Request]:
        situation = self._situation
        if first:
            return self._look_for_namesake(room)
        if self._exit == "asked" and room.handing_over:
            self._exit = "handing_over"
        elif self._exit == "handing_over" and not room.handing_over:
            self._exit = "stay"
            return [] if situation.is_founder else [Leave()]
        return []

    def _look_for_namesake(self, room: RoomUpdate) -> list[News | Request]:
        situation, me = self._situation, self._situation.me
        asked_for = name_key(situation.guest.name)
        seat = next((m for m in empty_seats(situation) if name_key(m.name) == asked_for), None)
        if seat is None or me is None or any(p.by == me.id for p in room.proposals):
            return []
        if can_claim(situation):
            self._namesake = seat.id
            return []
        advice = (
            f"{in_sentence(seat.name)}'s seat is empty. If it is yours, ask for a code"
            " (`unoflip admin reseat` on the hosting machine), and join with that."
        )
        return [Said(None, advice, prominent=True)]

    def _own_seat(self) -> Offer | None:
        situation = self._situation
        seat = next((m for m in empty_seats(situation) if m.id == self._namesake), None)
        if seat is None or (situation.match_is_under_way and not situation.table):
            return None
        text = f"{in_sentence(seat.name)}'s seat is empty. Is it yours?"
        return Offer("seat", text, "ask for it", Claim(seat.id))

    def _takeover(self, lost: OutOfReach) -> Offer:
        text = f"{_how_long(self._situation, lost)} You can wait"
        if lost.is_here:
            return Offer("takeover", f"{text}, but it ran on this laptop.", "start it again", None)
        room, table = self._situation.room, self._situation.table
        if room is None or (table and table.state == "playing"):  # with no room, it isn't known
            text += ", which keeps the round,"
        return Offer("takeover", f"{text} or host the game yourself.", "take over", None)

    def _worded(self, proposal: Proposal) -> Offer | None:
        by, seat = map(self._situation.name_of, (proposal.by, proposal.seat))
        match proposal.kind:
            case "handover":
                text, deed = f"{by} asks you to host the table on your laptop.", "accept"
            case "seat":
                text, deed = f"{by} asks for {seat}'s empty seat.", "agree"
            case "pause":
                text, deed = f"{by} asks for a pause.", "pause"
            case "merge":
                where = f"{by}'s laptop" if by else "A laptop that this host doesn't know"
                text = f"{where} hosts this game too, so one table must give way."
                deed = "go there, and play on from its scores"
            case _:
                return None
        return Offer(proposal, text, deed, Answer(proposal.id, True), Answer(proposal.id, False))
