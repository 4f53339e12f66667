"""Starting processes, and this process's own limits, on every system."""

import subprocess
import sys
from contextlib import suppress
from typing import Any

# -P: a stray file in the current folder must not shadow a module.
UNOFLIP = (sys.executable, "-P", "-m", "unoflip_net")


def detached() -> dict[str, Any]:
    """Popen's options for one that Ctrl-C in this terminal doesn't reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def raise_file_limit(wanted: int) -> None:
    """Let this process have `wanted` files and sockets open, or as many as the system allows."""
    if sys.platform == "win32":  # which allows enough
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
