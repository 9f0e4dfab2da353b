"""Writes files so that none is ever seen half done, and none is touched unless it changed."""

from __future__ import annotations

import os

from .faults import from_os_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

_CHUNK = 1 << 18


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


class Staged:
    """Gives a temporary file, which takes the place of `path` if all went well and it differs.

    With `recycle`, that file is the old one, moved aside: the caller overwrites and truncates it.
    """

    def __init__(self, path: str, temporary: str, recycle: bool = False) -> None:
        self._recycle = recycle
        self.changed = False
        self._path = path
        self._temporary = temporary

    def __enter__(self) -> BinaryIO:
        try:
            if self._recycle:
                os.replace(self._path, self._temporary)
                self._file: BinaryIO = open(self._temporary, "r+b", _CHUNK)  # noqa: SIM115
            else:
                self._file = open(self._temporary, "wb", _CHUNK)  # noqa: SIM115
        except OSError as error:
            raise from_os_error("write", self._path, error) from None
        return self._file

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            self._file.close()
            if error is None and not _same_bytes(self._temporary, self._path):
                # Renaming over a file makes ext4 write the new one out at once, which is slow.
                remove(self._path)
                os.rename(self._temporary, self._path)
                self.changed = True
        except OSError as late:
            error = error or late
        remove(self._temporary)
        if isinstance(error, OSError):
            raise from_os_error("write", self._path, error) from None


def _same_bytes(new: str, old: str) -> bool:
    if not os.path.isfile(old) or os.path.getsize(new) != os.path.getsize(old):
        return False
    with open(new, "rb", buffering=0) as first, open(old, "rb", buffering=0) as second:
        while chunk := first.read(_CHUNK):
            if chunk != second.read(_CHUNK):
                return False
    return True
