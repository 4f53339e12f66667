"""Reading exports back, of this release or an earlier one."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from unoflip_host.rooms.membership import BOT_NAMES
from unoflip_host.rooms.tournament.season import Finisher, PastEvent
from unoflip_host.storage.export import STANDINGS_FILE, TABLES_FILE
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there, read_text
from unoflip_net.text import MAX_TITLE, clean, name_key, shown_name
from unoflip_protocol.limits import MAX_ENTRANTS

# The name of any file of an export other than its JSON file.
_EXPORTED = re.compile(rf"(unoflip-[0-9a-f]{{12}})({STANDINGS_FILE}|{TABLES_FILE}|\.html)")
# The first release's exports don't mark bots, so a built-in one is known by its name.
_HOSTS_BOT = re.compile(rf"({'|'.join(BOT_NAMES)}) Bot( \d+)?")


class _Row(Struct):
    place: Annotated[int, Meta(ge=1)]
    name: str
    bot: bool | None = None
    tables: int | None = None


class _Table(Struct):
    standings: list[_Row] = []


class _Export(Struct):
    game: str
    standings: Annotated[list[_Row], Meta(max_length=MAX_ENTRANTS)]
    tables: list[_Table]
    title: str = ""
    date: str | None = None
    finished: bool = True
    changes: list[Raw] = []


class _Source(NamedTuple):
    export: _Export
    path: Path


def read_events(paths: Iterable[Path]) -> tuple[list[PastEvent], list[str]]:
    """The events in these files or folders, in order of date, and any warnings about them."""
    exports, warnings = _latest_exports(paths)
    events = []
    for export, path in exports:
        if not export.finished and not export.tables:
            warnings.append(f"{path} has no results, and is left out.")
            continue
        if not export.finished:
            warnings.append(f"{path} is of an unfinished event, which counts as it stood.")
        events.append(_event(export))
    return sorted(events, key=lambda event: event.date or ""), warnings


def _latest_exports(paths: Iterable[Path]) -> tuple[list[_Source], list[str]]:
    """Each event's most advanced export, and a warning for each event that was given twice."""
    latest: dict[str, _Source] = {}
    warnings = []
    seen = set()
    for given in paths:
        for path in _json_files(given):
            export = _read(path)
            other = latest.get(export.game)
            if other and path not in seen:
                warnings.append(f"{other.path} and {path} are one event, which counts once.")
            seen.add(path)
            if other is None or _progress(export) > _progress(other.export):
                latest[export.game] = _Source(export, path)
    return list(latest.values()), warnings


def _json_files(path: Path) -> list[Path]:
    """The JSON files that a path stands for. It may be an export's folder, or any of its files."""
    if path.is_dir():
        files = sorted(path.glob("unoflip-*.json"))
        # A shell's * also matches an export's folder of records, which is no mistake.
        if not files and not path.name.startswith("records"):
            raise UnoflipError(f"{path} holds no export: make one with `unoflip admin export`.")
        return files
    if exported := _EXPORTED.fullmatch(path.name):
        json_file = path.with_name(f"{exported[1]}.json")
        if is_there(json_file):
            return [json_file]
    return [path]


def _read(path: Path) -> _Export:
    try:
        return msgspec.json.decode(read_text(path), type=_Export, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        if path.suffix.lower() == ".json":
            problem = f"{path} is no exported event ({clean(str(error)[:100])})."
        else:
            problem = f"{path} is no exported event."
        advice = "Give the unoflip-ID.json of `unoflip admin export`."
        raise UnoflipError(problem, advice=advice) from None


def _progress(export: _Export) -> tuple[bool, int, int]:
    """A key that is greater for a later export of the same event."""
    return export.finished, len(export.tables), len(export.changes)


def _event(export: _Export) -> PastEvent:
    seated = {name_key(row.name) for table in export.tables for row in table.standings}
    never_seated = {name_key(row.name) for row in export.standings if row.tables == 0} - seated
    finishers: dict[str, Finisher] = {}
    for row in export.standings:
        if name_key(row.name) in never_seated:
            continue
        name = shown_name(row.name)
        is_bot = bool(_HOSTS_BOT.fullmatch(name)) if row.bot is None else row.bot
        finishers[name_key(name)] = Finisher(name, row.place, is_bot)
    return PastEvent(
        game=clean(export.game[:MAX_TITLE]),
        title=clean(export.title[:MAX_TITLE]),
        date=None if export.date is None else clean(export.date[: len("YYYY-MM-DD")]),
        finishers=list(finishers.values()),
    )
