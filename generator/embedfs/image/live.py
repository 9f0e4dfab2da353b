"""Writes what a running program reads for a LIVE set. docs/image-format.md describes it.

Each content is a file of its own, so an edit writes only its own bytes and the index.
"""

from __future__ import annotations

import io
import os
import time
from contextlib import suppress

from ..base.errors import from_os_error
from ..base.files import make_directory, read_sealed, remove, write_sealed
from ..base.stats import NO_STAT, file_stat
from .contents import Store
from .model import Blob, Contents, Storage
from .stretches import copy
from .tree import build_tables
from .writer import write_image

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import BinaryIO

    from ..base.stats import FileStat
    from .model import Tree

    Stats = Mapping[str, tuple[int, ...]]

_ONE_FILE = build_tables(["file"])
_ATTEMPTS = 20


class LiveData:
    """One set's folder. A program takes from it only what was written with its own `key`."""

    def __init__(self, folder: str, key: int, storage: Storage) -> None:
        self._folder = folder
        self._index = f"{folder}/index"
        self._temporary = f"{folder}.new"
        self._key = key
        self._storage = storage

    def stats(self) -> dict[str, FileStat]:
        """Of the folder and each of its files."""
        paths = (f"{self._folder}/{name}" for name in os.listdir(self._folder))
        return {path: file_stat(path) for path in (self._folder, *paths)}

    def without_contents(self, stats: Stats) -> Stats:
        """What is left still changes when a file of the folder is added, replaced or removed."""
        return {path: stats.get(path, NO_STAT) for path in (self._folder, self._index)}

    def write(
        self,
        tree: Tree,
        stats: dict[str, FileStat],
        known: Contents,
        stored: BinaryIO,
        written: Stats,
    ) -> dict[str, bytes]:
        """Reads only the files that `known` has no digest for, and gives every file's digest.

        The blobs of `known` lie in `stored`, and are copied from there, already compressed.
        `written` holds what stats() gave after the caller's last write.
        """
        make_directory(self._folder)
        done: set[bytes] = set()  # many files may have one content
        digests = {}
        for path in tree.sources:
            digest = known.digests.get(path)
            if digest is None or not (digest in done or self._is_intact(digest, written)):
                at_hand = Contents({}, {})
                if digest and digest in known.blobs:
                    at_hand = Contents({path: digest}, {digest: known.blobs[digest]})
                out = io.BytesIO()
                store = Store(out, self._storage, stats, at_hand)
                write_image(store, {0: tree._replace(sources=[path], tables=_ONE_FILE)})
                for stretch in store.stretches:
                    copy(stored, out, stretch)
                digest = store.contents.digests[path]
                if not (digest in done or self._is_intact(digest, written)):
                    self._put(self._name(digest), out.getvalue())
            digests[path] = digest
            done.add(digest)
        self._write_index(tree, stats, digests)
        for name in set(os.listdir(self._folder)) - {"index", *map(self._name, digests.values())}:
            self._remove(name)
        return digests

    def _name(self, digest: bytes) -> str:
        return f"{digest.hex()}-{self._key}"

    def _is_intact(self, digest: bytes, written: Stats) -> bool:
        """A file that is new since `written` is read: it may be damaged, or another run's work."""
        path = f"{self._folder}/{self._name(digest)}"
        return file_stat(path) == written.get(path) or digest in (
            read_sealed(path, self._key) or b""
        )

    def _write_index(
        self, tree: Tree, stats: dict[str, FileStat], digests: dict[str, bytes]
    ) -> None:
        out = io.BytesIO()
        storage = Storage(self._storage.alignment, [], None)
        write_image(_TablesOnly(out, storage, stats, Contents(digests, {})), {0: tree})
        if read_sealed(self._index, self._key) != out.getvalue():
            self._put("index", out.getvalue())

    def _put(self, name: str, data: bytes) -> None:
        """The file is never missing or half written, as a program may read it at any moment."""
        path = f"{self._folder}/{name}"
        remove(self._temporary)
        write_sealed(self._temporary, data, f"{self._temporary}.part", self._key)
        # A program knows a new index by its date, and MinGW and FAT see no fraction of a second.
        date = max(time.time_ns(), file_stat(path).modified + 2 * 10**9)
        os.utime(self._temporary, ns=(date, date))
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                os.replace(self._temporary, path)
                return
            except PermissionError as error:  # on Windows, while a program has the old one open
                if not attempts_left:
                    raise from_os_error("write", path, error) from None
                time.sleep(0.05)

    def _remove(self, name: str) -> None:
        """What is left does no harm. On Windows, that is any file which a program has open."""
        with suppress(OSError):
            remove(f"{self._folder}/{name}")


class _TablesOnly(Store):
    """Gives each file's digest and size, and stores no bytes."""

    def add_files(self, tree: Tree) -> tuple[list[bytes], list[Blob]]:
        digests = [self.contents.digests[path] for path in tree.sources]
        return digests, [Blob._make((0, 0, 0, self._stats[p].size, ())) for p in tree.sources]
