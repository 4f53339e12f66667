"""Everything that is asked of the room: chat, readiness, running the table, and leaving."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal

from unoflip_client.model.chat import READY_LINES
from unoflip_client.model.lobby import renaming
from unoflip_client.model.plan import SPEEDS
from unoflip_client.model.room import invitations, moving, pacing, readiness
from unoflip_client.model.room.leaving import ways_out
from unoflip_client.model.room.offers import GIVING_UP
from unoflip_client.plain.commands.group import Group, agreed
from unoflip_client.plain.console import Console
from unoflip_client.plain.typed import (
    changed_rules,
    find_named,
    parse_level,
)
from unoflip_client.visit import Visit
from unoflip_net.bots import DEFAULT_LEVEL
from unoflip_net.errors import UnoflipError
from unoflip_net.text import in_sentence, listed, name_key
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import MemberView

# Whether the player has asked to go, and how. "quit" takes the first of the ways out.
Departure = Literal["stay", "quit", "leave", "close"]


class Running(Group):
    def __init__(self, visit: Visit, console: Console) -> None:
        super().__init__(visit, console)
        self.departure: Departure = "stay"
        self.asked_to_quit = False  # so a handover that follows is a way of leaving
        self._moving = visit.client.moving
        self._on_yes: Callable[[], Awaitable[None]] | None = None  # of the open question
        self.with_text = {
            "say": self._chat,
            "quick": self._quick_chat,
            "name": self._rename,
            "watch": self._watch,
            "set": self._set_rule,
            "bot": lambda level: self._ask(rq.AddBot(parse_level(level or DEFAULT_LEVEL))),
            "kick": self._kick,
            "standin": lambda name: self._ask(rq.StandIn(self._member(name).id)),
            "handover": self._hand_over,
            "claim": self._claim,
            "ssh": self._ssh,
            "web": self._web,
            "speed": self._speed,
        }
        self.bare = {
            "yes": partial(self._answer, yes=True),
            "no": partial(self._answer, yes=False),
            "takeover": self._take_over,
            "discard": self._discard,
            "code": self._seat_code,
            "invite": lambda: self._say(*invitations.invite(self._situation)),
            "cancel": lambda: self._say("Cancelled."),
            "save": lambda: self._say(
                f"These rules are saved in {visit.profile.save_rules(self._room.rules)}."
            ),
            "ready": partial(self._ready, True),
            "unready": partial(self._ready, False),
            "start": lambda: self._ask(rq.Start()),
            "pause": lambda: self._ask(pacing.pause_request(self._situation)),
            "resume": lambda: self._ask(rq.Pause(False)),
            "end": lambda: self._confirm("End the match?", partial(self._ask, rq.EndMatch())),
            "quit": self._quit,
            "leave": partial(self._depart, "leave"),
            "close": partial(self._depart, "close"),
        }

    async def answers_question(self, line: str) -> bool:
        """Take a line as a yes or a no, if one was asked for.

        Returns whether it was one. Either way, a confirmation is no longer open.
        """
        on_yes, self._on_yes = self._on_yes, None
        word = name_key(line)
        if word == "take over":
            await self._take_over()
        elif on_yes and word in ("y", "yes", "n", "no"):
            if word.startswith("y"):
                await on_yes()
            else:
                self._say("Cancelled.")
        elif word in ("y", "n") and self._moving.offer and not self._is_naming_color:
            await self._answer(yes=word == "y")
        else:
            return False
        return True

    @property
    def is_asking(self) -> bool:
        return self._on_yes is not None

    def _member(self, name: str) -> MemberView:
        return _find_member(name, self._room.members)

    async def _kick(self, name: str) -> None:
        member = self._member(name)
        question = f"Remove {in_sentence(member.name)} from the game?"
        await self._confirm_guess(name, member, question, partial(self._ask, rq.Kick(member.id)))

    async def _answer(self, *, yes: bool) -> None:
        if (offer := self._moving.offer) is None:
            raise UnoflipError("No question is open.")
        if reply := self._visit.answer(offer, yes=yes):
            await agreed(reply)

    async def _take_over(self) -> None:
        offer = self._moving.later_copy or self._moving.offer
        if not (offer and offer.takes_over):
            raise UnoflipError(moving.why_no_takeover(self._situation))
        self._visit.answer(offer, yes=True)

    async def _discard(self) -> None:
        async def give_up() -> None:
            self._visit.give_up_later_copy()
            self._say("The later copy is given up.")

        if self._moving.later_copy is None:
            raise UnoflipError("This laptop has no copy with later rounds than this table.")
        await self._confirm(f"Give up the later copy? {GIVING_UP}", give_up)

    async def _hand_over(self, name: str) -> None:
        # With no name, this refuses, and lists those who could be named.
        choices = self._room.members if name else moving.successors(self._situation)
        member = _find_member(name, choices)

        async def hand_over() -> None:
            await self._ask(self._moving.hand_over(member.id, then_leave=self.asked_to_quit))

        question = f"Pass the table to {in_sentence(member.name)}'s laptop?"
        await self._confirm_guess(name, member, question, hand_over)

    async def _claim(self, name: str) -> None:
        seats = moving.empty_seats(self._situation)
        if not seats:
            raise UnoflipError("There is no empty seat that you can ask for.")
        name = name or self._situation.applicant.name
        seat = _find_member(name, seats)
        question = f"Ask for {in_sentence(seat.name)}'s seat?"
        await self._confirm_guess(name, seat, question, partial(self._ask, rq.Claim(seat.id)))

    async def _ssh(self, text: str) -> None:
        if _means_off("ssh", text):
            question = "Cut off whoever plays over ssh?"
            await self._confirm(question, partial(self._ask, rq.Ssh(False)))
        else:
            await self._ask(rq.Ssh())
            if self._room.ssh_port:
                self._say(*invitations.invitation_lines(self._room))

    async def _web(self, text: str) -> None:
        if _means_off("web", text):
            question = "Cut off whoever plays in a browser?"
            await self._confirm(question, partial(self._ask, rq.Web(False)))
        else:
            await self._ask(rq.Web())
            if self._room.web_port:
                self._say(*invitations.invitation_lines(self._room))

    async def _speed(self, text: str) -> None:
        if text.lower() not in SPEEDS:
            raise UnoflipError(f"Type speed and then {listed(SPEEDS, 'or')}.")
        await self._ask(rq.Adjust(pace=SPEEDS[text.lower()]))

    async def _seat_code(self) -> None:
        reply = await agreed(self._visit.send(rq.SeatCode()))
        self._say(moving.code_text(self._situation, reply.code or ""))

    async def _quick_chat(self, number: str) -> None:
        """Say a ready-made line, or list them."""
        lines = {str(place): line for place, line in enumerate(READY_LINES, 1)}
        if number in lines:
            await self._chat(lines[number])
        else:
            self._say(*(f"  {place}: {line}" for place, line in lines.items()))
            self._say("Type quick and a number to say that line.")

    async def _chat(self, text: str) -> None:
        if not 0 < len(text) <= MAX_CHAT:
            raise UnoflipError(f"Type say and a message of at most {MAX_CHAT} characters.")
        await self._ask(rq.Chat(text))

    async def _rename(self, text: str) -> None:
        if self._is_naming_color:  # the prompt is "Name a colour."
            raise UnoflipError("To name a colour, type only the colour.")
        if not text and renaming.can_rename(self._situation):
            raise UnoflipError("Type name and then your new name, as in name Bo.")
        await self._ask(renaming.rename_request(self._situation, text))

    async def _set_rule(self, text: str) -> None:
        rules = changed_rules(self._room.rules, text)
        if rules == self._room.rules:
            raise UnoflipError("The rules say that already.")
        await self._ask(self._visit.client.set_rules(rules))

    async def _ready(self, ready: bool) -> None:
        situation = self._situation
        await self._ask(rq.Ready(ready))
        if readiness.occasion(situation) == "round" and readiness.is_ready(situation):
            self._say("You are ready for the next round.")

    async def _watch(self, text: str) -> None:
        progress = self._room.progress
        tables = {str(table.number): table.table for table in progress.tables} if progress else {}
        if text.lower() == "off":
            await self._ask(rq.Watch(None))
            self._say("You are watching no table.")
        elif text in tables:
            await self._ask(rq.Watch(tables[text]))
        else:
            raise UnoflipError("Type watch and a number from the list that tables gives.")

    async def _confirm(self, question: str, then: Callable[[], Awaitable[None]]) -> None:
        """Ask a person before doing something. A pipe isn't asked."""
        if self._console.interactive:
            self._open_question(question, then)
        else:
            await then()

    async def _confirm_guess(
        self, typed: str, member: MemberView, question: str, then: Callable[[], Awaitable[None]]
    ) -> None:
        """Ask before acting on a member, unless their whole name was typed."""
        if name_key(typed) == name_key(member.name):
            await then()
        else:
            await self._confirm(question, then)

    def _open_question(self, question: str, on_yes: Callable[[], Awaitable[None]]) -> None:
        self._on_yes = on_yes
        self._say(f"{question} Type yes or no.")

    async def _quit(self) -> None:
        first, *others = ways_out(self._situation)
        if others and self._console.interactive:
            self._say(f"{first.choice} {others[0].choice}")
            if names := [in_sentence(member.name) for member in moving.successors(self._situation)]:
                self.asked_to_quit = True
                self._say(f"Or pass the table on, and then leave: handover {listed(names, 'or')}.")
        else:
            await self._confirm(first.question, partial(self._depart, "quit"))

    async def _depart(self, departure: Departure) -> None:
        if departure == "close" and not self._situation.is_owner:
            raise UnoflipError("Only whoever runs the table can close it. Type quit to leave.")
        self.departure = departure


def _find_member(name: str, members: list[MemberView]) -> MemberView:
    return find_named(name, {member.name: member for member in members})


def _means_off(command: str, text: str) -> bool:
    """Read the word after a command that is a switch. With none, the switch goes on."""
    if text.lower() not in ("", "on", "off"):
        raise UnoflipError(f"Type {command} on, or {command} off.")
    return text.lower() == "off"
