"""The desk's way to its tournament: straight to the host, or through `admin` to the saved game."""

import asyncio
import os
import subprocess
import time
from pathlib import Path

import msgspec

from unoflip_client.model.desk import DeskView
from unoflip_net.errors import UnoflipError
from unoflip_net.processes import UNOFLIP
from unoflip_net.text import clean
from unoflip_protocol.messages.overview import Overview, StageTables, TableFacts
from unoflip_protocol.messages.updates import AdminReply
from unoflip_protocol.network.admin_calls import NoHost, call_admin

SAVED_LOOK_SECONDS = 4  # between looks at a saved game, each of which starts a process


async def run_admin(game: str | None, *arguments: str) -> str:
    """Run `unoflip admin`, which alone can open a game's file. Raises UnoflipError."""
    flags = [f"--game={game}"] if game else []
    process = await asyncio.create_subprocess_exec(
        *UNOFLIP,
        "admin",
        *flags,
        *arguments,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=dict(os.environ, PYTHONIOENCODING="utf-8"),
    )
    out, err = await process.communicate()
    if process.returncode:
        raise UnoflipError(clean(err.decode("utf-8", "replace")))
    return out.decode("utf-8", "replace").strip()


async def find_tournament(wanted: str | None) -> str:
    """The id of the tournament that `admin` would take this for. Raises UnoflipError."""
    reply = await _through_admin(wanted, "overview")
    return msgspec.convert(reply.data, Overview).game


async def _through_admin(game: str | None, command: str, *words: str) -> AdminReply:
    printed = await run_admin(game, "ask", "--", command, *words)
    return msgspec.json.decode(printed, type=AdminReply)


def _without_tilde(path: str) -> str:
    """A path as a shell would pass it on."""
    return os.path.expanduser(path)  # noqa: PTH111  (unlike Path's, this never raises)


class DeskLine:
    def __init__(self, games: Path, game: str) -> None:
        self._games = games
        self._game = game
        self._view: DeskView | None = None
        self._next_saved_look = 0.0  # on the monotonic clock

    async def order(self, command: str, *words: str) -> str:
        """Give one of `admin`'s commands, and return its reply. Raises UnoflipError."""
        try:
            return (await self._ask(command, *words)).message
        finally:
            self._next_saved_look = 0

    async def write_files(self, command: str, path: str) -> str:
        """Export or back up the game. Raises UnoflipError."""
        return await run_admin(self._game, command, "--", _without_tilde(path))

    async def look(self) -> DeskView:
        """The tournament as it is now. Raises UnoflipError."""
        try:
            reply = await call_admin(self._games, self._game, "overview")
        except NoHost:
            if self._view and time.monotonic() < self._next_saved_look:
                return self._view
            reply = await _through_admin(self._game, "overview")
            has_host = False
        else:
            has_host = True
        overview = msgspec.convert(reply.data, Overview)
        self._view = DeskView(overview, await self._earlier_tables(overview), has_host)
        self._next_saved_look = 0 if has_host else time.monotonic() + SAVED_LOOK_SECONDS
        return self._view

    async def _earlier_tables(self, overview: Overview) -> dict[int, list[TableFacts]]:
        """Each earlier stage's tables. Only one of the organiser's changes can alter those."""
        view = self._view
        known = view.earlier if view and view.overview.changes == overview.changes else {}
        earlier = {}
        for stage in range(1, overview.stage):
            if stage in known:
                earlier[stage] = known[stage]
            else:
                reply = await self._ask("stage-tables", str(stage))
                earlier[stage] = msgspec.convert(reply.data, StageTables).tables
        return earlier

    async def _ask(self, command: str, *words: str) -> AdminReply:
        try:
            return await call_admin(self._games, self._game, command, words=words)
        except NoHost:
            return await _through_admin(self._game, command, *words)
