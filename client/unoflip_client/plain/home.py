"""Before a game: the nearby games, hosting, solo, resuming and the player's name."""

import asyncio
import re
import time
from dataclasses import replace
from difflib import get_close_matches
from typing import Literal

from unoflip_client.connection.launcher import ResumableGame, launch, saved_games
from unoflip_client.connection.nearby import LIST_SECONDS, SEARCH_SECONDS, Nearby, NearbyGame
from unoflip_client.connection.target import Target, parse_address
from unoflip_client.history import wording
from unoflip_client.model.learning.offer import BOTS_FROM_HOME, OFFER, after_lesson
from unoflip_client.model.plan import (
    FIREWALL,
    SOLO_BOTS,
    SPEEDS,
    WELCOME,
    Applicant,
    Hosting,
    Plan,
    lost_text,
)
from unoflip_client.plain import describe
from unoflip_client.plain.console import Console
from unoflip_client.plain.replay import retell, step_through
from unoflip_client.plain.typed import changed_rules, first_word, not_understood, parse_level
from unoflip_client.plain.visiting import learn
from unoflip_client.profile import Profile
from unoflip_net.bots import LEVELS
from unoflip_net.engine.rules import MAX_PLAYERS, Rules
from unoflip_net.errors import UnoflipError
from unoflip_net.text import checked_name, counted, in_sentence
from unoflip_protocol.messages.guests import NOT_ENCRYPTED
from unoflip_protocol.network.interfaces import LOOPBACK

HELP = (
    "join [NUMBER, TITLE or ADDRESS]: sit at a game. watch: the same, without a seat.",
    "host [BOTS] [LEVEL] [slow or fast] [ssh] [web]: start a table. solo: the same, against bots.",
    "learn: a guided round of about three minutes.",
    "list: nearby and saved games. resume [NUMBER]: go on with a saved game.",
    "takeover [TITLE]: host a game that has lost its host.",
    "set OPTION VALUE, or set PRESET: choose the rules. Also options, rules and save.",
    "history: your matches and statistics. replay [MATCH] [ROUND]: go through a round.",
    "name NAME: change your name. Also repeat, help and quit.",
)
COMMANDS = (
    "join",
    "watch",
    "host",
    "solo",
    "learn",
    "list",
    "resume",
    "set",
    "rules",
    "name",
    "help",
    "history",
    "replay",
    "repeat",
)
QUIT = ("quit", "q", "exit")
NEWEST_MATCHES = 10
BACK_AT_START = "You are back at the start. Type help for help."
NONE_NEARBY = "No game is nearby. Type join and the host's address, or run `unoflip doctor`."

Choice = tuple[Applicant, Target]


async def start_host(console: Console, hosting: Hosting, applicant: Applicant) -> Choice:
    applicant = hosting.founder(applicant)
    if applicant.bind != LOOPBACK:
        console.say(FIREWALL)
    return applicant, await launch(hosting, applicant)


async def welcome(console: Console, profile: Profile, applicant: Applicant) -> bool:
    """Ask for the player's name, and save it. Returns False if they quit instead."""
    console.say(f"{WELCOME} Type it, or press Enter to play as {in_sentence(applicant.name)}.")
    while (line := await console.read()) is not None and line.lower() not in QUIT:
        if line in (*COMMANDS, "?"):
            console.say("That is a command, and comes later. First type your name, or quit.")
            continue
        try:
            _rename(console, profile, applicant, line or applicant.name)
            return True
        except ValueError as error:
            console.say(f"{error} Type another.")
    return False


async def offer_lesson(console: Console, plan: Plan, profile: Profile) -> bool:
    """Give the lesson if it is wanted. Returns False if the player quits instead."""
    console.say(f"{OFFER} Type yes to play it, or press Enter to skip it.")
    if (line := await console.read()) is None or line.lower() == "quit":
        return False
    if line.lower() in ("y", "yes", "learn"):
        console.say(await learn(console, profile, plan.applicant, after_lesson(plan).plain))
    return not console.stopped.is_set()


def _rename(console: Console, profile: Profile, applicant: Applicant, text: str) -> None:
    """Change the player's name, and save it. Raises ValueError for a name that won't do."""
    applicant.name = checked_name(text)
    console.say(f"You are {applicant.name}.")
    try:
        profile.change_setting("name", applicant.name)
    except UnoflipError as error:
        console.say(str(error))


