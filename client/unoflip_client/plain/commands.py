"""What a player can type in a game."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from unoflip_client.model.play.narration import NO_HOST, listed
from unoflip_client.model.room import moving, readiness
from unoflip_client.model.room.leaving import ways_out
from unoflip_client.plain import describe
from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.console import Console
from unoflip_client.plain.plays import Incomplete, play_action
from unoflip_client.plain.typed import (
    TypedPlay,
    changed_rules,
    find_named,
    first_word,
    not_understood,
    parse_color,
    parse_level,
    parse_play,
)
from unoflip_client.visit import Visit
from unoflip_net.bots import DEFAULT_LEVEL
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Action
from unoflip_net.errors import UnoflipError
from unoflip_net.text import in_sentence, name_key
from unoflip_protocol import requests as rq
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.updates import Reply, RoomUpdate, TableUpdate

HELP = (
    "Play a card: play red 7, or just r7. A wild takes its colour: wild blue, or w b.",
    "Short colours: r, y, g, b, and pi for pink, t for teal, o for orange, pu for purple.",
    "Short symbols: s skip, r reverse, f flip, +1, +5, w wild, w2 wild draw two,"
    " wc wild draw color.",
    "Other moves: draw, pass, accept, challenge, catch, uno (alone, or added to a play).",
    "Look: table, hand, top, backs, scores, who, rules, options.",
    "Also: say TEXT, ready, unready, save (keep these rules as yours), help, quit.",
    "Other laptops: code (to move your seat), claim NAME (ask for an empty seat),"
    " takeover (when the host is lost).",
)
OWNER_HELP = (
    "In the lobby: start, bot [LEVEL], set OPTION VALUE, set PRESET, kick NAME.",
    "In a match: pause, resume, standin NAME, kick NAME, end. To stop the host: close.",
    "To pass the table to another player's laptop: handover NAME.",
    "For guests with nothing installed: ssh on, ssh off.",
)
TOURNAMENT_HELP = ("In a tournament: standings, tables, watch NUMBER, watch off.",)
ALIASES = {
    "d": "draw",
    "h": "hand",
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "chat": "say",
    "colour": "color",
    "standings": "scores",
    "stand-in": "standin",
    "approve": "yes",
}

Handler = Callable[[str], Awaitable[None]]


async def _agreed(asked: Awaitable[Reply]) -> Reply:
    reply = await asked
    if reply.error:
        raise UnoflipError(reply.message)
    return reply


class Commands:
    def __init__(self, visit: Visit, console: Console, announcer: Announcer) -> None:
        self.done = False  # the player has asked to go
        self.close_host: bool | None = None  # None takes the first way out
        self._visit, self._situation, self._moves = visit, visit.situation, visit.client.moves
        self._console, self._say = console, console.say
        self._held: asyncio.Future[Reply] | None = None
        self._moving, self._asked_to_quit = visit.client.moving, False
        self._unfinished: TypedPlay | None = None
        self._on_yes: Callable[[], Awaitable[None]] | None = None
        self._with_text: dict[str, Handler] = {
            "play": self._play,
            "color": self._name_color,
            "say": self._chat,
            "watch": self._watch,
            "set": self._set_rule,
            "bot": lambda level: self._ask(rq.AddBot(parse_level(level or DEFAULT_LEVEL))),
            "kick": lambda name: self._ask(rq.Kick(self._member(name))),
            "standin": lambda name: self._ask(rq.StandIn(self._member(name))),
            "catch": self._catch,
            "handover": self._hand_over,
            "claim": self._claim,
            "ssh": self._ssh,
        }
        self._bare: dict[str, Callable[[], Awaitable[None] | None]] = {
            "draw": partial(self._move, DRAW),
            "pass": partial(self._move, PASS),
            "accept": partial(self._move, ACCEPT),
            "challenge": partial(self._move, CHALLENGE),
            "uno": self._uno,
            "yes": partial(self._answer, yes=True),
            "no": partial(self._answer, yes=False),
            "takeover": self._take_over,
            "code": self._seat_code,
            "cancel": lambda: self._say("Cancelled."),
            "table": announcer.say_everything,
            "hand": lambda: self._say(describe.hand_line(self._table.view)),
            "top": lambda: self._say(describe.top_line(self._table.view)),
            "backs": lambda: self._say(*describe.backs_lines(self._table)),
            "scores": self._scores,
            "tables": lambda: self._say(
                *describe.tables_lines(self._room) or ["No list of tables."]
            ),
            "who": lambda: self._say(*describe.members_lines(self._room, self._situation.member)),
            "rules": lambda: self._say(*describe.rulebook_lines(self._room.rules)),
            "options": lambda: self._say(*describe.options_lines(self._room.rules)),
            "save": lambda: self._say(
                f"These rules are saved in {visit.profile.save_rules(self._room.rules)}."
            ),
            "help": self._help,
            "ready": partial(self._ready, True),
            "unready": partial(self._ready, False),
            "start": lambda: self._ask(rq.Start()),
            "pause": lambda: self._ask(rq.Pause()),
            "resume": lambda: self._ask(rq.Pause(False)),
            "end": lambda: self._confirm("End the match?", partial(self._ask, rq.EndMatch())),
            "quit": self._quit,
            "leave": partial(self._go, close_host=False),
            "close": partial(self._go, close_host=True),
        }

    async def obey(self, line: str) -> None:
        """Do what the line says, and return once it is answered."""
        try:
            if back := self._moves.take_back():
                await self._visit.send(back)
            if line and not await self._answers_question(line):
                await self._dispatch(line)
        except UnoflipError as error:
            self._say(str(error))

    async def _answers_question(self, line: str) -> bool:
        """Any line that is no answer drops the question, and is a command."""
        on_yes, self._on_yes = self._on_yes, None
        play, self._unfinished = self._unfinished, None
        word = name_key(line)
        if word == "take over":
            await self._take_over()
        elif on_yes and word in ("y", "yes", "n", "no"):
            if word.startswith("y"):
                await on_yes()
            else:
                self._say("Cancelled.")
        elif play and word == "uno":
            await self._play_card(replace(play, uno=True))
        elif play and play.face.startswith("wild") and (color := parse_color(word)):
            await self._play_card(replace(play, color=color))
        elif play and not play.face.startswith("wild") and self._is_player(line):
            await self._play_card(replace(play, rest=line))
        elif word in ("y", "n") and self._moving.offer and not self._is_naming_color:
            await self._answer(yes=word == "y")
        else:
            return False
        return True

    async def _dispatch(self, line: str) -> None:
        word, text = first_word(line)
        word = word.removeprefix("/").rstrip("!")
        word = ALIASES.get(word, word)
        self._asked_to_quit &= word == "handover"
        await self._wait_for_held_move(word)
        if word in self._with_text:
            await self._with_text[word](text)
        elif word in self._bare and not text:
            if pending := self._bare[word]():
                await pending
        elif play := parse_play(line):
            await self._play_card(play)
        elif parse_color(line):
            await self._name_color(line)
        else:
            raise not_understood(line, [*self._with_text, *self._bare])

    @property
    def _room(self) -> RoomUpdate:
        if self._situation.room is None:
            raise UnoflipError(NO_HOST)
        return self._situation.room

    @property
    def _is_naming_color(self) -> bool:
        table = self._situation.table
        return table is not None and table.view.my_turn and table.view.phase == "color"

    @property
    def _table(self) -> TableUpdate:
        return self._situation.require_table()

    def _member(self, name: str) -> int:
        return find_named(name, {member.name: member.id for member in self._room.members})

    def _is_player(self, name: str) -> bool:
        with suppress(UnoflipError):
            return find_named(name, {player.name: True for player in self._table.players})
        return False

    async def _ask(self, request: rq.Request) -> None:
        await _agreed(self._visit.send(request))

    async def _answer(self, *, yes: bool) -> None:
        if (offer := self._moving.offer) is None:
            raise UnoflipError("No question is open.")
        if reply := self._visit.answer(offer, yes=yes):
            await _agreed(reply)

    async def _take_over(self) -> None:
        offer = self._moving.offer
        if not (offer and offer.takes_over):
            raise UnoflipError(moving.why_no_takeover(self._situation))
        await self._answer(yes=True)

    async def _hand_over(self, name: str) -> None:
        able = {member.name: member.id for member in moving.successors(self._situation)}
        member = self._member(name) if name else find_named("", able)
        await self._ask(self._moving.hand_over(member, then_leave=self._asked_to_quit))

    async def _claim(self, name: str) -> None:
        seats = {member.name: member.id for member in moving.empty_seats(self._situation)}
        if not seats:
            raise UnoflipError("There is no empty seat that you can ask for.")
        await self._ask(rq.Claim(find_named(name or self._situation.guest.name, seats)))

    async def _ssh(self, text: str) -> None:
        if text.lower() not in ("", "on", "off"):
            raise UnoflipError("Type ssh on, or ssh off.")
        if text.lower() == "off":
            await self._confirm(
                "Cut off whoever plays over ssh?", partial(self._ask, rq.Ssh(False))
            )
        else:
            await self._ask(rq.Ssh())
            self._say(*describe.invitation_lines(self._room) if self._room.ssh_port else [])

    async def _seat_code(self) -> None:
        reply = await _agreed(self._visit.send(rq.SeatCode()))
        self._say(moving.code_text(self._situation, reply.code or ""))

    async def _move(self, action: Action, *, uno: bool = False) -> None:
        move, exposed = self._moves.make(action, uno=uno), self._table.view.exposed
        if exposed is None or action in (UNO, CATCH) or not self._console.interactive:
            await self._ask(move)
        else:
            self._held = self._visit.send(move)
            self._held.add_done_callback(self._say_any_refusal)

    async def _wait_for_held_move(self, word: str) -> None:
        """The host holds a move while somebody is open to a catch. Only that race can't wait."""
        table = self._situation.table
        racing = table and any(word == a.do and a in (UNO, CATCH) for a in table.view.actions)
        if self._held and not racing:
            await asyncio.wait([self._held])
            self._held = None

    def _say_any_refusal(self, reply: asyncio.Future[Reply]) -> None:
        if reply.result().error:
            self._say(reply.result().message)

    async def _play(self, text: str) -> None:
        view = self._moves.table.view
        if text.lower() in ("", "it", "uno") and view.drawn is not None:
            text = f"{view.face(view.drawn)} {text.lower().removeprefix('it')}"
        play = parse_play(text)
        if play is None:
            raise UnoflipError("Name a card, as in play red 7, play teal skip or play wild blue.")
        await self._play_card(play)

    async def _play_card(self, play: TypedPlay) -> None:
        try:
            action = play_action(self._moves.table, play)
        except Incomplete:
            self._unfinished = play
            raise
        await self._move(action, uno=play.uno)

    async def _name_color(self, text: str) -> None:
        await self._move(Action("color", color=parse_color(text)))

    async def _catch(self, name: str) -> None:
        if name and not self._is_player(name):  # as in "catch you later"
            raise UnoflipError("Type catch by itself to catch somebody, or say and then your text.")
        await self._move(CATCH)

    async def _uno(self) -> None:
        if late_call := self._moves.call_uno():
            await self._ask(late_call)
        else:
            self._say("UNO will be called with your next card.")

    async def _chat(self, text: str) -> None:
        if not 0 < len(text) <= MAX_CHAT:
            raise UnoflipError(f"Type say and a message of at most {MAX_CHAT} characters.")
        await self._ask(rq.Chat(text))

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

    def _scores(self) -> None:
        table, standings = self._situation.table, self._room.standings
        if table and table.state != "match_over":
            self._say(describe.scores_line(table))
            if self._room.kind == "table":
                return
        rows = describe.standings_lines(standings, self._situation.member)
        self._say(*["Standings:", *rows] if rows else ["There are no standings yet."])

    def _help(self) -> None:
        self._say(*HELP)
        if self._situation.is_owner:
            self._say(*OWNER_HELP)
        if self._room.progress:
            self._say(*TOURNAMENT_HELP)

    async def _confirm(self, question: str, then: Callable[[], Awaitable[None]]) -> None:
        if self._console.interactive:
            self._on_yes = then
            self._say(f"{question} Type yes or no.")
        else:
            await then()

    async def _quit(self) -> None:
        first, *others = ways_out(self._situation)
        if others and self._console.interactive:
            self._say(f"Type leave to {first.effect}, or close to {others[0].effect}.")
            if names := [in_sentence(member.name) for member in moving.successors(self._situation)]:
                self._asked_to_quit = True
                self._say(f"Or pass the table on, and then leave: handover {listed(names, 'or')}.")
        else:
            await self._confirm(f"Quit, and {first.effect}?", self._go)

    async def _go(self, close_host: bool | None = None) -> None:
        if close_host and not self._situation.is_owner:
            raise UnoflipError("Only whoever runs the table can close it. Type quit to leave.")
        self.done, self.close_host = True, close_host
