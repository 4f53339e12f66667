"""The desk's screen, which keeps itself current. Whatever is typed on it is a search."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Literal, get_args

from unoflip_client.model.desk import DeskView
from unoflip_client.screens.pages.desk.entry_list import EntryList
from unoflip_client.screens.pages.desk.lists import Lists
from unoflip_client.screens.pages.desk.menus import Menus
from unoflip_client.screens.pages.desk.orders import Line, Orders
from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit, wrap
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.page import Page, draw_header
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME, minutes_and_seconds

LOOK_SECONDS = 1

Tab = Literal["People", "Tables", "Standings", "Log"]
TABS: tuple[Tab, ...] = get_args(Tab)
# The list that each phase opens with.
USUAL_TABS: dict[str, Tab] = {
    "lobby": "People",
    "playing": "Tables",
    "break": "Tables",
    "over": "Standings",
}
WHEN_EMPTY: dict[Tab, str] = {
    "People": "Nobody has checked in yet.",
    "Tables": "No stage has been seated yet.",
    "Standings": "There are no standings yet.",
    "Log": "Nothing has been changed.",
}


async def run_desk(line: Line, shell: Shell) -> str:
    """Show the desk until the organiser closes it. Raises UnoflipError if it can't be opened."""
    desk = DeskPage(shell, line, await line.look())
    shell.show(desk)
    await desk.keep_current()
    return ""


class DeskPage(Page):
    offers_plain = False

    def __init__(self, shell: Shell, line: Line, view: DeskView) -> None:
        self._shell = shell
        self._line = line
        self._view = view
        self._menus = Menus(shell, Orders(shell, line, self._on_reply), lambda: self._view)
        self._tab = USUAL_TABS[view.overview.phase]
        self._list = EntryList()
        self._listed: object = None  # all that the list's entries were made from
        self._search = Field(MAX_NAME)
        self._searched = ""
        self._latest_reply = ""  # to the last order
        self._reply = ""  # the same, once the lists show what that order did
        self._trouble = ""  # why the last look failed
        self._look_now = asyncio.Event()

    async def keep_current(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._look_now.wait(), LOOK_SECONDS)
            self._look_now.clear()
            reply = self._latest_reply
            try:
                self._follow(await self._line.look())
            except UnoflipError as error:
                self._trouble = str(error)
            self._reply = reply
            self._shell.refresh()

    def _follow(self, view: DeskView) -> None:
        usual_before = USUAL_TABS[self._view.overview.phase]
        self._view, self._trouble = view, ""
        usual = USUAL_TABS[view.overview.phase]
        if usual != usual_before and self._tab == usual_before and not self._search.text:
            self._show_tab(usual)

    def _on_reply(self, reply: str) -> None:
        self._latest_reply = reply
        self._look_now.set()

    def _show_tab(self, tab: Tab) -> None:
        self._tab = tab
        self._list.rewind()

    def _step_tab(self, step: int) -> None:
        self._show_tab(TABS[(TABS.index(self._tab) + step) % len(TABS)])

    def _current_list(self) -> EntryList:
        """The list, whose entries are made again only when they may have changed."""
        view, search = self._view, self._search.text
        if search != self._searched:
            self._searched = search
            self._list.rewind()
        if self._listed != (view, self._tab, search):
            self._listed = view, self._tab, search
            lists = Lists(view, search, self._menus, self._shell.theme(self.side()))
            makers = {
                "People": lists.people,
                "Tables": lists.tables,
                "Standings": lists.standings,
                "Log": lists.log,
            }
            self._list.set_entries(makers[self._tab]())
        return self._list

    def field(self) -> Field:
        return self._search

    def keys(self) -> list[Key]:
        keys = [
            *self._current_list().keys(),
            *arrows("left right", "list", self._step_tab),
            *arrows("s-tab tab", "", self._step_tab),
        ]
        if self._menus.start_label:
            keys.append(Key("f2", self._menus.start_label, self._menus.start, urgent=True))
        if self._search.text:
            return [*keys, Key("escape", "clear the search", self._search.clear, kept=True)]
        return [*keys, Key("escape", "menu", self._menus.open_tournament, kept=True)]

    def title(self) -> str:
        return f"Desk - {self._view.overview.title}"

    def in_brief(self) -> str:
        return self._view.headline()

    def draw(self, canvas: Canvas) -> None:
        view, theme = self._view, canvas.theme
        draw_header(canvas, view.overview.title, self._corner())
        inside = canvas.area(1, 0, canvas.width - 2, canvas.height)
        is_amiss = self._trouble or view.overview.paused or not view.has_host
        style = theme.warning if is_amiss and view.overview.phase != "over" else theme.key
        y = inside.paragraph(1, self._trouble or view.headline(), style)
        for summary in view.summary():
            inside.put(0, y, fit(summary, inside.width))
            y += 1
        y += self._draw_tabs(canvas.area(0, y, canvas.width, 2))
        reply = wrap(self._reply, inside.width)[: canvas.height // 3] if self._reply else ()
        canvas.banner(canvas.height - len(reply), reply, theme.panel, "bold")
        body = canvas.area(0, y, canvas.width, canvas.height - y - len(reply))
        entries = self._current_list()
        entries.draw(body)
        if not entries.keys():
            empty = "No name here has that in it." if self._search.text else WHEN_EMPTY[self._tab]
            body.put(2, 1, empty, theme.dim)

    def _corner(self) -> str:
        overview = self._view.overview
        if overview.phase in ("lobby", "over"):
            return "CHECK-IN" if overview.phase == "lobby" else "OVER"
        where = (
            "BREAK" if overview.phase == "break" else f"STAGE {overview.stage} OF {overview.stages}"
        )
        if overview.seconds_left is None:
            return where
        return f"{where} · {minutes_and_seconds(overview.seconds_left)} left"

    def _draw_tabs(self, canvas: Canvas) -> int:
        """Draw the tabs with the search beside or below them. Returns the rows that they take."""
        theme, x = canvas.theme, 0
        bar = canvas.area(0, 0, canvas.width, 1, theme.panel)
        for tab in TABS:
            label = f" {tab} "
            button = bar.area(x, 0, columns(label), 1, theme.accent if tab == self._tab else None)
            button.put(0, 0, label)
            button.on_click(tab, partial(self._show_tab, tab))
            x += button.width + 1
        is_narrow = canvas.frame.is_narrow
        box = canvas.area(
            0 if is_narrow else x + 2, 1 if is_narrow else 0, canvas.width, 1, theme.felt
        )
        x = box.put(0, 0, " Find: ", theme.key)
        if not self._search.text:
            box.put(x + 1, 0, "type part of a name", theme.dim)
        self._search.draw(box.area(x, 0, box.width, 1))
        return 2 if is_narrow else 1
