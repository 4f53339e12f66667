"""Moving the table or a seat to another laptop: what a player may ask for, and is asked."""

from collections.abc import Hashable
from typing import Literal

from unoflip_client.model.news import News
from unoflip_client.model.room import offers
from unoflip_client.model.room.offers import Offer, later_text
from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import STANDARD
from unoflip_net.text import in_sentence, name_key
from unoflip_protocol.features import COURSES, SEAT_CODES, SUCCESSION
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.requests import (
    Chat,
    Claim,
    HandOver,
    KnowsLater,
    Leave,
    Request,
)
from unoflip_protocol.messages.updates import MemberView, RoomUpdate, Said


def successors(situation: Situation) -> list[MemberView]:
    """The members to whom this player can hand the table."""
    room = situation.room
    if room is None or situation.cut_off or not situation.is_founder:
        return []
    return [member for member in room.members if member.id in room.successors]


def empty_seats(situation: Situation) -> list[MemberView]:
    """The empty seats that this player could ask for, if they hold no cards of their own."""
    room, me = situation.room, situation.me
    if room is None or me is None or situation.applicant.watch or situation.is_founder:
        return []
    if me.role == "player" and situation.match_is_under_way:
        return []
    seats = [m for m in room.members if m.role in ("player", "waiting") and m.id != room.founder]
    return [seat for seat in seats if not seat.connected or seat.id in room.locked_phones]


def can_claim(situation: Situation) -> bool:
    """Whether the player can ask for an empty seat. That takes somebody in the game to agree."""
    room = situation.room
    hosted = room is not None and room.founder is not None and not situation.is_owner
    return hosted and SUCCESSION in situation.host_features


def has_seat_code(situation: Situation) -> bool:
    me = situation.me
    offered = SEAT_CODES in situation.host_features and not situation.is_solo
    return offered and me is not None and me.role in ("player", "waiting")


def code_text(situation: Situation, code: str) -> str:
    room = situation.room
    address = room.addresses[:1] if room else []
    command = " ".join(["unoflip join", *address, "--code", code])
    if room and (room.ssh_port or room.web_port):
        return (
            f"To move your seat, run this on the other laptop: {command}"
            " (or as a guest, type the code for your name)"
        )
    return f"To move your seat, run this on the other laptop: {command}"


def why_no_takeover(situation: Situation) -> str:
    if situation.applicant.guest:
        return "Only a laptop with unoflip installed can take over."
    if situation.room and SUCCESSION not in situation.host_features:
        return "This game can't be taken over: only its host can resume it."
    if situation.lost:
        return "This laptop has no copy of the game to host it from."
    return f"You can take over once the host has been out of reach for {TAKEOVER_SECONDS} seconds."


class Moving:
    """Keeps track of the questions that are put to the player, and of their answers."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._answered: set[Hashable] = set()  # the offers answered on this connection
        self._agreed_to_host = False
        self._told_of: Outline | None = None  # the later copy that this host has heard of
        # Whether an empty seat may still turn out to be the player's own.
        self._seat_search: Literal["open", "over"] = "open"
        self._offered_seats: set[int] = set()  # those that the player has answered about
        # How far a player has come who quits by handing the table over.
        self._exit: Literal["stay", "asked", "handing_over"] = "stay"

    @property
    def offer(self) -> Offer | None:
        """The most pressing of the questions that the player has not answered."""
        situation = self._situation
        if situation.lost:
            if not situation.lost.can_take_over:
                return None
            return offers.takeover_offer(situation, situation.lost)
        if situation.room is None or situation.status != "connected":
            return None
        questions = [
            offers.proposal_offer(situation, proposal)
            for proposal in situation.room.proposals
            if proposal.to == situation.member
        ]
        for offer in [*questions, self.later_copy, self._own_seat()]:
            if offer and offer.id not in self._answered:
                return offer
        return None

    def take_consent(self) -> bool:
        """Whether the player has agreed to host the table. Each consent can be taken only once.

        No host may start a program on this laptop unasked.
        """
        agreed = self._agreed_to_host
        self._agreed_to_host = False
        return agreed

    def answer(self, offer: Offer, *, yes: bool) -> Request | None:
        self._answered.add(offer.id)
        if yes and offer.purpose == "host":
            self._agreed_to_host = True
        if isinstance(offer.yes, Claim):
            self._offered_seats.add(offer.yes.member)
            self._seat_search = "over" if yes else "open"
        return offer.yes if yes else offer.no

    def hand_over(self, member: int, *, then_leave: bool) -> HandOver:
        self._exit = "asked" if then_leave else "stay"
        return HandOver(member)

    def new_connection(self) -> None:
        self._answered = set()
        self._agreed_to_host = False
        self._told_of = None

    def follow(self, room: RoomUpdate) -> list[News | Request]:
        """Follow a room's update. A player who quits by a handover leaves once it is done."""
        if self._exit == "asked" and room.handing_over:
            self._exit = "handing_over"
        elif self._exit == "handing_over" and not room.handing_over:
            self._exit = "stay"
            return [] if self._situation.is_founder else [Leave()]
        return self._advise_on_code()

    def tell_of_later_copy(self) -> list[News | Request]:
        """Tell the host of a later copy, once. A player who can't host it is told too."""
        situation, later = self._situation, self._situation.later
        if later is None or later.kept == self._told_of:
            return []
        self._told_of = later.kept
        outputs: list[News | Request] = []
        if not later.can_take_over:
            outputs.append(Said(None, later_text(later), prominent=True))
        if COURSES in situation.host_features:
            outputs.append(KnowsLater(later.kept.own_rounds))
        else:  # an older host can pass on only chat
            outputs.append(Chat(f"(Automatic message) {later_text(later)}"))
        return outputs

    def _likely_seat(self) -> MemberView | None:
        """An empty seat that has the player's name; or any, if they came with a stale code."""
        situation = self._situation
        room, applicant = situation.room, situation.applicant
        if room is None or self._seat_search == "over":
            return None
        if any(p.kind == "seat" and p.by == situation.member for p in room.proposals):
            return None
        seats = [seat for seat in empty_seats(situation) if seat.id not in self._offered_seats]
        namesakes = [seat for seat in seats if name_key(seat.name) == name_key(applicant.name)]
        if applicant.guest and applicant.guest.picked_seat:
            return None  # they have asked for it already
        if applicant.guest and applicant.guest.lost_code:
            missing = room.missing_guests + room.missing_phones
            guests = [seat for seat in seats if seat.id in missing]
            return next(iter(namesakes + guests + seats), None)
        return next(iter(namesakes), None)

    def _advise_on_code(self) -> list[News | Request]:
        """Say how to get a seat's code, at a table where nobody can give an empty seat away."""
        if can_claim(self._situation) or (seat := self._likely_seat()) is None:
            return []
        self._seat_search = "over"
        advice = (
            f"{in_sentence(seat.name)}'s seat is empty. If it is yours, ask for a code"
            " (`unoflip admin reseat` on the hosting machine), and join with that."
        )
        return [Said(None, advice, prominent=True)]

    def _own_seat(self) -> Offer | None:
        situation, seat = self._situation, self._likely_seat()
        if seat is None or (situation.match_is_under_way and not situation.table):
            return None
        return offers.seat_offer(seat)

    @property
    def later_copy(self) -> Offer | None:
        """The offer to take over from a later copy. It stands after a no, until it is given up."""
        later, room = self._situation.later, self._situation.room
        if later is None or not later.can_take_over:
            return None
        return offers.later_copy_offer(later, room.rules if room else STANDARD)