class Home:
    def __init__(self, console: Console, plan: Plan, profile: Profile) -> None:
        self._profile = profile
        self._nearby = Nearby(plan.applicant.bind, self._on_change, profile.tickets().lost_games())
        self._offered: set[str] = set()  # the lost games that the player has been told of
        self._answers_due_at = 0.0  # when every game has had the time to answer
        self._console = console
        self._say = console.say
        self._applicant = plan.applicant
        self._chosen_rules: Rules | None = None
        self._numbers: dict[str, int] = {}  # by game id; a number is never given to another game
        self._listed: set[str] = set()
        self._problem: UnoflipError | None = None

    async def choose(self, *, seek: bool = False, title: str | None = None) -> Choice | None:
        """The game that the player picks, or None if they quit.

        With `seek`, a lone game that has the title is picked without asking.
        """
        while (choice := await self._choose(seek, title)) == "learn":
            # Outside the search, so that no nearby game is announced meanwhile.
            closing = await learn(
                self._console, self._profile, self._applicant, BOTS_FROM_HOME.plain
            )
            self._say(closing)
            if self._console.stopped.is_set():
                return None
            self._say(BACK_AT_START)
            seek = False
        return choice

    async def _choose(self, seek: bool, title: str | None) -> Choice | Literal["learn"] | None:
        self._answers_due_at = asyncio.get_running_loop().time() + LIST_SECONDS
        async with self._nearby:
            if seek and (game := await self._seek(title)):
                return self._applicant, game.target
            while (line := await self._console.read()) is not None:
                word, text = first_word(line)
                if word in QUIT:
                    break
                if word == "learn":
                    return "learn"
                try:
                    if line and (choice := await self._obey(word, text, line)):
                        return choice
                except UnoflipError as error:
                    self._say(str(error))
        return None

    async def _seek(self, title: str | None) -> NearbyGame | None:
        """Wait for a game, unless the player types something first."""
        self._say("Looking for a game. You can also type an address, help or quit.")
        picking = asyncio.create_task(self._nearby.pick(title))
        typing = asyncio.create_task(self._console.wait_for_input())
        hint = "Still looking. Type the address on the host's screen, or run `unoflip doctor`."
        timer = asyncio.get_running_loop().call_later(SEARCH_SECONDS, self._say, hint)
        await asyncio.wait((picking, typing), return_when=asyncio.FIRST_COMPLETED)
        timer.cancel()
        typing.cancel()
        if not picking.done():
            picking.cancel()
            return None
        if picking.exception():
            return None
        game, *others = picking.result()
        if others:
            self._say("Several games are nearby: type the number of yours.")
        return None if others else game

    def _on_change(self) -> None:
        games = self._nearby.games
        self._say(*(self._game_line(game) for game in games if game.info.game not in self._listed))
        for gone in self._listed - {game.info.game for game in games}:
            self._say(f"Game {self._numbers[gone]} has gone.")
        self._listed = {game.info.game for game in games}
        if self._nearby.settled:
            self._offer_lost_games()
        if self._nearby.problem and not self._problem:
            self._problem = self._nearby.problem
            self._say(str(self._problem))

    def _offer_lost_games(self) -> None:
        for lost in self._nearby.lost():
            if lost.game in self._offered:
                continue
            command = f"takeover {lost.standby.title}" if self._offered else "takeover"
            self._offered.add(lost.game)
            text = lost_text(lost.standby.title, was_here=lost.standby.is_here)
            self._say(f"{text} Type {command} to host it on this laptop.")

    def _game_line(self, game: NearbyGame) -> str:
        info = game.info
        number = self._numbers.setdefault(info.game, len(self._numbers) + 1)
        facts = [info.title]
        if info.kind == "tournament":
            facts.append("a tournament")
        facts.append(counted(info.players, "player"))
        facts.append("not started" if info.phase == "lobby" else "under way")
        if info.private:
            facts.append("needs a PIN")
        return f"Game {number}: {', '.join(facts)}."

    async def _obey(self, word: str, text: str, line: str) -> Choice | None:
        """Carry out a typed line. Returns the game to go to, if it leads to one."""
        match word:
            case "join" | "watch":
                watch = word == "watch" or self._applicant.watch
                return replace(self._applicant, watch=watch), await self._find(text)
            case "host" | "solo":
                return await self._host(text, solo=word == "solo")
            case "resume":
                return await self._resume(text)
            case "takeover":
                return await self._take_over(text)
            case "list":
                await self._list()
            case "name":
                self._rename(text)
            case "history":
                await self._history()
            case "replay":
                await self._replay(text)
            case "repeat":
                self._console.repeat()
            case "set" | "options" | "rules" | "save":
                self._rules(word, text)
            case "help" | "?":
                self._say(*HELP)
            case _ if line.isdecimal() or parse_address(line):
                return self._applicant, await self._find(line)
            case _ if not get_close_matches(word, COMMANDS) and (
                game := await self._game_at_machine(line)
            ):
                return self._applicant, game.target
            case _:
                raise not_understood(line, COMMANDS)
        return None

    async def _wait_for_answers(self) -> None:
        """Give every game the time to answer."""
        await asyncio.sleep(self._answers_due_at - asyncio.get_running_loop().time())

    async def _find(self, text: str) -> Target:
        """The game that a number, a title, a machine's name or an address means."""
        if target := parse_address(text):
            return target
        games = self._numbered(text)
        if not games:
            if not (text and self._nearby.titled(text)):
                await self._wait_for_answers()
            games = self._numbered(text) or await self._nearby.matching(text)
        if len(games) > 1:
            raise UnoflipError("Several games are nearby: type join and the number of yours.")
        if not games:
            unknown = "No such game is nearby. Type list to see the games."
            nothing = UnoflipError(unknown if self._nearby.games else NONE_NEARBY)
            raise self._nearby.machine_trouble or nothing
        return games[0].target

    async def _game_at_machine(self, name: str) -> NearbyGame | None:
        """The game that a line with no command means, if it names a machine that has one."""
        at_machine = await self._nearby.at_machine(name)
        if not at_machine:
            return None
        await self._wait_for_answers()  # a title may yet win over it
        return self._nearby.titles_first(name, at_machine)[0]

    def _numbered(self, text: str) -> list[NearbyGame]:
        """The game that was listed under this number, if there is one."""
        games = self._nearby.games
        return [game for game in games if str(self._numbers.get(game.info.game)) == text]

    async def _host(self, text: str, *, solo: bool) -> Choice:
        rules = self._chosen_rules or self._profile.usual_rules()
        hosting = Hosting(solo=solo, rules=rules, bots=SOLO_BOTS if solo else 0)
        for word in text.split():
            if word.lower() == "ssh" and not solo:
                hosting.ssh = True
            elif word.lower() == "web" and not solo:
                hosting.web = True
                self._console.say(NOT_ENCRYPTED)
            elif word.lower() in SPEEDS.keys() - LEVELS:
                hosting.pace = SPEEDS[word.lower()]
            elif not word.isdecimal():
                hosting.bot_level = parse_level(word)
            elif hosting.fewest_bots <= int(word) < MAX_PLAYERS:
                hosting.bots = int(word)
            else:
                raise UnoflipError(f"Choose from {hosting.fewest_bots} to {MAX_PLAYERS - 1} bots.")
        return await start_host(self._console, hosting, self._applicant)

    async def _take_over(self, title: str) -> Choice:
        await self._wait_for_answers()
        if not (lost := self._nearby.lost(title)):
            raise UnoflipError("There is no lost game that this laptop could host.")
        return self._applicant, lost[0].target(take_over=True)

    async def _resume(self, text: str) -> Choice:
        saved, damage = await saved_games()
        self._say(*damage)
        games = {str(number): game for number, game in enumerate(saved, start=1)}
        game = games.get(text or "1")
        if game is None:
            raise UnoflipError("There is no such saved game. Type list to see them.")
        return await start_host(self._console, Hosting(game.solo, game.id), self._applicant)

    async def _list(self) -> None:
        (saved, damage), _ = await asyncio.gather(saved_games(), self._wait_for_answers())
        if self._listed:
            self._say(*map(self._game_line, self._nearby.games))
        else:
            self._say(NONE_NEARBY)
        self._say(*(_saved_line(number, game) for number, game in enumerate(saved, start=1)))
        self._say(*damage)

    def _rename(self, text: str) -> None:
        try:
            _rename(self._console, self._profile, self._applicant, text)
        except ValueError as error:
            raise UnoflipError(str(error)) from None

    async def _history(self) -> None:
        reading = asyncio.create_task(self._profile.history_overview(self._say))
        stopped = asyncio.create_task(self._console.stopped.wait())
        await asyncio.wait((reading, stopped), return_when=asyncio.FIRST_COMPLETED)
        stopped.cancel()
        if not reading.done():
            reading.cancel()
            return
        overview = reading.result()
        matches = overview.newest(NEWEST_MATCHES)
        for match in matches:
            when = f"{wording.ended(match):%d %B, %H:%M}"
            self._say(f"Match {match.id}: {match.title}, {when}, {wording.result_text(match)}")
        for player in overview.players:
            lines = (f"  {line}" for line in wording.statistics_lines(player))
            self._say(f"{in_sentence(player.name)}:", *lines)
        self._say("Type replay, a match's number and a round's." if matches else wording.EMPTY)

    async def _replay(self, text: str) -> None:
        if not (typed := re.fullmatch(r"(\d{1,9})?(?: (\d{1,9}))?", text)):
            raise UnoflipError("Type replay by itself, or with a match and a round: replay 3 1.")
        match, number = (int(word) if word else None for word in typed.groups())
        with self._profile.open_history(only_look=True) as history:
            replay = history.replay(match, number)
        if self._console.interactive:
            await step_through(replay, self._console)
        else:
            self._say(*retell(replay))

    def _rules(self, word: str, text: str) -> None:
        rules = self._chosen_rules or self._profile.usual_rules()
        if word == "set":
            self._chosen_rules = changed_rules(rules, text)
            self._say(*describe.differences_lines(self._chosen_rules))
        elif word == "save":
            self._say(f"These rules are saved in {self._profile.save_rules(rules)}.")
        elif word == "options":
            self._say(*describe.options_lines(rules))
        else:
            self._say(*describe.rulebook_lines(rules))


def _saved_line(number: int, game: ResumableGame) -> str:
    when = time.strftime("%d %B, %H:%M", time.localtime(game.saved_at))
    players = ", ".join(game.players)
    return f"Saved game {number}: {game.title}, round {game.round}, {players}, {when}."
