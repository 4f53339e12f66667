"""Moving the table or a seat to another laptop: what a player may ask for, and is asked."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from unoflip_client.model.news import LaterCopy, News, OutOfReach
from unoflip_client.model.situation import Situation
from unoflip_net.text import counted, in_sentence, name_key
from unoflip_protocol.features import COURSES, SEAT_CODES, SUCCESSION
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages.outlines import Outline, comparison, describe
from unoflip_protocol.messages.requests import (
    Answer,
    Chat,
    Claim,
    HandOver,
    KnowsLater,
    Leave,
    Request,
)
from unoflip_protocol.messages.updates import MemberView, Proposal, RoomUpdate, Said

Purpose = Literal["answer", "host", "take_over", "return_to_copy"]


class Offer(NamedTuple):
    """A question that stops nothing: the game goes on until it is answered."""

    id: Hashable
    purpose: Purpose  # what a yes does besides sending `yes`; "answer" does no more
    text: str
    deed: str  # it completes "Say yes to ..."
    yes: Request | None = None
    no: Request | None = None
    details: tuple[str, ...] = ()  # paragraphs to read before answering

    @property
    def takes_over(self) -> bool:
        return self.purpose in ("take_over", "return_to_copy")

    def paragraphs(self, say_yes: str, no: str) -> list[str]:
        """In a front end's words for the answers, such as "Press y" and "n"."""
        if self.purpose == "take_over":  # not answering is waiting
            how = f"{say_yes} to {self.deed}."
        elif self.purpose == "return_to_copy":
            how = f"{say_yes} to {self.deed}, or {no} to keep it for later."
        else:
            how = f"{say_yes} to {self.deed}, or {no}."
        return [self.text, *self.details, how] if self.details else [f"{self.text} {how}"]


def successors(situation: Situation) -> list[MemberView]:
    """Whom this player can hand the table to."""
    room = situation.room
    if room is None or situation.cut_off or not situation.is_founder:
        return []
    return [member for member in room.members if member.id in room.successors]


def empty_seats(situation: Situation) -> list[MemberView]:
    """Those that this player could use, having no cards of their own."""
    room, me = situation.room, situation.me
    if room is None or me is None or situation.applicant.watch or situation.is_founder:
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
    text = f"To move your seat, run this on the other laptop: {command} --code {code}"
    if situation.room and situation.room.ssh_port:
        text += " (or over ssh, type the code for your name)"
    return text


def why_no_takeover(situation: Situation) -> str:
    if situation.applicant.ssh:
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
    which = f' of "{lost.title}"' if situation.room is None else ""
    return f"The host{which} has been out of reach for {span}."


GIVING_UP = "This laptop can then no longer go on from those rounds. Your history keeps them."


def later_text(later: LaterCopy) -> str:
    return f"This laptop knows of {counted(later.kept.own_rounds, 'round')} that this table lacks."


