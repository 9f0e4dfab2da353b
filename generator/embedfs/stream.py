"""Copies a large file in constant memory, hashing it on a second core."""

from __future__ import annotations

import io
from _queue import SimpleQueue  # `queue` and `threading` would add 4 ms of imports
from _thread import start_new_thread
from hashlib import sha256

from .contents import CHUNK, unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

_BUFFERS = 4


def copy_and_hash(path: str, out: BinaryIO) -> bytes:
    """The file is read once, so the digest is always that of the bytes that were written."""
    hasher = sha256()
    free: SimpleQueue[bytearray] = SimpleQueue()
    filled: SimpleQueue[tuple[bytearray, int] | None] = SimpleQueue()

    def hash_chunks() -> None:
        for buffer, size in iter(filled.get, None):
            hasher.update(memoryview(buffer)[:size])
            free.put(buffer)

    for _ in range(_BUFFERS):
        free.put(bytearray(CHUNK))
    start_new_thread(hash_chunks, ())
    try:
        for buffer, size in _chunks(path, free):
            filled.put((buffer, size))
            out.write(memoryview(buffer)[:size])
    finally:
        filled.put(None)
    for _ in range(_BUFFERS - 1):  # the read that met the end kept one
        free.get()
    return hasher.digest()


def _chunks(path: str, free: SimpleQueue[bytearray]) -> Iterator[tuple[bytearray, int]]:
    try:
        with io.FileIO(path) as file:
            while size := file.readinto(buffer := free.get()):
                yield buffer, size
    except OSError as error:
        raise unreadable(path, error) from None
