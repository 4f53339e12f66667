"""Starting processes, and this process's own limits, on every system."""

import subprocess
import sys
from contextlib import suppress
from typing import Any

# -P: a stray file in the current folder must not shadow a module.
UNOFLIP = (sys.executable, "-P", "-m", "unoflip_net")


def detached(*, outlives_terminal: bool = True) -> dict[str, Any]:
    """Popen's options for a process that Ctrl-C in this terminal doesn't reach.

    On Windows, closing a console ends every process in it. So one that must outlive the terminal
    gets a hidden console of its own, and any other shares this one.
    """
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        if outlives_terminal:
            flags |= subprocess.CREATE_NO_WINDOW
        return {"creationflags": flags}
    return {"start_new_session": True}


def raise_file_limit(wanted: int) -> None:
    """Let this process have `wanted` files and sockets open, or as many as the system allows."""
    if sys.platform == "win32":  # Windows allows enough already
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