class Moving:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._answered: set[Hashable] = set()  # on this connection
        self._accepted = False
        self._told_of: Outline | None = None  # the later copy that this host has heard of
        self._search: Literal["open", "over"] = "open"  # for an empty seat of the player's own
        self._not_mine: set[int] = set()
        self._exit: Literal["stay", "asked", "handing_over"] = "stay"  # quitting by a handover

    @property
    def offer(self) -> Offer | None:
        """The most pressing of those that are open."""
        situation = self._situation
        if lost := situation.lost:
            return self._takeover(lost) if lost.can_take_over else None
        if situation.room is None or situation.status != "connected":
            return None
        asked = [p for p in situation.room.proposals if p.to == situation.member]
        offers = [*map(self._worded, asked), self.later_copy, self._own_seat()]
        return next((offer for offer in offers if offer and offer.id not in self._answered), None)

    def take_consent(self) -> bool:
        """To host the table, once: no host may start a program on this laptop unasked."""
        accepted, self._accepted = self._accepted, False
        return accepted

    def answer(self, offer: Offer, *, yes: bool) -> Request | None:
        self._answered.add(offer.id)
        if yes and offer.purpose == "host":
            self._accepted = True
        if isinstance(offer.yes, Claim):
            self._not_mine.add(offer.yes.member)
            self._search = "over" if yes else "open"
        return offer.yes if yes else offer.no

    def hand_over(self, member: int, *, then_leave: bool) -> HandOver:
        self._exit = "asked" if then_leave else "stay"
        return HandOver(member)

    def new_connection(self) -> None:
        self._answered, self._accepted, self._told_of = set(), False, None

    def follow(self, room: RoomUpdate) -> list[News | Request]:
        if self._exit == "asked" and room.handing_over:
            self._exit = "handing_over"
        elif self._exit == "handing_over" and not room.handing_over:
            self._exit = "stay"
            return [] if self._situation.is_founder else [Leave()]
        return self._advise_on_code()

    def tell_of_later_copy(self) -> list[News | Request]:
        """Whoever runs the table hears of it once, and so does a player who gets no offer."""
        situation, later = self._situation, self._situation.later
        if later is None or later.kept == self._told_of:
            return []
        self._told_of, rounds = later.kept, later.kept.own_rounds
        outputs: list[News | Request] = []
        if not later.can_take_over:
            outputs.append(Said(None, later_text(later), prominent=True))
        if COURSES in situation.host_features:
            outputs.append(KnowsLater(rounds))
        else:  # an older host can pass on only chat
            outputs.append(Chat(f"(Automatic message) {later_text(later)}"))
        return outputs

    def _likely_seat(self) -> MemberView | None:
        """An empty seat that has the player's name; or any, if they came with a stale code."""
        situation = self._situation
        room, applicant = situation.room, situation.applicant
        if room is None or self._search == "over":
            return None
        if any(p.kind == "seat" and p.by == situation.member for p in room.proposals):
            return None
        seats = [seat for seat in empty_seats(situation) if seat.id not in self._not_mine]
        namesakes = [seat for seat in seats if name_key(seat.name) == name_key(applicant.name)]
        if applicant.ssh and applicant.ssh.lost_code:
            guests = [seat for seat in seats if seat.id in room.missing_guests]
            return next(iter(namesakes + guests + seats), None)
        return next(iter(namesakes), None)

    def _advise_on_code(self) -> list[News | Request]:
        """Where nobody in the game can give a seat away."""
        if can_claim(self._situation) or (seat := self._likely_seat()) is None:
            return []
        self._search = "over"
        advice = (
            f"{in_sentence(seat.name)}'s seat is empty. If it is yours, ask for a code"
            " (`unoflip admin reseat` on the hosting machine), and join with that."
        )
        return [Said(None, advice, prominent=True)]

    def _own_seat(self) -> Offer | None:
        situation, seat = self._situation, self._likely_seat()
        if seat is None or (situation.match_is_under_way and not situation.table):
            return None
        text = f"{in_sentence(seat.name)}'s seat is empty. Is it yours?"
        return Offer(("seat", seat.id), "answer", text, "ask for it", Claim(seat.id))

    def _takeover(self, lost: OutOfReach) -> Offer:
        text = f"{_how_long(self._situation, lost)} You can wait"
        if lost.is_here:
            return Offer(
                "lost", "take_over", f"{text}, but it ran on this laptop.", "start it again"
            )
        room, table = self._situation.room, self._situation.table
        if room is None or (table and table.state == "playing"):  # with no room, it isn't known
            text += ", which keeps the round,"
        return Offer("lost", "take_over", f"{text} or host the game yourself.", "take over")

    @property
    def later_copy(self) -> Offer | None:
        """It can be taken up after a no too, until the player gives the copy up."""
        later = self._situation.later
        if later is None or not later.can_take_over:
            return None
        details = [
            describe("This table", later.current),
            describe("Your copy of the table", later.kept),
        ]
        if not later.replaces_host:
            details.append("If you take over, whoever runs this table is asked to follow you.")
        elif later.current.own_rounds:
            rounds = counted(later.current.own_rounds, "round")
            details.append(f"Taking over GIVES UP {rounds} played only at this table.")
        name = ("copy", later.kept.address, later.kept.rounds_scored)
        deed = "take over from your copy"
        return Offer(name, "return_to_copy", later_text(later), deed, details=tuple(details))

    def _worded(self, proposal: Proposal) -> Offer | None:
        by, seat = map(self._situation.name_of, (proposal.by, proposal.seat))
        purpose: Purpose = "answer"
        details: list[str] = []
        match proposal.kind:
            case "handover":
                text, deed = f"{by} asks you to host the table on your laptop.", "accept"
                purpose = "host"
            case "seat":
                text, deed = f"{by} asks for {seat}'s empty seat.", "agree"
            case "pause":
                text, deed = f"{by} asks for a pause.", "pause"
            case "merge":
                where = f"{by}'s laptop" if by else "Another laptop"
                text = f"{where} hosts this game too, so one table must give way."
                deed = "go there, and play on from its scores"
                if proposal.here and proposal.there:
                    details = comparison(proposal.here, proposal.there)
            case _:
                return None
        yes, no = Answer(proposal.id, True), Answer(proposal.id, False)
        return Offer(("proposal", proposal.id), purpose, text, deed, yes, no, tuple(details))
