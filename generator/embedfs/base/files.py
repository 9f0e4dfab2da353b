"""Reads and writes whole files. None is seen half written, or is touched unless it changed."""

from __future__ import annotations

import os
from zlib import crc32

from .errors import UserError, from_os_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .errors import Place

CHUNK = 1 << 19


class FileChanged(Exception):
    """A file changed or went away during the run, which then starts again."""


def unreadable(path: str, error: OSError) -> Exception:
    """What to raise when a file that the search has found cannot be read."""
    if isinstance(error, (FileNotFoundError, NotADirectoryError, IsADirectoryError)):
        return FileChanged(path)
    return from_os_error("read", path, error)


def read_text(path: str, place: Place = None) -> str:
    """Any text file that we read: UTF-8, with or without a BOM or CRLF. Other bytes are kept."""
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            text = file.read().removeprefix("\ufeff")
    except OSError as error:
        raise from_os_error("read", path, error, place) from None
    if "\0" in text[:1024]:
        raise UserError("the file holds NUL bytes, as UTF-16 does; save it as UTF-8", f"{path}:1:1")
    return text


def read_if_there(path: str) -> bytes:
    """One of our own files. Empty if it is missing or unreadable, as we then write it again."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def make_directory(path: str) -> None:
    """Makes sure of a directory of our own that we can write in.

    After `sudo make install` it may be root's. We cannot empty it then, but we can move it aside.
    """
    try:
        if os.path.lexists(path):
            if os.path.isdir(path) and os.access(path, os.R_OK | os.W_OK | os.X_OK):
                return
            parent, name = os.path.split(path)
            os.rename(path, os.path.join(parent, f"unwritable-{os.urandom(4).hex()}.{name}"))
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise from_os_error("create", path, error) from None


class AtomicFile:
    """Gives a temporary file, which takes the place of `path` if all went well and it differs.

    With `overwrite`, that file is the old one, moved aside. The caller then truncates it.
    """

    def __init__(self, path: str, temporary: str, overwrite: bool = False) -> None:
        self._path = path
        self._temporary = temporary
        self._overwrite = overwrite

    def __enter__(self) -> BinaryIO:
        try:
            remove(self._temporary)  # a killed run may have left one that we cannot write to
            if self._overwrite:
                os.rename(self._path, self._temporary)
                self._file: BinaryIO = open(self._temporary, "r+b", CHUNK)  # noqa: SIM115
            else:
                self._file = open(self._temporary, "xb", CHUNK)  # noqa: SIM115
        except OSError as error:
            raise from_os_error("write", self._path, error) from None
        return self._file

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            self._file.close()
            if error is None and not _same_bytes(self._temporary, self._path):
                # Renaming over a file makes ext4 write the new one out at once, which is slow.
                remove(self._path)
                os.replace(self._temporary, self._path)
        except OSError as late:
            error = error or late
        remove(self._temporary)
        if isinstance(error, OSError):
            raise from_os_error("write", self._path, error) from None


def _same_bytes(new: str, old: str) -> bool:
    if not os.access(old, os.R_OK) or os.path.getsize(new) != os.path.getsize(old):
        return False
    with open(new, "rb", buffering=0) as first, open(old, "rb", buffering=0) as second:
        while chunk := first.read(1 << 16):
            if chunk != second.read(1 << 16):
                return False
    return True


def write_sealed(path: str, data: bytes, temporary: str, key: int = 0) -> None:
    """Adds a checksum, by which read_sealed() knows a damaged file or one with another key."""
    with AtomicFile(path, temporary) as out:
        out.writelines([_seal(data, key), data])


def read_sealed(path: str, key: int = 0) -> bytes | None:
    """What write_sealed() wrote, or None if the file is missing, unreadable or not that."""
    try:
        with open(path, "rb", buffering=0) as file:
            seal, data = file.read(4), file.readall()
    except OSError:
        return None
    return data if seal == _seal(data, key) else None


def _seal(data: bytes, key: int) -> bytes:
    # The extra byte keeps a file of zeros, as a crash can leave, from passing.
    return crc32(b"!", crc32(data, key)).to_bytes(4, "little")
