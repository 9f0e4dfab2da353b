"""Keeps two runs for one set from overlapping."""

from __future__ import annotations

import os
import sys

from ..base.files import make_directory


class Lock:
    """Waits for a set's state directory, and holds it. The system drops the lock if we die."""

    def __init__(self, state_dir: str) -> None:
        self._directory = state_dir

    def __enter__(self) -> None:
        make_directory(self._directory)
        self._descriptor = _acquire(self._directory)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


if sys.platform == "win32":

    def _acquire(directory: str) -> int:
        from ..base.windows import lock_file

        descriptor = os.open(f"{directory}/lock", os.O_RDWR | os.O_CREAT)
        lock_file(descriptor)
        return descriptor

else:

    def _acquire(directory: str) -> int:
        import fcntl

        # The directory itself, since a lock file could be deleted or belong to another user.
        descriptor = os.open(directory, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor
