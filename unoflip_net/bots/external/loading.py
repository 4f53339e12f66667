"""Making a bot from what a user typed: a level, `path/to/bot.py` or `exec:COMMAND`."""

import os
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

from unoflip_net.bots import LEVELS, built_in
from unoflip_net.bots.base import Bot
from unoflip_net.bots.external.bot import ExternalBot, Limits, Running
from unoflip_net.bots.external.in_process import InProcess
from unoflip_net.bots.external.process import PYTHON, Program
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME, clean

EXEC = "exec:"
_RUN_FILE = (*PYTHON, "unoflip_net.bots.external.python_runner")


@contextmanager
def open_bot(spec: str, rng: Random, on_fault: Callable[[str], None]) -> Iterator[Bot]:
    """The bot, for as long as the block lasts. `on_fault` hears of each fault, in a sentence."""
    command = command_for(spec)
    if command is None:
        yield built_in(spec.lower(), rng)
        return
    with closing(ExternalBot(command, rng, on_fault, Limits())) as bot:
        bot.start()
        yield bot


def command_for(spec: str) -> list[str] | None:
    """What runs the bot, or None for a built-in one. Raises UnoflipError if nothing can."""
    if spec.lower() in LEVELS:
        return None
    if spec.startswith(EXEC):
        program, *arguments = _words(spec)
        if found := shutil.which(os.path.expanduser(program)):  # noqa: PTH111  # Path drops "./"
            return [found, *arguments]
        raise UnoflipError(
            f"There is no program {clean(program)}: check its path, and that it is executable."
        )
    if not spec.lower().endswith(".py"):
        raise UnoflipError(
            f"There is no bot {clean(spec)!r}: "
            f"name {', '.join(LEVELS)}, a file such as bot.py, or exec:COMMAND."
        )
    if not os.path.isfile(spec):  # noqa: PTH113  # Path.is_file can raise
        raise UnoflipError(f"There is no file {clean(spec)}: check the bot's path.")
    return command_for_file(Path(spec))


def command_for_file(path: Path) -> list[str]:
    return [*_RUN_FILE, str(path.absolute())]


def launch_for_debugging(command: Sequence[str]) -> Running:
    """A Python file runs in this process, and any other program as usual."""
    return InProcess(Path(command[-1])) if tuple(command[:-1]) == _RUN_FILE else Program(command)


def bot_name(spec: str) -> str:
    """A short name to show: the level, or the stem of the file that holds the bot."""
    if spec.lower() in LEVELS:
        return spec.lower()
    if spec.startswith(EXEC):
        program, *arguments = _words(spec)
        spec = next(filter(os.path.isfile, arguments), program)  # in "node bot.js", the script
    return short_name(Path(spec).stem)


def short_name(name: str) -> str:
    return clean(name)[:MAX_NAME].rstrip() or "bot"


def _words(spec: str) -> list[str]:
    """The program and its arguments, from "exec:COMMAND"."""
    lexer = shlex.shlex(spec.removeprefix(EXEC), posix=True)
    lexer.whitespace_split = True
    lexer.escape = lexer.commenters = ""  # backslashes belong to Windows paths
    try:
        words = list(lexer)
    except ValueError:
        raise UnoflipError(f"Close the quotation mark in {clean(spec)}.") from None
    if not words:
        raise UnoflipError('Put a command after exec:, as in "exec:node bot.js".')
    return words
