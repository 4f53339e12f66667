"""Running an event loop that doesn't take a lost connection for a fault."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_loop(main: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner() as runner:
        runner.get_loop().set_exception_handler(report_fault)
        return runner.run(main)


def report_fault(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Report a loop's unhandled error as asyncio would, except for one harmless kind."""
    # Windows' loop shuts down a socket that the other end has reset, and lets that error out.
    # asyncio names the failed callback only in its message.
    while_closing = "_call_connection_lost" in context["message"]
    is_harmless = while_closing and isinstance(context.get("exception"), OSError)
    if not is_harmless:
        loop.default_exception_handler(context)
