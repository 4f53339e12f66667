"""Looking at the game, which sends nothing to the host."""

from functools import partial

from unoflip_client.model.news import News
from unoflip_client.model.play.narration import faces_text
from unoflip_client.plain import describe, ending, tournament
from unoflip_client.plain.announcer import Announcer
from unoflip_client.plain.commands.group import Group
from unoflip_client.plain.commands.help import help_lines
from unoflip_client.plain.console import Console
from unoflip_client.plain.replay import Stepper, retell
from unoflip_client.plain.typed import (
    parse_color,
)
from unoflip_client.visit import Visit
from unoflip_net.engine.cards import COLOR_OF
from unoflip_net.errors import UnoflipError
from unoflip_net.text import name_key
from unoflip_protocol.messages.updates import TableUpdate

LOG_ENTRIES = 10


class Looking(Group):
    def __init__(self, visit: Visit, console: Console, announcer: Announcer) -> None:
        super().__init__(visit, console)
        self._announcer = announcer
        self._replay: Stepper | None = None
        visit.listeners.append(self._hear)
        self.with_text = {
            "hand": self._hand,
            "log": self._log,
            "brief": partial(
                self._switch,
                "brief",
                on="Your hand is read only when it is new. Type hand to hear it.",
                off="Your hand is read at every turn.",
            ),
        }
        self.bare = {
            "table": announcer.say_everything,
            "top": lambda: self._say(describe.top_line(self._table.view)),
            "backs": lambda: self._say(*describe.backs_lines(self._table)),
            "scores": self._scores,
            "tables": self._tables,
            "bracket": self._bracket,
            "who": self._who,
            "rules": lambda: self._say(*describe.rulebook_lines(self._room.rules)),
            "options": lambda: self._say(*describe.options_lines(self._room.rules)),
            "repeat": console.repeat,
            "hint": lambda: self._say(visit.client.hints.ask().text),
            "replay": self._open_replay,
            "help": lambda: self._say(*help_lines(self._situation)),
        }

    def steps_replay(self, line: str) -> bool:
        """Hand a line to the open replay, and return whether it took it. Any other closes it."""
        if self._replay and not self._replay.closed and self._replay.obey(line):
            return True
        self.close_replay()
        return False

    def close_replay(self) -> None:
        if self._replay and not self._replay.closed:
            self._replay.close()
        self._replay = None

    def _open_replay(self) -> None:
        replay = self._visit.client.replay_last_round()
        if self._console.interactive:
            self._replay = Stepper(replay, self._console, self._visit.clock)
        else:
            self._say(*retell(replay))

    def _hear(self, news: News) -> None:
        """Close the replay when play goes on, since two rounds at once couldn't be told apart."""
        if isinstance(news, TableUpdate) and news.events:
            self.close_replay()

    def _hand(self, text: str) -> None:
        view = self._table.view
        if not text or view.seat is None:
            self._say(describe.hand_line(view, self._situation.recent.drawn))
            return
        color = parse_color(text)
        if color is None and name_key(text) not in ("w", "wild", "wilds"):
            raise UnoflipError("Type hand by itself, or with a colour or wild, as in hand red.")
        faces = [card.face for card in view.hand if COLOR_OF[card.face] == color]
        self._say(f"Your {color or 'wild'} cards ({len(faces)}): {faces_text(faces)}.")

    def _log(self, text: str) -> None:
        if text and not (text.isdecimal() and int(text)):
            raise UnoflipError("Type log by itself, or with the number of moves to hear.")
        entries = list(self._announcer.log)[-int(text or LOG_ENTRIES) :]
        self._say_all(entries, otherwise="Nothing has happened yet.")

    def _tables(self) -> None:
        self._say_all(tournament.tables_lines(self._room), otherwise="No list of tables.")

    def _bracket(self) -> None:
        self._say_all(tournament.bracket_lines(self._room), otherwise="No bracket.")

    def _say_all(self, lines: list[str], *, otherwise: str) -> None:
        if lines:
            self._say(*lines)
        else:
            self._say(otherwise)

    def _who(self) -> None:
        here = describe.members_lines(self._room, self._situation.member)
        self._say(*here, *tournament.expected_lines(self._room))

    def _scores(self) -> None:
        table = self._situation.table
        if table and table.state != "match_over":
            self._say(describe.scores_line(table))
            if self._room.kind == "table":
                return
        elif table and self._room.kind == "table":
            if len(table.sheet) > 1:
                self._say(*ending.sheet_lines(table))
            self._say(*ending.result_lines(table))
            return
        if rows := tournament.standings_lines(self._room, self._situation.member):
            self._say("Standings:", *rows)
        else:
            self._say("There are no standings yet.")
