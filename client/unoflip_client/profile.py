"""What one player keeps between games. It is a client's only way to their files."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from unoflip_net.config import rule_files
from unoflip_net.config.settings import Settings, save_setting
from unoflip_net.engine.rules import Rules
from unoflip_net.errors import UnoflipError

if TYPE_CHECKING:  # these are slow to import, and the first screen needs none of them
    from unoflip_client.connection.tickets import Tickets
    from unoflip_client.history.database import History
    from unoflip_client.history.overview import Overview


@dataclass
class Profile:
    home: Path | None  # None for a guest: this machine's files are not theirs
    settings: Settings  # with the flags applied

    def change_setting(self, key: str, value: str | bool) -> None:
        """Change and save a setting. If saving raises UnoflipError, it still holds for this run."""
        setattr(self.settings, key, value)
        if self.home:
            save_setting(self.home, key, value)

    def usual_rules(self) -> Rules:
        return rule_files.usual_rules(self._folder)

    def save_rules(self, rules: Rules) -> Path:
        return rule_files.save_rules(self._folder, rules)

    def tickets(self) -> Tickets:
        from unoflip_client.connection.tickets import Tickets

        return Tickets(self._folder)

    def open_history(self, *, only_look: bool = False) -> AbstractContextManager[History]:
        from unoflip_client.history.database import open_history

        return open_history(self._folder, only_look=only_look)

    async def history_overview(self, report: Callable[[str], object]) -> Overview:
        """The matches and statistics. If they take long, `report` is told of the progress."""
        from unoflip_client.history.reading import read_overview_in_background

        return await read_overview_in_background(self._folder, report)

    @property
    def _folder(self) -> Path:
        if self.home is None:
            raise UnoflipError(
                "Nothing is kept for a guest: install unoflip to have your own files."
            )
        return self.home
