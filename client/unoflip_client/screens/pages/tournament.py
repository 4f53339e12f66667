"""A tournament away from the table: the waiting room, the standings and the projector's board."""

from functools import partial

from unoflip_client.model.play.narration import pause_text
from unoflip_client.model.room.invitations import ssh_invitation
from unoflip_client.screens.drawing.results.bracket import Bracket, seat_figures
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit
from unoflip_client.screens.toolkit.page import Key, arrows
from unoflip_net.text import counted
from unoflip_protocol.messages.guests import FIRST_QUESTION
from unoflip_protocol.messages.requests import Watch
from unoflip_protocol.messages.updates import MemberView, Progress, TableSummary, TieBreak

PAGE_SECONDS = 8  # a board that nobody touches turns its own pages
ENTRANT_WIDTH, TABLE_WIDTH = 25, 22
TIE_BREAK_WIDTH = 8
# Each tie-break in a row, and in the legend.
TIE_BREAKS = {
    "final": ("fin", "place in the final"),
    "stage": ("st", "stage reached"),
    "table": ("last", "last table's points"),
    "opponents": ("opp", "opponents' points"),
    "wins": ("won", "tables won"),
    "score": ("avg", "mean score"),
}


class TournamentPage(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._page: int | None = None  # of the standings, once the player has turned one
        self._shown_page, self._pages = 0, 1
        self._table: int | None = None  # the place of the table under the cursor

    @property
    def _progress(self) -> Progress:
        assert self.game.room.progress is not None
        return self.game.room.progress

    @property
    def _tables(self) -> list[TableSummary]:
        return self._progress.tables if self.game.room.phase in ("playing", "break") else []

    @property
    def _projected(self) -> bool:
        return self.game.situation.applicant.watch

    @property
    def _selected(self) -> int:
        if self._table is None:
            return next((place for place, table in enumerate(self._tables) if not table.done), 0)
        return self._table % max(len(self._tables), 1)

    @property
    def _chosen(self) -> int | None:
        """The table under the cursor. A projector has none until it is touched."""
        untouched = self._projected and self._table is None
        playing = self._tables and self.game.room.phase == "playing"
        return self._tables[self._selected].table if playing and not untouched else None

    def _turn_page(self, step: int) -> None:
        self._page = self._shown_page = (self._shown_page + step) % self._pages

    def _move(self, step: int) -> None:
        self._table = self._selected + step

    def _watch(self, table: TableSummary) -> None:
        if table.done:
            self.game.shell.notify("That table has finished: choose another.")
        else:
            self.game.send(Watch(table.table))

    def keys(self) -> list[Key]:
        keys = arrows("up down", "page", self._turn_page) if self._pages > 1 else []
        if (tables := self._tables) and self.game.room.phase == "playing":
            watch = partial(self._watch, tables[self._selected])
            keys += [*arrows("left right", "table", self._move), Key("enter w", "watch", watch)]
        return keys + self.game.common_keys()

    def draw(self, canvas: Canvas) -> None:
        room, progress, theme = self.game.room, self._progress, canvas.theme
        stage = f"STAGE {progress.stage} OF {progress.stages}" if progress.stage else "CHECK-IN"
        self.draw_header(canvas, right="FINAL STANDINGS" if room.phase == "over" else stage)
        top = canvas.area(1, 1, canvas.width - 2, 2)
        top.paragraph(0, progress.headline, theme.key)
        main = canvas.area(0, 3, canvas.width, canvas.height - 7)
        self._draw_entrants(self._draw_beside(self._draw_missing(main)))
        self.game.log.draw(canvas.area(1, canvas.height - 4, canvas.width - 2, 2), moves=False)
        timed = progress.seconds_left is not None and not room.paused
        deadline = self.game.situation.room_at + (progress.seconds_left or 0) if timed else None
        bar = canvas.area(0, canvas.height - 2, canvas.width, 1)
        self.draw_prompt(
            bar, self._prompt(), theme.alert if room.paused else theme.accent, deadline
        )

        if self._projected and room.phase != "over" and (command := ssh_invitation(room)):
            rest = f" {FIRST_QUESTION}" if progress.entry_open else "-t watch"
            self.draw_hint(canvas, f"Or run: {command} {rest}", theme.key)

    def _draw_beside(self, canvas: Canvas) -> Canvas:
        """Returns what is left for the entrants."""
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
        """Once play has begun, a row says who may still come. Returns the other rows."""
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
        page = self._own_page(canvas, pages := -(-len(names) // size))
        panel = canvas.panel(_paged(f"Not here yet: {len(names)}", page, pages))
        width = (panel.width + 2) // across
        for index, name in enumerate(names[page * size : (page + 1) * size]):
            panel.put(index // height * width, index % height, name, canvas.theme.key)

    def _draw_bracket(self, canvas: Canvas) -> None:
        bracket = Bracket(self._progress.bracket, canvas.width - 3, canvas.height - 2)
        pages, chosen = len(bracket.pages), self._chosen
        holding = (
            n for n, page in enumerate(bracket.pages) if any(t.table == chosen for t in page)
        )
        page = next(holding, None)
        page = self._own_page(canvas, pages) if page is None else page
        playing = self.game.room.phase == "playing"
        canvas.panel(_paged("Bracket" + ": cards and scores" * playing, page, pages))
        names = {member.id: member.name for member in self.game.room.members}
        inside = canvas.area(1, 1, canvas.width - 3, canvas.height - 2)
        bracket.draw(inside, page, names, chosen, self._watch)

    def _prompt(self) -> str:
        room, me = self.game.room, self.game.situation.me
        if room.paused:
            return pause_text(room.paused, self.game.situation)
        if self._projected or me is None:
            if room.phase == "over":
                return "The tournament is over."
            pin = " (with the PIN)" * room.private
            if not self._progress.entry_open:
                return f"Entry is closed. To look on{pin}, run: unoflip join --watch"
            return " ".join([f"To enter{pin}, run: unoflip join", *room.addresses[:1]])
        mine = next((s for s in room.standings if s.member == me.id), None)
        if room.phase == "lobby" or mine is None:
            return "You are checked in. Your table will appear here by itself."
        place = f"place {mine.place} of {len(room.standings)}, with {counted(mine.score, 'point')}."
        if room.phase == "over":
            return f"You finished in {place}"
        return f"You are out, in {place}" if me.role == "out" else f"You are in {place}"

    def _own_page(self, canvas: Canvas, pages: int) -> int:
        if pages > 1:
            canvas.frame.expire_in(PAGE_SECONDS - canvas.frame.now % PAGE_SECONDS)
        return int(canvas.frame.now // PAGE_SECONDS) % pages

    def _draw_entrants(self, canvas: Canvas) -> None:
        room, theme, me = self.game.room, canvas.theme, self.game.situation.member
        members = {member.id: member for member in room.members}
        rows = [(s.member, str(s.place), s.name, str(s.score)) for s in room.standings]
        title = "Standings"
        if room.phase == "lobby":
            rows = [(m.id, "", m.name, "") for m in room.members if m.role == "player"]
            title = f"Checked in: {len(rows)}"
        tie_breaks = {tie_break.member: tie_break for tie_break in self._progress.tie_breaks}
        legend = _legend(list(tie_breaks.values()), canvas.width - 4)
        height = canvas.height - 2 - len(legend)
        across = max((canvas.width - 2) // (ENTRANT_WIDTH + TIE_BREAK_WIDTH * bool(tie_breaks)), 1)
        size = height * across
        self._pages = max(-(-len(rows) // size), 1)
        if self._page is not None:
            page = self._page % self._pages
        elif self._projected:
            page = self._own_page(canvas, self._pages)
        else:
            page = next((place // size for place, row in enumerate(rows) if row[0] == me), 0)
        self._shown_page = page
        panel = canvas.panel(_paged(title, page, self._pages))
        width = min((panel.width + 2) // across, 44)
        for index, (member, place, name, score) in enumerate(rows[page * size : (page + 1) * size]):
            column, y = divmod(index, height)
            row = panel.area(
                column * width, y, width - 2, 1, theme.accent if member == me else None
            )
            style = theme.key if place == "1" and member != me else ""
            state = _state(members.get(member))
            end = row.right(0, f"{' ' * bool(state)}{state} {score:>3}".rstrip(), style)
            if note := _short(tie_breaks.get(member)):
                end = row.area(0, 0, end, 1).right(0, note, "" if member == me else theme.dim)
            row.put(0, 0, fit(f"{place:>3} {name}", end - 1), style)
        for y, line in enumerate(legend, height):
            panel.put(0, y, line, theme.dim)

    def _draw_tables(self, canvas: Canvas) -> None:
        tables, theme = self._tables, canvas.theme
        names = {member.id: member.name for member in self.game.room.members}
        height = max(len(table.members) for table in tables) + 1
        across = max((canvas.width - 2) // TABLE_WIDTH, 1)
        size = across * max((canvas.height - 2) // height, 1)
        pages = -(-len(tables) // size)
        page = self._own_page(canvas, pages) if self._chosen is None else self._selected // size
        panel = canvas.panel(_paged("Tables: cards and scores", page, pages))
        width = (panel.width + 2) // across
        for index, table in enumerate(tables[page * size : (page + 1) * size]):
            row, column = divmod(index, across)
            box = panel.area(column * width, row * height, width - 2, height)
            chosen = table.table == self._chosen
            bar = box.area(0, 0, box.width, 1, theme.accent if chosen else theme.panel)
            bar.put(0, 0, f"{'►' if chosen else ' '}Table {table.number}", "bold")
            bar.right(0, "done " if table.done else f"round {table.round} ")
            for place, member in enumerate(table.members):
                style = theme.dim * (member in table.absent)
                end = box.right(place + 1, f"{seat_figures(table, place)} ", style)
                box.put(1, place + 1, fit(names[member], end - 2), style)
            box.on_click(partial(self._watch, table))


def _paged(title: str, page: int, pages: int) -> str:
    return f"{title} ({page + 1}/{pages})" if pages > 1 else title


def _short(tie_break: TieBreak | None) -> str:
    if tie_break is None or tie_break.value is None:
        return "lot" * (tie_break is not None and tie_break.by == "lot")
    return f"{TIE_BREAKS.get(tie_break.by, (tie_break.by,))[0]} {round(tie_break.value, 1):g}"


def _legend(tie_breaks: list[TieBreak], width: int) -> list[str]:
    used = {tie_break.by for tie_break in tie_breaks}
    lines: list[str] = []
    for entry in (": ".join(words) for by, words in TIE_BREAKS.items() if by in used):
        if lines and len(lines[-1]) + len(entry) + 2 <= width:
            lines[-1] += f", {entry}"
        else:
            lines.append(entry)
    return lines


def _state(member: MemberView | None) -> str:
    if member is None or member.role == "out":
        return "out"
    return "" if member.connected or member.bot else "away"
