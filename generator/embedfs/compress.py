"""Compresses files on every core, in order and in bounded memory."""

from __future__ import annotations

import os
from hashlib import sha256

from . import codecs
from .contents import read_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Sequence
    from concurrent.futures import Future

    # A file's digest and bytes, and each form: empty where it is no smaller. No forms at all for a
    # content that is already stored.
    Packed = tuple[bytes, bytes, list[bytes]]

_READ_AHEAD = 32 << 20


def pack_files(
    files: list[tuple[str, int]], forms: Sequence[str], have: Container[bytes]
) -> Iterator[Packed]:
    """`files` holds paths and sizes. Contents whose digest is in `have` are only hashed."""

    def pack(path: str) -> Packed:
        data = read_file(path)
        digest = sha256(data).digest()
        encoded = [] if digest in have else [codecs.encode(form, data) for form in forms]
        return digest, data, [each if len(each) < len(data) else b"" for each in encoded]

    if len(files) < 2:  # the usual edit, which should not pay for importing a thread pool
        yield from (pack(path) for path, _ in files)
        return

    from collections import deque
    from concurrent.futures import ThreadPoolExecutor

    cores = os.cpu_count() or 1
    pool = ThreadPoolExecutor(cores)
    running: deque[tuple[Future[Packed], int]] = deque()
    held = 0
    try:
        for path, size in files:
            while len(running) >= cores and held + size > _READ_AHEAD:
                oldest, oldest_size = running.popleft()
                held -= oldest_size
                yield oldest.result()
            running.append((pool.submit(pack, path), size))
            held += size
        while running:
            yield running.popleft()[0].result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
