"""The process of a `bot.py`: it loads the file, and speaks JSON lines for it."""

import inspect
import os
import random
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

import msgspec

from unoflip_net.bots.base import Bot, observes
from unoflip_net.bots.external.messages import Message, Observe, Start
from unoflip_net.bots.external.process import EXIT_SECONDS, take_standard_pipes
from unoflip_net.errors import UnoflipError

MODULE_NAME = "unoflip_bot"

_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


class Runner:
    """Answers each JSON line by calling the bot in a Python file. An error is an answer too."""

    def __init__(self, path: Path, *, debugging: bool = False) -> None:
        self._path = path
        self._debugging = debugging
        self._bot_class: type[Bot] | None = None
        self._load_failure = b""
        self._bot: Bot | None = None

    def answer(self, line: bytes) -> bytes:
        message = _decoder.decode(line)
        if self._load_failure:
            return self._load_failure
        try:
            return msgspec.json.encode(self._handle(message), enc_hook=_from_numpy)
        except (Exception, SystemExit) as error:
            if self._debugging and quits_debugger(error):
                raise KeyboardInterrupt from None
            failure = msgspec.json.encode({"error": self._describe(error)})
            self._print_traceback(error)
            if self._bot_class is None:  # loading may be slow, and would only fail again
                self._load_failure = failure
            return failure

    def _handle(self, message: Message) -> object:
        if isinstance(message, Start):
            self._bot_class = self._bot_class or _load(self._path)
            random.seed(message.seed)  # for bots that use the module instead of self.rng
            self._bot = self._bot_class(random.Random(message.seed))
            return {"observe": observes(self._bot)}
        assert self._bot is not None
        if isinstance(message, Observe):
            self._bot.observe(message.view, message.events)
            return None
        return self._bot.choose(message.view)

    def _print_traceback(self, error: BaseException) -> None:
        """Print the traceback from the bot's own first frame, without those that called it."""
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(self._path):
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, UnoflipError):
            return str(error)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        place = f" ({self._path.name}, line {lines[-1]})" if lines else ""
        text = f"{type(error).__name__}: {str(error)[:200]}{place}"
        if quits_debugger(error):  # a debugger quits at once here, as it has no input
            text = f"a breakpoint needs unoflip arena --debug{place}"
        return text.encode(errors="replace").decode()


def _from_numpy(value: Any) -> object:
    """Turn a NumPy number or string, which a bot may put into an action, into Python's own."""
    if not hasattr(value, "item"):
        raise TypeError(f"{type(value).__name__} is no part of an action")
    return value.item()


def quits_debugger(error: BaseException) -> bool:
    """Whether a debugger raised this to quit. The type varies, so this looks at its source."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return frames[-1].f_globals.get("__name__") in ("bdb", "pdb")


def _load(path: Path) -> type[Bot]:
    """Run a bot's file, and return the one Bot class that it defines, not counting its bases."""
    loader = SourceFileLoader(MODULE_NAME, str(path))
    spec = spec_from_loader(MODULE_NAME, loader)
    assert spec is not None
    module = sys.modules[MODULE_NAME] = module_from_spec(spec)
    loader.exec_module(module)
    found = {
        value
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Bot) and value.__module__ == MODULE_NAME
    }
    found -= {base for bot_class in found for base in bot_class.__mro__[1:]}
    if len(found) != 1:
        raise UnoflipError(f"{path.name} must define one subclass of Bot, not {len(found)}")
    return found.pop()


def _listen(pipe: BinaryIO, questions: SimpleQueue[bytes]) -> None:
    """Pass on the parent's lines, and end this process when they stop.

    It runs in a thread, as a bot in an endless loop would never notice that its parent is gone.
    """
    with suppress(OSError):
        for line in pipe:
            questions.put(line)
    questions.put(b"")
    time.sleep(EXIT_SECONDS)
    os._exit(1)


def main(path: Path) -> None:
    pipe, answers = take_standard_pipes()
    questions: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, questions), daemon=True).start()
    sys.argv = [str(path)]
    sys.path.append(str(path.parent))  # last, so that a neighbour's random.py hides nothing
    runner = Runner(path)
    prints = sys.stderr
    while line := questions.get():
        answer = runner.answer(line)
        with suppress(OSError, ValueError):  # the bot may have closed it
            prints.flush()
        answers.write(answer + b"\n")
        answers.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
