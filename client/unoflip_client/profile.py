"""What one player keeps between games. It is a client's only way to their files."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from unoflip_net.config import rule_files
from unoflip_net.config.settings import Settings, save_setting
from unoflip_net.engine.rules import Rules

if TYPE_CHECKING:  # both are slow to import, and the first screen needs neither
    from unoflip_client.connection.tickets import Tickets
    from unoflip_client.history.database import History


@dataclass
class Profile:
    home: Path
    settings: Settings  # with the flags applied

    def change_setting(self, key: str, value: str | bool) -> None:
        """It holds for this run even if it can't be saved, which raises UnoflipError."""
        setattr(self.settings, key, value)
        save_setting(self.home, key, value)

    def usual_rules(self) -> Rules:
        return rule_files.usual_rules(self.home)

    def save_rules(self, rules: Rules) -> Path:
        return rule_files.save_rules(self.home, rules)

    def tickets(self) -> Tickets:
        from unoflip_client.connection.tickets import Tickets

        return Tickets(self.home)

    def open_history(self) -> AbstractContextManager[History]:
        from unoflip_client.history.database import open_history

        return open_history(self.home)
