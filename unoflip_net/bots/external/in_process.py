"""A `bot.py` in this very process, where a debugger can reach it."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from unoflip_net.bots.external.python_runner import MODULE_NAME, Runner


class InProcess:
    """Answers as the bot's own process would, but takes as long as it likes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._runner = Runner(path, debugging=True)
        self._modules: dict[str, ModuleType] = {}
        self._random_state = random.getstate()

    def ask(self, line: bytes, seconds: float) -> bytes:
        with self._as_if_alone():
            return self._runner.answer(line)

    def take_prints(self) -> bytes:
        return b""  # they went straight to the screen

    def close(self) -> None:
        self._modules.clear()

    kill = close

    @contextmanager
    def _as_if_alone(self) -> Iterator[None]:
        """Give the bot its own modules, import path, arguments and `random` state in the block.

        Two bots may each have a helper.py, and each draws from its own `random` sequence.
        """
        settings_before = sys.path, sys.argv, sys.dont_write_bytecode
        modules_before = set(sys.modules)
        sys.path = [*sys.path, str(self._path.parent)]
        sys.argv = [str(self._path)]
        sys.dont_write_bytecode = True
        sys.modules.update(self._modules)
        random.setstate(self._random_state)
        try:
            yield
        finally:
            self._random_state = random.getstate()
            own = [name for name in sys.modules.keys() - modules_before if self._is_own(name)]
            self._modules = {name: sys.modules.pop(name) for name in own}
            sys.path, sys.argv, sys.dont_write_bytecode = settings_before

    def _is_own(self, module: str) -> bool:
        """Whether a module is the bot's file, or was imported from beside that file."""
        beside = self._path.parent / module.partition(".")[0]
        found = sys.modules.get(beside.name)
        places = [getattr(found, "__file__", None), *getattr(found, "__path__", ())]
        return module == MODULE_NAME or str(beside) in places or f"{beside}.py" in places
