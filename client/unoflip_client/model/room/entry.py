"""The questions that stand between a player and a game, and what each answer changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from msgspec import structs

from unoflip_client.model.plan import Applicant
from unoflip_client.model.room import check_in
from unoflip_client.model.room.seats import UnsureOfSeat
from unoflip_client.model.situation import Situation
from unoflip_net.text import MAX_NAME, MAX_PIN, clean, in_sentence
from unoflip_protocol.messages.guests import (
    ANY_NAME,
    SshGuest,
    is_code,
    is_code_in_command,
    is_surely_code,
)
from unoflip_protocol.messages.updates import Bye

# Who is at the keys. A pipe can't be asked a question, and a bot chooses every move itself.
Operator = Literal["person", "pipe", "bot"]
NO_PLACE = (
    "There is no place for a newcomer. If you had a seat, type its code, or ask whoever runs the"
    " game for one. To look on, run ssh again with -t, and with watch at the end."
)
NEWCOMER = "Somebody new, with no seat yet"  # too long to be a name
NAMELESS = "Guest"
WHO = "Who are you?"
BACK_TO_SEAT = (
    "Press Enter to go back to {name}'s seat, or type another name, or the code of your seat."
)
WITHOUT_CODE = (
    "Press Enter to come in as {name} and be offered the empty seats,"
    " or type another name, or the code of your seat."
)
AS_NEWCOMER = "Press Enter to play as {name}, or type another name, or the code of your seat."
WITHOUT_NAME = "Type your name, or the code of your seat."
TO_WATCH = "Type your name."
PERHAPS_A_CODE = "If you meant {name} as the code of a seat, that code is wrong or used."


def guest_applicant(guest: SshGuest, gateway_address: str, *, watch: bool) -> Applicant:
    """An ssh guest as they first apply, going by the user name in their command."""
    # With no name, a guest is asked for one, unless their key opens a seat.
    applicant = Applicant("", bind=gateway_address, ssh=guest, watch=watch)
    if watch:
        applicant.name = _name_in_command(guest)
    elif is_code_in_command(guest.user):
        applicant.code = guest.user
    return applicant


def _name_in_command(guest: SshGuest) -> str:
    """The name in a guest's ssh command. It is empty if that has a code or the word NAME."""
    if guest.user.upper() == ANY_NAME or is_surely_code(guest.user):
        return ""
    return guest.user


class Question(NamedTuple):
    heading: str
    text: str
    applicant_for: Callable[[str], Applicant]  # who to try as next, given the answer
    choices: tuple[str, ...] = ()  # with none, the answer is typed
    may_be_blank: bool = False
    assumed: str | None = None  # the answer, if there is nobody to put the question to


class Entry:
    def __init__(self, situation: Situation, operator: Operator) -> None:
        self._situation = situation
        self._operator = operator
        self._suggestion = ""  # for an ssh guest's name

    def question_after(self, obstacle: Bye | UnsureOfSeat) -> Question | None:
        """What to ask, if an answer could get the player in."""
        applicant = self._situation.applicant
        if isinstance(obstacle, UnsureOfSeat):
            return self._which_seat(obstacle)
        is_ssh_player = applicant.ssh is not None and not applicant.watch
        match obstacle.reason:
            case "pin":
                return self._which_pin()
            case "roster":
                choices = check_in.choices(applicant.name, obstacle.names)
                return Question(WHO, check_in.TEXT, self._with_listed_name, choices)
            case "full" | "entry_closed" if is_ssh_player:
                return Question(WHO, NO_PLACE, self._with_name_or_code, may_be_blank=True)
            case "name" | "code" if is_ssh_player:
                return self._which_name(obstacle)
            case "too_many_guesses" if is_ssh_player and applicant.code:
                return self._which_name(obstacle)
            case "name" if applicant.ssh:
                text = f"{obstacle.message} {TO_WATCH}" if applicant.name else TO_WATCH
                return Question(
                    WHO, text, lambda name: replace(applicant, name=clean(name)), may_be_blank=True
                )
        return None

    def answer(self, question: Question, answer: str | None) -> bool:
        """Apply an answer, and return whether to try again.

        Without an answer, the player gives up.
        """
        if answer is None or not (clean(answer) or question.may_be_blank):
            return False
        self._situation.applicant = question.applicant_for(answer)
        return True

    def _which_pin(self) -> Question | None:
        applicant = self._situation.applicant
        tried = applicant.pin is not None
        # A pipe gets one try, so that its commands aren't spent as guesses.
        if self._operator == "bot" or (tried and self._operator == "pipe"):
            return None
        text = "That PIN was wrong. Type it again." if tried else "Type the table's PIN."
        return Question(
            "This table is private", text, lambda pin: replace(applicant, pin=clean(pin)[:MAX_PIN])
        )

    def _which_seat(self, doubt: UnsureOfSeat) -> Question | None:
        question = Question(WHO, doubt.problem, self._with_saved_seat, (*doubt.names, NEWCOMER))
        if self._operator == "person":
            return question
        return question._replace(assumed=doubt.likeliest) if doubt.likeliest else None

    def _which_name(self, refusal: Bye) -> Question:
        """The question for an ssh guest whose key or code has opened no seat."""
        applicant = self._situation.applicant
        assert applicant.ssh is not None
        self._suggestion = refusal.suggestion or self._suggestion or _name_in_command(applicant.ssh)
        problem = refusal.message
        if applicant.code and not is_surely_code(applicant.code):
            self._suggestion = applicant.code  # it opens no seat, so it may well be their name
            if refusal.reason == "code":
                problem = PERHAPS_A_CODE.format(name=applicant.code)
        if refusal.suggestion:
            template = BACK_TO_SEAT
        elif applicant.code:
            self._suggestion = self._suggestion or NAMELESS
            template = WITHOUT_CODE
        elif self._suggestion:
            template = AS_NEWCOMER
        else:
            template = WITHOUT_NAME
        text = template.format(name=in_sentence(self._suggestion))
        if applicant.name or applicant.code:
            text = f"{problem} {text}"
        return Question(WHO, text, self._with_name_or_code, may_be_blank=True)

    def _with_name_or_code(self, answer: str) -> Applicant:
        """The applicant for a guest's answer, which may be a name or a seat's code.

        Text that only looks like a code, and has been refused as one, is a name the second time.
        """
        applicant, typed = self._situation.applicant, clean(answer)[: MAX_NAME + 1]
        assert applicant.ssh is not None
        if is_surely_code(typed) or (is_code(typed) and typed != applicant.code):
            return replace(
                applicant, name="", code=typed, ssh=structs.replace(applicant.ssh, lost_code=False)
            )
        ssh = structs.replace(applicant.ssh, lost_code=True) if applicant.code else applicant.ssh
        return replace(applicant, name=typed or self._suggestion, code=None, ssh=ssh)

    def _with_listed_name(self, answer: str) -> Applicant:
        applicant = self._situation.applicant
        if answer == check_in.walk_in(applicant.name):
            return replace(applicant, picks_name=False)
        return replace(applicant, name=answer)

    def _with_saved_seat(self, answer: str) -> Applicant:
        applicant = self._situation.applicant
        if answer == NEWCOMER:
            return replace(applicant, newcomer=True)
        return replace(applicant, name=answer, named=True)
