"""A lock between processes that holds even in a folder that can't be written."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout


class Guard:
    """The lock on a file, which is kept in a `.lock` file beside it.

    filelock opens its file for writing. Where it can't, the same lock is taken through a handle
    that only reads, so that two processes still never hold it together.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock_path = path.with_suffix(".lock")
        self._lock = FileLock(self._lock_path, blocking=False, mode=0o600)
        self._handle: BinaryIO | None = None

    @property
    def is_held(self) -> bool:
        """Whether this guard has the lock."""
        return self._lock.is_locked or self._handle is not None

    def take(self) -> bool:
        """Take the lock unless somebody else has it, and return whether it is held now."""
        if self.is_held:
            return True
        try:
            self._lock.acquire()
        except Timeout:
            return False
        except OSError:
            with suppress(OSError):
                self._take_without_writing()
        return self.is_held

    def release(self) -> None:
        self._lock.release()
        if self._handle:
            self._handle.close()
            self._handle = None

    def _take_without_writing(self) -> None:
        # If no lock file can be made, nobody can replace the guarded file either, so it will do.
        has_lock_file = self._lock_path.exists()
        handle = (self._lock_path if has_lock_file else self._path).open("rb")
        try:
            if sys.platform == "win32":
                import msvcrt

                if not has_lock_file:
                    handle.seek(self._path.stat().st_size + 1)  # a locked byte can't be read
                msvcrt.locking(handle.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            handle.close()
            raise
        self._handle = handle
