"""The desk's four lists, each narrowed down to the names that fit a search."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from unoflip_client.model.desk import DeskView
from unoflip_client.model.room.check_in import matching
from unoflip_client.screens.pages.desk.entry_list import Entry
from unoflip_client.screens.pages.desk.menus import Menus
from unoflip_client.screens.toolkit.canvas import Span, columns
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.text import name_key
from unoflip_protocol.messages.overview import LEFT_EARLY, OUT, Entrant, TableFacts


class Lists:
    def __init__(self, view: DeskView, search: str, menus: Menus, theme: Theme) -> None:
        self._view = view
        self._overview = view.overview
        self._search = search
        self._menus = menus
        self._theme = theme
        names = [entrant.name for entrant in self._overview.entrants]
        self._name_width = max(map(columns, names), default=0)
        self._found = set(matching(names, search))

    def people(self) -> list[Entry]:
        """Whoever needs the organiser comes first."""
        view, overview = self._view, self._overview
        entrants = [each for each in overview.entrants if each.name in self._found]
        entrants.sort(key=lambda entrant: name_key(entrant.name))
        absent = [each for each in entrants if view.is_absent(each)]
        gone = [each for each in entrants if each.state in OUT]
        apart = {each.id for each in absent + gone}
        others = [each for each in entrants if each.id not in apart]
        missing = "Expected" if overview.entry_open else "Did not come"
        groups = {
            "Away": list(map(self._person, absent)),
            missing: self._signups(overview.expected, is_struck=False),
            "Here" if view.has_host else "Entered": list(map(self._person, others)),
            "Out": list(map(self._person, gone)),
            "Off the sign-up list": self._signups(overview.struck, is_struck=True),
        }
        entries = []
        for title, group in groups.items():
            if group:
                entries += [self._heading(f"{title}: {len(group)}"), *group]
        return entries

    def tables(self) -> list[Entry]:
        entries = []
        for stage, tables in self._view.stages:
            fitting = [table for table in tables if self._seats_a_found_name(table)]
            if fitting:
                entries += [self._heading(f"Stage {stage}"), *map(self._table, fitting)]
        return entries

    def standings(self) -> list[Entry]:
        if not self._overview.stage:
            return []
        ranked = enumerate(self._overview.entrants, start=1)
        return [self._standing(place, each) for place, each in ranked if each.name in self._found]

    def log(self) -> list[Entry]:
        entries = []
        for change in reversed(self._overview.changes):
            if matching([change.text], self._search):
                time = datetime.fromtimestamp(change.at).strftime("%H:%M")
                line = [(f"{change.number}. {time} ", self._theme.dim), (change.text, "")]
                if change.undone:
                    line.append((" (undone)", self._theme.warning))
                entries.append(Entry(("change", change.number), [line], self._menus.ask_to_undo))
        return entries

    def _heading(self, title: str) -> Entry:
        return Entry(("heading", title), [[(title, self._theme.key)]])

    def _padded(self, name: str) -> Span:
        return name + " " * (self._name_width - columns(name) + 2), "bold"

    def _is_sought(self, name: str) -> bool:
        return name_key(name) == name_key(self._search)

    def _entrant(self, entrant: Entrant, line: list[Span]) -> Entry:
        choose = partial(self._menus.open_entrant, entrant.id)
        return Entry(("entrant", entrant.id), [line], choose, self._is_sought(entrant.name))

    def _person(self, entrant: Entrant) -> Entry:
        view = self._view
        facts = ", ".join(filter(None, [view.state_words(entrant), view.seat_words(entrant)]))
        style = self._theme.warning if view.is_absent(entrant) else self._theme.dim
        line = [self._padded(entrant.name), (facts, style)]
        return self._entrant(entrant, line)

    def _signups(self, names: list[str], *, is_struck: bool) -> list[Entry]:
        open_menu = partial(self._menus.open_signup, is_struck=is_struck)
        fitting = sorted(matching(names, self._search), key=name_key)
        return [
            Entry(("signup", name), [[(name, "")]], partial(open_menu, name), self._is_sought(name))
            for name in fitting
        ]

    def _standing(self, place: int, entrant: Entrant) -> Entry:
        notes = [entrant.tie_break]
        if entrant.penalty:
            notes.append(f"penalty {entrant.penalty}")
        if entrant.state in LEFT_EARLY or self._view.is_absent(entrant):
            notes.append(self._view.state_words(entrant))
        line = [
            (f"{place:>4}. ", ""),
            self._padded(entrant.name),
            (f"{entrant.points:>4}  ", ""),
            (", ".join(filter(None, notes)), self._theme.dim),
        ]
        return self._entrant(entrant, line)

    def _seats_a_found_name(self, table: TableFacts) -> bool:
        return any(self._view.entrants[seat.member].name in self._found for seat in table.seats)

    def _table(self, table: TableFacts) -> Entry:
        view, theme = self._view, self._theme
        title = [(f"{view.table_name(table)}  ", "bold"), (view.progress_words(table), theme.dim)]
        if wait := view.wait_words(table):
            title.append((f"  {wait}", theme.warning))
        lines = [title, list(self._seats(table))]
        return Entry(("table", table.id), lines, partial(self._menus.open_table, table))

    def _seats(self, table: TableFacts) -> Iterator[Span]:
        for number, seat in enumerate(table.seats):
            entrant = self._view.entrants[seat.member]
            is_missed = seat.absent or (not table.done and self._view.is_absent(entrant))
            place = f"{seat.place}. " if table.done and table.number else ""
            words = f"{place}{entrant.name} {self._view.figure_words(table, seat)}".rstrip()
            yield " · " if number else "  ", self._theme.dim
            yield words, self._theme.warning if is_missed else ""
