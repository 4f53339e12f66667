"""A tournament away from the table: the waiting room, the standings and the projector's board."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from unoflip_client.model.play.prompts import pause_text
from unoflip_client.model.room.invitations import ssh_invitation, web_invitation
from unoflip_client.screens.drawing.results.bracket import Bracket, in_parts, seat_figures
from unoflip_client.screens.drawing.results.entrants import ENTRANT_WIDTH, TIE_BREAK_WIDTH, Entrants
from unoflip_client.screens.drawing.results.pager import PAGE_SECONDS, Pager, timed_page
from unoflip_client.screens.pages.compact import TALK_ROWS, SheetPage
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.invitation import draw_code_beside
from unoflip_client.screens.toolkit.canvas import (
    LARGE_WIDTH,
    Canvas,
    columns,
    first_fitting,
    fit,
    groups_of,
)
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_net.engine.scoring import Scoring, scoring_of
from unoflip_net.text import counted
from unoflip_protocol.messages.guests import FIRST_QUESTION
from unoflip_protocol.messages.requests import Watch
from unoflip_protocol.messages.updates import Progress, TableSummary

TABLE_WIDTH = 22
ROOMY_WIDTH = 110  # columns that hold the standings, the tables and the code for phones
LOWEST_PANEL = 7  # rows; the log gives way to them

# The lists of the page. A narrow window shows one at a time.
Part = Literal["entrants", "bracket", "tables", "expected"]


class TournamentPage(SheetPage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._draw_part: dict[Part, Callable[[Canvas], None]] = {
            "entrants": self._draw_entrants,
            "bracket": self._draw_bracket,
            "tables": self._draw_tables,
            "expected": self._draw_expected,
        }
        self._pagers = {part: Pager() for part in self._draw_part}
        self._chosen_part: Part | None = None  # once the player has chosen one
        self._lone_part: Part | None = None  # the one on show, while the window is narrow
        self._cursor: int | None = None  # its place among the tables, once it has been moved

    @property
    def _progress(self) -> Progress:
        assert self.game.room.progress is not None
        return self.game.room.progress

    @property
    def _tables(self) -> list[TableSummary]:
        return self._progress.tables if self.game.room.phase in ("playing", "break") else []

    @property
    def _scoring(self) -> Scoring:
        return scoring_of(self.game.room.rules)

    @property
    def _projected(self) -> bool:
        """Whether this is a spectator's board, which may be on a projector."""
        return self.game.situation.applicant.watch

    @property
    def _cursor_place(self) -> int:
        """The place of the table under the cursor. It starts on the first that is playing."""
        if self._cursor is None:
            return next((place for place, table in enumerate(self._tables) if not table.done), 0)
        return self._cursor % max(len(self._tables), 1)

    @property
    def _cursor_table(self) -> int | None:
        """The id of the table under the cursor. A projector has none until it is touched."""
        untouched = self._projected and self._cursor is None
        playing = self._tables and self.game.room.phase == "playing"
        return self._tables[self._cursor_place].table if playing and not untouched else None

    @property
    def _parts(self) -> list[Part]:
        progress = self._progress
        parts: list[Part] = ["entrants"]
        if progress.bracket:
            parts.append("bracket")
        elif self._tables:
            parts.append("tables")
        if progress.expected and (self.game.room.phase == "lobby" or progress.entry_open):
            parts.append("expected")
        return parts

    def _move_cursor(self, step: int) -> None:
        self._cursor = self._cursor_place + step
        self._pagers["tables"].let_go()
        self._pagers["bracket"].let_go()

    def _choose_part(self, part: Part) -> None:
        self._chosen_part = part

    def _watch(self, table: TableSummary) -> None:
        if table.done:
            self.game.shell.notify("That table has finished: choose another.")
        else:
            self.game.send(Watch(table.table))

    def keys(self) -> list[Key]:
        keys = self._part_key()
        pager = self._pagers[self._lone_part or "entrants"]
        if pager.pages > 1:
            keys += arrows("up down", "page", pager.turn, has_buttons=True)
        tables = self._tables
        shows_tables = self._lone_part in (None, "tables", "bracket")
        if tables and shows_tables and self.game.room.phase == "playing":
            watch = partial(self._watch, tables[self._cursor_place])
            keys += [
                *arrows("left right", "table", self._move_cursor),
                Key("enter w", "watch", watch, subject=self._cursor_table),
            ]
        return keys + self.game.common_keys()

    def _part_key(self) -> list[Key]:
        """The key that leads to the next list, while only one is on show."""
        parts = self._parts
        if self._lone_part not in parts or len(parts) == 1:
            return []
        following = parts[(parts.index(self._lone_part) + 1) % len(parts)]
        labels: dict[Part, str] = {
            "entrants": "checked in" if self.game.room.phase == "lobby" else "standings",
            "bracket": "bracket",
            "tables": "tables",
            "expected": "not here yet",
        }
        return [Key("tab", labels[following], partial(self._choose_part, following))]

    def in_brief(self) -> str:
        return self._prompt()

    def draw(self, canvas: Canvas) -> None:
        room, progress, theme = self.game.room, self._progress, canvas.theme
        stage = f"STAGE {progress.stage} OF {progress.stages}" if progress.stage else "CHECK-IN"
        self.draw_header(canvas, right="FINAL STANDINGS" if room.phase == "over" else stage)
        body = self._draw_foot(canvas)
        if self._projected and room.phase != "over":
            body = self._draw_way_in_for_phones(body)
        top = body.area(1, 0, body.width - 2, body.height).paragraph(
            0, progress.headline, theme.key
        )
        main = body.area(0, top if canvas.frame.is_compact else 2, body.width, body.height)
        if main.height - TALK_ROWS >= LOWEST_PANEL:
            main = self.draw_talk(main, moves=False)
        if main.width < LARGE_WIDTH:
            self._draw_lone_part(main)
        else:
            self._lone_part = None
            self._draw_entrants(self._draw_beside(self._draw_missing(main)))

    def _draw_way_in_for_phones(self, body: Canvas) -> Canvas:
        """Draw the code at check-in or if there is room, or else the address. Returns the rest."""
        if self.game.room.phase == "lobby" or body.width >= ROOMY_WIDTH:
            rest = draw_code_beside(body, self.game.situation)
            if rest is not body:
                return rest
        if address := web_invitation(self.game.room):
            wordings = [f"On a phone, open {address}", address]
            body.centre(body.height - 1, first_fitting(wordings, body.width), body.theme.key)
            return body.area(0, 0, body.width, body.height - 1)
        return body

    def _draw_foot(self, canvas: Canvas) -> Canvas:
        """Draw the prompt, and a projector's ssh command. Returns the rows above them."""
        room, progress, theme = self.game.room, self._progress, canvas.theme
        is_narrow = canvas.frame.is_narrow
        prompt = self._prompt("\n" if is_narrow else " ")
        if self._projected and room.phase != "over" and (command := ssh_invitation(room)):
            advice = FIRST_QUESTION if progress.entry_open else ""
            if not progress.entry_open:
                command += " -t watch"
            if is_narrow:
                prompt = f"{prompt}\nOr run:\n{command}\n{advice}".rstrip()
            else:
                self.draw_hint(canvas, f"Or run: {command}  {advice}".rstrip(), theme.key)
        deadline = None
        if progress.seconds_left is not None and not room.paused:
            deadline = self.game.situation.room_at + progress.seconds_left
        style = theme.alert if room.paused else theme.accent
        return self.draw_whole_prompt(canvas, prompt, style, deadline)

    def _draw_lone_part(self, canvas: Canvas) -> None:
        """Draw one list, with a button for the next. An untouched projector takes them in turn."""
        parts = self._parts
        if self._chosen_part in parts:
            part = self._chosen_part
        elif self._projected:
            part = parts[timed_page(canvas.frame, len(parts), PAGE_SECONDS)]
        else:
            part = "entrants"
        self._lone_part = part
        self._draw_part[part](canvas)
        for key in self._part_key():
            text = f" {key.label.capitalize()} ► "
            button = canvas.area(2, canvas.height - 1, columns(text), 1)
            button.put(0, 0, text, canvas.theme.accent)
            button.on_click("next list", key.press)

    def _page(self, part: Part, canvas: Canvas, pages: int, usual: int | None = None) -> int:
        """The page to show of a list: the one turned to, the usual one, or else each in turn."""
        if usual is None:
            takes_turns = self._lone_part and self._projected and not self._chosen_part
            seconds = PAGE_SECONDS * len(self._parts) if takes_turns else PAGE_SECONDS
            usual = timed_page(canvas.frame, pages, seconds)
        return self._pagers[part].settle(pages, usual)

    def _draw_beside(self, canvas: Canvas) -> Canvas:
        """Draw the bracket, the tables or who is expected. Returns the entrants' area."""
        if self._progress.bracket:
            draw, share = self._draw_bracket, canvas.width // 4
        elif self._tables:
            draw, share = self._draw_tables, canvas.width * 2 // 5
        elif self.game.room.phase == "lobby" and self._progress.expected:
            draw, share = self._draw_expected, canvas.width // 2
        else:
            return canvas
        left = canvas.area(0, 0, max(share, ENTRANT_WIDTH + TIE_BREAK_WIDTH), canvas.height)
        draw(canvas.area(left.width, 0, canvas.width, canvas.height))
        return left

    def _draw_missing(self, canvas: Canvas) -> Canvas:
        """Once play has begun, say in a row who may still come. Returns the other rows."""
        progress = self._progress
        if not (progress.expected and progress.stage and progress.entry_open):
            return canvas
        text = f"Not here yet ({len(progress.expected)}): {', '.join(progress.expected)}"
        canvas.put(1, canvas.height - 1, fit(text, canvas.width - 2), canvas.theme.key)
        return canvas.area(0, 0, canvas.width, canvas.height - 1)

    def _draw_expected(self, canvas: Canvas) -> None:
        names, height = self._progress.expected, max(canvas.height - 2, 1)
        across = max((canvas.width - 2) // (max(map(columns, names)) + 2), 1)
        size = height * across
        pages = groups_of(len(names), size)
        page = self._page("expected", canvas, pages)
        panel = self._pagers["expected"].draw_panel(canvas, f"Not here yet: {len(names)}")
        width = (panel.width + 2) // across
        for index, name in enumerate(names[page * size : (page + 1) * size]):
            column, y = divmod(index, height)
            panel.put(column * width, y, fit(name, panel.width), canvas.theme.key)

    def _draw_bracket(self, canvas: Canvas) -> None:
        inside = canvas.area(1, 1, canvas.width - 3, canvas.height - 2)
        bracket = Bracket(self._progress.bracket, self._scoring, inside.width, inside.height)
        with_cursor = self._page_with_cursor(bracket.pages)
        page = self._page("bracket", canvas, len(bracket.pages), with_cursor)
        if self.game.room.phase != "playing":
            title = "Bracket"
        elif self._scoring.keeps_totals:
            title = "Bracket: cards and scores"
        else:
            title = "Bracket: cards"
        self._pagers["bracket"].draw_panel(canvas, title)
        names = {member.id: member.name for member in self.game.room.members}
        bracket.draw(inside, page, names, self._cursor_table, self._watch)

    def _page_with_cursor(self, pages: list[list[TableSummary]]) -> int | None:
        for number, tables in enumerate(pages):
            if any(table.table == self._cursor_table for table in tables):
                return number
        return None

    def _prompt(self, before_command: str = " ") -> str:
        room, me = self.game.room, self.game.situation.me
        if room.paused:
            return pause_text(room.paused, self.game.situation)
        if self._projected or me is None:
            return self._way_in(before_command)
        mine = next((row for row in room.standings if row.member == me.id), None)
        if room.phase == "lobby" or mine is None:
            return "You are checked in. Your table will appear here by itself."
        place, entrants, points = mine.place, len(room.standings), counted(mine.score, "point")
        if room.phase == "over":
            return f"You finished in place {place} of {entrants}, with {points}."
        if me.role == "out":
            return f"You are out, in place {place} of {entrants}, with {points}."
        return f"You are in place {place} of {entrants}, with {points}."

    def _way_in(self, before_command: str) -> str:
        """The prompt of a projected board, which tells the room how to join."""
        room = self.game.room
        if room.phase == "over":
            return "The tournament is over."
        if self._progress.entry_open:
            command = " ".join(["unoflip join", *room.addresses[:1]])
            words = "To enter (with the PIN), run:" if room.private else "To enter, run:"
        else:
            command = "unoflip join --watch"
            words = "Entry is closed. To look on, run:"
            if room.private:
                words = "Entry is closed. To look on (with the PIN), run:"
        return f"{words}{before_command}{command}"

    def _draw_entrants(self, canvas: Canvas) -> None:
        entrants = Entrants(self.game.room, self.game.situation.member, canvas)
        usual = None if self._projected else entrants.viewers_page
        page = self._page("entrants", canvas, entrants.pages, usual)
        entrants.draw(self._pagers["entrants"].draw_panel(canvas, entrants.title), page)

    def _draw_tables(self, canvas: Canvas) -> None:
        theme, rows = canvas.theme, canvas.height - 2
        tables = [part for table in self._tables for part in in_parts(table, rows - 1)]
        names = {member.id: member.name for member in self.game.room.members}
        height = max(len(table.members) for table in tables) + 1
        across = max((canvas.width - 2) // TABLE_WIDTH, 1)
        size = across * max(rows // height, 1)
        pages = [tables[first : first + size] for first in range(0, len(tables), size)]
        page = self._page("tables", canvas, len(pages), self._page_with_cursor(pages))
        title = "Tables: cards and scores" if self._scoring.keeps_totals else "Tables: cards"
        panel = self._pagers["tables"].draw_panel(canvas, title)
        width = (panel.width + 2) // across
        for index, table in enumerate(pages[page]):
            row, column = divmod(index, across)
            box = panel.area(column * width, row * height, width - 2, height)
            chosen = table.table == self._cursor_table
            bar = box.area(0, 0, box.width, 1, theme.accent if chosen else theme.panel)
            bar.put(0, 0, f"{'►' if chosen else ' '}Table {table.number}", "bold")
            ended = "time up " if table.time_ran_out else "done "
            bar.right(0, ended if table.done else f"round {table.round} ")
            for place, member in enumerate(table.members):
                style = theme.dim if member in table.absent else ""
                figures = seat_figures(table, place, self._scoring)
                end = box.right(place + 1, f"{figures} ", style)
                box.put(1, place + 1, fit(names[member], end - 2), style)
            box.on_click(("table", table.table), partial(self._watch, table))
