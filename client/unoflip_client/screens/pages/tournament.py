"""A tournament away from the table: the waiting room, the standings and the projector's board."""

from functools import partial

from unoflip_client.model.play.narration import counted, pause_text
from unoflip_client.model.room.invitations import ssh_invitation
from unoflip_client.screens.pages.game import Game, GamePage
from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_client.screens.toolkit.page import Key, arrows
from unoflip_protocol.guests import FIRST_QUESTION
from unoflip_protocol.requests import Watch
from unoflip_protocol.updates import MemberView, Progress, TableSummary

PAGE_SECONDS = 8  # a board that nobody touches turns its own pages
ENTRANT_WIDTH, TABLE_WIDTH = 25, 22


class TournamentPage(GamePage):
    def __init__(self, game: Game) -> None:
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
        return self._progress.tables if self.game.room.phase == "playing" else []

    @property
    def _projected(self) -> bool:
        return self.game.situation.guest.watch

    @property
    def _selected(self) -> int:
        if self._table is None:
            return next((place for place, table in enumerate(self._tables) if not table.done), 0)
        return self._table % max(len(self._tables), 1)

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
        if tables := self._tables:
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
        if self._tables:
            ranking = main.area(0, 0, max(main.width * 2 // 5, ENTRANT_WIDTH + 7), main.height)
            self._draw_tables(main.area(ranking.width, 0, main.width, main.height))
            main = ranking
        self._draw_entrants(main)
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
        height, across = canvas.height - 2, max((canvas.width - 2) // ENTRANT_WIDTH, 1)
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
            end = row.right(0, f"{_state(members.get(member))} {score}".rstrip(), style)
            row.put(0, 0, fit(f"{place:>3} {name}", end - 1), style)

    def _draw_tables(self, canvas: Canvas) -> None:
        tables, theme = self._tables, canvas.theme
        names = {member.id: member.name for member in self.game.room.members}
        height = max(len(table.members) for table in tables) + 1
        across = max((canvas.width - 2) // TABLE_WIDTH, 1)
        size = across * max((canvas.height - 2) // height, 1)
        pages, selected = -(-len(tables) // size), self._selected
        untouched = self._projected and self._table is None
        page = self._own_page(canvas, pages) if untouched else selected // size
        panel = canvas.panel(_paged("Tables: cards and scores", page, pages))
        width = (panel.width + 2) // across
        for index, table in enumerate(tables[page * size : (page + 1) * size]):
            row, column = divmod(index, across)
            box = panel.area(column * width, row * height, width - 2, height)
            chosen = page * size + index == selected and not untouched
            bar = box.area(0, 0, box.width, 1, theme.accent if chosen else theme.panel)
            bar.put(0, 0, f"{'►' if chosen else ' '}Table {table.number}", "bold")
            bar.right(0, "done " if table.done else f"round {table.round} ")
            seats = zip(table.members, table.cards, table.scores, strict=True)
            for y, (member, cards, score) in enumerate(seats, 1):
                end = box.right(y, f"{'' if table.done else cards} {score:>3} ")
                box.put(1, y, fit(names[member], end - 2))
            box.on_click(partial(self._watch, table))


def _paged(title: str, page: int, pages: int) -> str:
    return f"{title} ({page + 1}/{pages})" if pages > 1 else title


def _state(member: MemberView | None) -> str:
    if member is None or member.role == "out":
        return "out"
    return "" if member.connected or member.bot else "away"
