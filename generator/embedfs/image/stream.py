"""Copies a large file in constant memory, hashing it on a second core."""

from __future__ import annotations

import io
from hashlib import sha256
from queue import SimpleQueue
from threading import Thread

from ..base.files import CHUNK, unreadable
from .reading import check_unchanged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from ..base.stats import FileStat

_BUFFERS = 4


def copy_and_hash(path: str, stat: FileStat, out: BinaryIO) -> bytes:
    """The file is read once, so the digest is always that of the bytes that were written."""
    hasher = sha256()
    free: SimpleQueue[bytearray] = SimpleQueue()
    filled: SimpleQueue[tuple[bytearray, int] | None] = SimpleQueue()

    def hash_chunk(chunk: tuple[bytearray, int]) -> None:
        buffer, size = chunk
        hasher.update(memoryview(buffer)[:size])
        free.put(buffer)

    def hash_chunks() -> None:
        while chunk := filled.get():
            hash_chunk(chunk)

    for _ in range(_BUFFERS):
        free.put(bytearray(CHUNK))
    thread = Thread(target=hash_chunks, daemon=True)
    try:
        thread.start()
    except RuntimeError:  # a limit on memory or processes refused it
        pass
    hand_over = filled.put if thread.is_alive() else hash_chunk
    try:
        for buffer, size in _chunks(path, free):
            hand_over((buffer, size))
            out.write(memoryview(buffer)[:size])
    finally:
        if thread.is_alive():
            filled.put(None)
            thread.join()
    check_unchanged(path, stat)
    return hasher.digest()


def _chunks(path: str, free: SimpleQueue[bytearray]) -> Iterator[tuple[bytearray, int]]:
    try:
        with io.FileIO(path) as file:
            while size := file.readinto(buffer := free.get()):
                yield buffer, size
    except OSError as error:
        raise unreadable(path, error) from None
