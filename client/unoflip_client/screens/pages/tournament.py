"""A tournament away from the table: the waiting room, the standings and the projector's board."""

from functools import partial

from unoflip_client.model.play.prompts import pause_text
from unoflip_client.model.room.invitations import ssh_invitation
from unoflip_client.screens.drawing.results.bracket import Bracket, seat_figures
from unoflip_client.screens.drawing.results.entrants import ENTRANT_WIDTH, TIE_BREAK_WIDTH, Entrants
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit, groups_of
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_net.engine.scoring import Scoring, scoring_of
from unoflip_net.text import counted
from unoflip_protocol.messages.guests import FIRST_QUESTION
from unoflip_protocol.messages.requests import Watch
from unoflip_protocol.messages.updates import Progress, TableSummary

PAGE_SECONDS = 8  # a board that nobody touches turns its own pages
TABLE_WIDTH = 22


class TournamentPage(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._turned_page: int | None = None  # of the standings, once the player has turned one
        self._shown_page = 0
        self._pages = 1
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

    def _turn_page(self, step: int) -> None:
        self._turned_page = self._shown_page = (self._shown_page + step) % self._pages

    def _move_cursor(self, step: int) -> None:
        self._cursor = self._cursor_place + step

    def _watch(self, table: TableSummary) -> None:
        if table.done:
            self.game.shell.notify("That table has finished: choose another.")
        else:
            self.game.send(Watch(table.table))

    def keys(self) -> list[Key]:
        keys = arrows("up down", "page", self._turn_page) if self._pages > 1 else []
        if (tables := self._tables) and self.game.room.phase == "playing":
            watch = partial(self._watch, tables[self._cursor_place])
            keys += [
                *arrows("left right", "table", self._move_cursor),
                Key("enter w", "watch", watch),
            ]
        return keys + self.game.common_keys()

    def draw(self, canvas: Canvas) -> None:
        room, progress, theme = self.game.room, self._progress, canvas.theme
        stage = f"STAGE {progress.stage} OF {progress.stages}" if progress.stage else "CHECK-IN"
        self.draw_header(canvas, right="FINAL STANDINGS" if room.phase == "over" else stage)
        top = canvas.area(1, 1, canvas.width - 2, 2)
        top.paragraph(0, progress.headline, theme.key)
        main = canvas.area(0, 3, canvas.width, canvas.height - 7)
        main = self._draw_missing(main)
        self._draw_entrants(self._draw_beside(main))
        self.game.log.draw(canvas.area(1, canvas.height - 4, canvas.width - 2, 2), moves=False)
        deadline = None
        if progress.seconds_left is not None and not room.paused:
            deadline = self.game.situation.room_at + progress.seconds_left
        bar = canvas.area(0, canvas.height - 2, canvas.width, 1)
        self.draw_prompt(
            bar, self._prompt(), theme.alert if room.paused else theme.accent, deadline
        )

        if self._projected and room.phase != "over" and (command := ssh_invitation(room)):
            if progress.entry_open:
                self.draw_hint(canvas, f"Or run: {command}  {FIRST_QUESTION}", theme.key)
            else:
                self.draw_hint(canvas, f"Or run: {command} -t watch", theme.key)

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
        names, height = self._progress.expected, canvas.height - 2
        across = max((canvas.width - 2) // (max(map(columns, names)) + 2), 1)
        size = height * across
        pages = groups_of(len(names), size)
        page = self._timed_page(canvas, pages)
        panel = canvas.panel(_paged(f"Not here yet: {len(names)}", page, pages))
        width = (panel.width + 2) // across
        for index, name in enumerate(names[page * size : (page + 1) * size]):
            column, y = divmod(index, height)
            panel.put(column * width, y, name, canvas.theme.key)

    def _draw_bracket(self, canvas: Canvas) -> None:
        inside = canvas.area(1, 1, canvas.width - 3, canvas.height - 2)
        bracket = Bracket(self._progress.bracket, self._scoring, inside.width, inside.height)
        page = self._page_with_cursor(bracket)
        if page is None:
            page = self._timed_page(canvas, len(bracket.pages))
        if self.game.room.phase != "playing":
            title = "Bracket"
        elif self._scoring.keeps_totals:
            title = "Bracket: cards and scores"
        else:
            title = "Bracket: cards"
        canvas.panel(_paged(title, page, len(bracket.pages)))
        names = {member.id: member.name for member in self.game.room.members}
        bracket.draw(inside, page, names, self._cursor_table, self._watch)

    def _page_with_cursor(self, bracket: Bracket) -> int | None:
        for number, tables in enumerate(bracket.pages):
            if any(table.table == self._cursor_table for table in tables):
                return number
        return None

    def _prompt(self) -> str:
        room, me = self.game.room, self.game.situation.me
        if room.paused:
            return pause_text(room.paused, self.game.situation)
        if self._projected or me is None:
            return self._way_in()
        mine = next((row for row in room.standings if row.member == me.id), None)
        if room.phase == "lobby" or mine is None:
            return "You are checked in. Your table will appear here by itself."
        place, entrants, points = mine.place, len(room.standings), counted(mine.score, "point")
        if room.phase == "over":
            return f"You finished in place {place} of {entrants}, with {points}."
        if me.role == "out":
            return f"You are out, in place {place} of {entrants}, with {points}."
        return f"You are in place {place} of {entrants}, with {points}."

    def _way_in(self) -> str:
        """The prompt of a projected board, which tells the room how to join."""
        room = self.game.room
        if room.phase == "over":
            return "The tournament is over."
        if self._progress.entry_open:
            command = " ".join(["unoflip join", *room.addresses[:1]])
            if room.private:
                return f"To enter (with the PIN), run: {command}"
            return f"To enter, run: {command}"
        if room.private:
            return "Entry is closed. To look on (with the PIN), run: unoflip join --watch"
        return "Entry is closed. To look on, run: unoflip join --watch"

    def _timed_page(self, canvas: Canvas, pages: int) -> int:
        """The page to show of a list that turns its own pages."""
        if pages > 1:
            canvas.frame.expire_in(PAGE_SECONDS - canvas.frame.now % PAGE_SECONDS)
        return int(canvas.frame.now // PAGE_SECONDS) % pages

    def _draw_entrants(self, canvas: Canvas) -> None:
        entrants = Entrants(self.game.room, self.game.situation.member, canvas)
        self._pages = entrants.pages
        if self._turned_page is not None:
            self._shown_page = self._turned_page % self._pages
        elif self._projected:
            self._shown_page = self._timed_page(canvas, self._pages)
        else:
            self._shown_page = entrants.viewers_page
        panel = canvas.panel(_paged(entrants.title, self._shown_page, self._pages))
        entrants.draw(panel, self._shown_page)

    def _draw_tables(self, canvas: Canvas) -> None:
        tables, theme = self._tables, canvas.theme
        names = {member.id: member.name for member in self.game.room.members}
        height = max(len(table.members) for table in tables) + 1
        across = max((canvas.width - 2) // TABLE_WIDTH, 1)
        size = across * max((canvas.height - 2) // height, 1)
        pages = groups_of(len(tables), size)
        page = self._cursor_place // size
        if self._cursor_table is None:
            page = self._timed_page(canvas, pages)
        title = "Tables: cards and scores" if self._scoring.keeps_totals else "Tables: cards"
        panel = canvas.panel(_paged(title, page, pages))
        width = (panel.width + 2) // across
        for index, table in enumerate(tables[page * size : (page + 1) * size]):
            row, column = divmod(index, across)
            box = panel.area(column * width, row * height, width - 2, height)
            chosen = table.table == self._cursor_table
            bar = box.area(0, 0, box.width, 1, theme.accent if chosen else theme.panel)
            bar.put(0, 0, f"{'►' if chosen else ' '}Table {table.number}", "bold")
            bar.right(0, "done " if table.done else f"round {table.round} ")
            for place, member in enumerate(table.members):
                style = theme.dim if member in table.absent else ""
                figures = seat_figures(table, place, self._scoring)
                end = box.right(place + 1, f"{figures} ", style)
                box.put(1, place + 1, fit(names[member], end - 2), style)
            box.on_click(partial(self._watch, table))


def _paged(title: str, page: int, pages: int) -> str:
    return f"{title} ({page + 1}/{pages})" if pages > 1 else title
