"""Compresses files on every core, in order and in bounded memory."""

from __future__ import annotations

import os
from hashlib import sha256

from ..base.record import Record
from . import codecs
from .reading import read_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterator, Sequence

    from ..base.stats import FileStat

_READ_AHEAD = 32 << 20


class Packed(Record):
    """One file, read and encoded."""

    digest: bytes
    data: bytes
    encoded: list[bytes]  # each is empty if it was no smaller; none for a content already stored


def pack_files(
    files: dict[str, FileStat], encodings: Sequence[str], have: Container[bytes]
) -> Iterator[Packed]:
    """Contents whose digest is in `have` are only hashed."""

    def pack(path: str) -> Packed:
        data = read_file(path, files[path])
        digest = sha256(data).digest()
        encoded = [] if digest in have else [codecs.encode(each, data) for each in encodings]
        return Packed(digest, data, [each if len(each) < len(data) else b"" for each in encoded])

    # The usual edit has one file, and should not pay for importing a thread pool.
    return map(pack, files) if len(files) < 2 else _on_every_core(pack, files)


def _on_every_core(pack: Callable[[str], Packed], files: dict[str, FileStat]) -> Iterator[Packed]:
    from collections import deque
    from concurrent.futures import ThreadPoolExecutor
    from functools import partial

    cores = os.cpu_count() or 1
    pool = ThreadPoolExecutor(cores)
    waiting: deque[tuple[Callable[[], Packed], int]] = deque()
    held = 0
    try:
        for path, stat in files.items():
            while len(waiting) >= cores and held + stat.size > _READ_AHEAD:
                result, size = waiting.popleft()
                held -= size
                yield result()
            try:
                waiting.append((pool.submit(pack, path).result, stat.size))
            except RuntimeError:  # a limit on memory or processes refused a thread
                waiting.append((partial(pack, path), stat.size))
            held += stat.size
        while waiting:
            yield waiting.popleft()[0]()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
