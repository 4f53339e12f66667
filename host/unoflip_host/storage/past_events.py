"""Reading exports back, of this release or an earlier one."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from unoflip_host.rooms.membership import BOT_NAMES
from unoflip_host.rooms.tournament.season import Finisher, PastEvent
from unoflip_host.storage.export import STANDINGS_FILE, TABLES_FILE
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import is_there, read_text
from unoflip_net.text import MAX_TITLE, clean, name_key, shown_name
from unoflip_protocol.limits import MAX_ENTRANTS

_EXPORTED = re.compile(rf"(unoflip-[0-9a-f]{{12}})({STANDINGS_FILE}|{TABLES_FILE}|\.html)")
_HOSTS_BOT = re.compile(rf"({'|'.join(BOT_NAMES)}) Bot( \d+)?")  # the first release marks none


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


def read_events(paths: Iterable[Path]) -> tuple[list[PastEvent], list[str]]:
    """Each event once, from its latest export; and warnings."""
    latest: dict[str, tuple[_Export, Path]] = {}
    warnings, seen = [], set()
    for path in (file for given in paths for file in _json_files(given)):
        export = _read(path)
        if (other := latest.get(export.game)) and path not in seen:
            warnings.append(f"{other[1]} and {path} are one event, which counts once.")
        seen.add(path)
        if other is None or _progress(export) > _progress(other[0]):
            latest[export.game] = export, path
    events = []
    for export, path in latest.values():
        if not (export.tables or export.finished):
            warnings.append(f"{path} has no results, and is left out.")
            continue
        if not export.finished:
            warnings.append(f"{path} is of an unfinished event, which counts as it stood.")
        events.append(_event(export))
    return sorted(events, key=lambda event: event.date or ""), warnings


def _json_files(path: Path) -> Iterator[Path]:
    """An export's folder, and its other files, stand for its JSON file."""
    if path.is_dir():
        files = sorted(path.glob("unoflip-*.json"))
        if not (files or path.name.startswith("records")):
            raise UnoflipError(f"{path} holds no export: make one with `unoflip admin export`.")
        yield from files
    elif (part := _EXPORTED.fullmatch(path.name)) and is_there(
        whole := path.with_name(f"{part[1]}.json")
    ):
        yield whole
    else:
        yield path


def _read(path: Path) -> _Export:
    try:
        return msgspec.json.decode(read_text(path), type=_Export, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        why = f" ({clean(str(error)[:100])})" * (path.suffix.lower() == ".json")
        raise UnoflipError(
            f"{path} is no exported event{why}: give the unoflip-ID.json of `unoflip admin export`."
        ) from None


def _progress(export: _Export) -> tuple[bool, int, int]:
    return export.finished, len(export.tables), len(export.changes)


def _event(export: _Export) -> PastEvent:
    seated = {name_key(row.name) for table in export.tables for row in table.standings}
    unseated = {name_key(row.name) for row in export.standings if row.tables == 0} - seated
    finishers = {
        name_key(name): Finisher(
            name, row.place, bool(_HOSTS_BOT.fullmatch(name)) if row.bot is None else row.bot
        )
        for row in export.standings
        if name_key(row.name) not in unseated
        for name in [shown_name(row.name)]
    }
    game, title = clean(export.game[:MAX_TITLE]), clean(export.title[:MAX_TITLE])
    return PastEvent(game, title, export.date and clean(export.date[:10]), list(finishers.values()))
