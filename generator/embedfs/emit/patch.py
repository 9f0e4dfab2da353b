"""Puts new images into a linked ELF file."""

from __future__ import annotations

import fcntl
import os
import sys

from ..base.files import CHUNK, remove
from ..image.stretches import Stretch, copy
from .room import LABEL_SIZE, LABEL_START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .carriers import Room


def find_rooms(path: str, sizes: dict[bytes, int]) -> dict[bytes, int]:
    """By label, where each room starts. One that is there twice, or not at all, is left out."""
    import mmap

    found: dict[bytes, list[int]] = {}
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        # Going backwards skips what is inside each room, which may be a program with labels too.
        end = len(data)
        while end > 0 and (end := data.rfind(LABEL_START, 0, end)) >= 0:
            label = data[end : end + LABEL_SIZE]
            if label in sizes:
                end += LABEL_SIZE - sizes[label]
                found.setdefault(label, []).append(end)
    return {
        label: places[0] for label, places in found.items() if places[1:] == [] and places[0] > 0
    }


def write_room(out: BinaryIO, place: int, carrier: str, room: Room) -> None:
    """Writes only the chunks that differ, so that the rest need not go to the disk again."""
    with open(carrier, "rb", buffering=0) as source:
        source.seek(room.start)
        new, old = bytearray(min(CHUNK, room.size)), bytearray(min(CHUNK, room.size))
        for done in range(0, room.size, CHUNK):
            del new[room.size - done :], old[room.size - done :]
            source.readinto(new)
            out.seek(place + done)
            out.readinto(old)  # type: ignore[attr-defined]
            if new != old:
                out.seek(place + done)
                out.write(new)


def aside_of(path: str) -> str:
    directory, name = os.path.split(path)
    return f"{directory}/.{name}.patch"


class FileToPatch:
    """Gives a linked file, or a copy if anything else can see it, open under another name.

    It gets its name back only if all went well. So no build finds a half-written file up to date.
    """

    def __init__(self, path: str, is_library: bool) -> None:
        self._path = path
        self._aside = aside_of(path)
        self._is_library = is_library

    def __enter__(self) -> BinaryIO:
        os.rename(self._path, self._aside)
        # On overlayfs, as in a container, not even a lease shows that a library is loaded.
        if not self._is_library and _is_unused(self._aside):
            self._file = open(self._aside, "r+b")  # noqa: SIM115
            return self._file
        with open(self._aside, "rb", buffering=0) as old:
            status = os.fstat(old.fileno())
            remove(self._aside)
            self._file = open(self._aside, "x+b")  # noqa: SIM115
            os.chmod(self._aside, status.st_mode)
            copy(old, self._file, Stretch(0, status.st_size, 0))
        return self._file

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._file.close()
        if error is None:
            os.utime(self._aside)
            os.rename(self._aside, self._path)


def _is_unused(path: str) -> bool:
    """Whether the file has no other name, and no process runs it, maps it or has it open."""
    if sys.platform != "linux":
        return False
    try:
        with open(path, "r+b", buffering=0) as file:  # refused for a program that is running
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)  # refused if it is open elsewhere
            return os.fstat(file.fileno()).st_nlink == 1
    except OSError:
        return False
