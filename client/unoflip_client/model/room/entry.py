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
    Guest,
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
IN_A_BROWSER = "Type your name. If you were given a code for your seat, type that instead."
SEAT_IS_GONE = "Your seat was given up while you were away."
PICK_A_SEAT = "If you were playing, pick your seat."
LOOK_ON = "Look on"
HAS_CODE = "I have a code for my seat"
SPECTATOR = "Spectator"  # a television can't type a name
PERHAPS_A_CODE = "If you meant {name} as the code of a seat, that code is wrong or used."


def guest_applicant(guest: Guest, gateway_address: str, *, watch: bool) -> Applicant:
    """An ssh guest as they first apply, going by the user name in their command."""
    # With no name, a guest is asked for one, unless their key opens a seat.
    applicant = Applicant("", bind=gateway_address, guest=guest, watch=watch)
    if watch:
        applicant.name = _name_in_command(guest)
    elif is_code_in_command(guest.user):
        applicant.code = guest.user
    return applicant


def browser_applicant(
    guest: Guest, gateway_address: str, code: str | None, *, watch: bool
) -> Applicant:
    """A guest as they first apply from a browser. The `code` is from a host that sent them on."""
    if watch:
        return Applicant(SPECTATOR, bind=gateway_address, guest=guest, watch=True)
    return Applicant("", bind=gateway_address, guest=guest, code=code)


def _name_in_command(guest: Guest) -> str:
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
    free_names: check_in.FreeNames | None = None  # if the choices are a sign-up list

    @property
    def current_choices(self) -> list[str]:
        """The choices, and before the last, which is for everybody else, any new ones."""
        added = self.free_names.added if self.free_names else []
        return [*self.choices[:-1], *added, *self.choices[-1:]]

    def is_gone(self, choice: str) -> bool:
        return self.free_names is not None and self.free_names.is_gone(choice)


class Entry:
    def __init__(self, situation: Situation, operator: Operator) -> None:
        self._situation = situation
        self._operator = operator
        self._suggestion = ""  # for an ssh guest's name
        self._own_name: str | None = None  # once they have picked another from a sign-up list

    def question_after(self, obstacle: Bye | UnsureOfSeat) -> Question | None:
        """What to ask, if an answer could get the player in."""
        applicant = self._situation.applicant
        if isinstance(obstacle, UnsureOfSeat):
            return self._which_seat(obstacle)
        route = applicant.guest.route if applicant.guest and not applicant.watch else None
        match obstacle.reason:
            case "pin":
                return self._which_pin()
            case "roster":
                return self._which_listed_name(obstacle.names)
            case "full" | "entry_closed" if route == "web":
                text = "There is no place for a newcomer."
                return Question("You can't join", text, self._with_other_way, (LOOK_ON, HAS_CODE))
            case "name" if obstacle.names and not applicant.newcomer:
                return Question(
                    WHO, PICK_A_SEAT, self._with_picked_seat, (*obstacle.names, NEWCOMER)
                )
            case "name" | "code" if route == "web":
                return self._which_name_in_browser(obstacle)
            case "full" | "entry_closed" if route == "ssh":
                return Question(WHO, NO_PLACE, self._with_name_or_code, may_be_blank=True)
            case "name" | "code" if route == "ssh":
                return self._which_name(obstacle)
            case "too_many_guesses" if route == "ssh" and applicant.code:
                return self._which_name(obstacle)
            case "name" if applicant.guest:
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
        assert applicant.guest is not None
        self._suggestion = (
            refusal.suggestion or self._suggestion or _name_in_command(applicant.guest)
        )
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

    def _which_name_in_browser(self, refusal: Bye) -> Question:
        applicant, text = self._situation.applicant, IN_A_BROWSER
        if self._situation.member is not None:
            text = f"{SEAT_IS_GONE} {text}"
        elif applicant.name or applicant.code:
            text = f"{refusal.message} {text}"
        return Question(WHO, text, self._with_name_or_code, may_be_blank=True)

    def _with_picked_seat(self, answer: str) -> Applicant:
        applicant = self._situation.applicant
        assert applicant.guest is not None
        if answer == NEWCOMER:
            return replace(applicant, name="", newcomer=True)
        guest = structs.replace(applicant.guest, picked_seat=True)
        return replace(applicant, name=answer, guest=guest)

    def _with_other_way(self, answer: str) -> Applicant:
        applicant = self._situation.applicant
        return replace(applicant, watch=True) if answer == LOOK_ON else replace(applicant, name="")

    def _with_name_or_code(self, answer: str) -> Applicant:
        """The applicant for a guest's answer, which may be a name or a seat's code.

        Text that only looks like a code, and has been refused as one, is a name the second time.
        """
        applicant, typed = self._situation.applicant, clean(answer)[: MAX_NAME + 1]
        assert applicant.guest is not None
        if is_surely_code(typed) or (is_code(typed) and typed != applicant.code):
            return replace(
                applicant,
                name="",
                code=typed,
                guest=structs.replace(applicant.guest, lost_code=False),
            )
        guest = (
            structs.replace(applicant.guest, lost_code=True) if applicant.code else applicant.guest
        )
        return replace(applicant, name=typed or self._suggestion, code=None, guest=guest)

    def _which_listed_name(self, names: list[str]) -> Question:
        name, text = self._situation.applicant.name, check_in.TEXT
        if self._own_name is not None:
            text = f"{check_in.TAKEN.format(name=in_sentence(name))} {text}"
        choices = check_in.choices(self._own_name or name, names)
        free_names = check_in.FreeNames(names)
        return Question(WHO, text, self._with_listed_name, choices, free_names=free_names)

    def _with_listed_name(self, answer: str) -> Applicant:
        applicant = self._situation.applicant
        self._own_name = self._own_name or applicant.name
        if answer == check_in.walk_in(self._own_name):
            return replace(applicant, name=self._own_name, picks_name=False)
        return replace(applicant, name=answer)

    def _with_saved_seat(self, answer: str) -> Applicant:
        applicant = self._situation.applicant
        if answer == NEWCOMER:
            return replace(applicant, newcomer=True)
        return replace(applicant, name=answer, named=True)
