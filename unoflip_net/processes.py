"""Starting another `unoflip` command as a process of its own."""

import subprocess
import sys
from typing import Any

# -P: a stray file in the current folder must not shadow a module.
UNOFLIP = (sys.executable, "-P", "-m", "unoflip_net")


def detached() -> dict[str, Any]:
    """Popen's options for one that Ctrl-C in this terminal doesn't reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}
