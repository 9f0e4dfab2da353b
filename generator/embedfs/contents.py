"""Streams files into an image, once each. Unchanged ones come in bulk from the last image."""

from __future__ import annotations

import io
from hashlib import sha256

from .faults import Fault, from_os_error
from .names import MOST_BYTES, MOST_IMAGE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO

    from .compress import Packed
    from .plan import Volume
    from .request import Request
    from .watch import Signature

    # One stored content: where its padding starts, where it starts and ends, its plain size, and
    # the size of each encoded form (none if not tried). It holds the plain bytes and a NUL, unless
    # it is only compressed, and then those forms.
    Blob = tuple[int, int, int, int, tuple[int, ...]]

CHUNK = 1 << 19
LARGE = 2 << 20


class Vanished(Exception):
    """A file went away during the run."""


class Store:
    def __init__(
        self,
        out: BinaryIO,
        request: Request,
        signatures: dict[str, Signature],
        known: dict[str, bytes],
        previous: tuple[BinaryIO, dict[bytes, Blob]] | None,
    ) -> None:
        self.alignment = request.alignment
        self.digests = known  # by real path; starts with the files that have not changed
        self.blobs: dict[bytes, Blob] = {}
        self._out = out
        self._request = request
        self._signatures = signatures
        self._old_file, self._old_blobs = previous or (io.BytesIO(), {})
        self._in_image: dict[bytes, Blob] = {}
        self._position = out.tell()
        self._unwritten = (0, 0, 0)  # a run of the old file: its start, its end, and its new place

    def begin_image(self) -> int:
        self._in_image = {}
        padding = bytes(-self._position % max(self.alignment, 16))
        self.write_at(self._position, [padding])
        self._position += len(padding)
        return self._position

    def skip_to(self, position: int) -> None:
        self._position = position

    def end_image(self) -> int:
        self._copy_unwritten()
        self._check_size()
        self._out.truncate(self._position)
        self.blobs.update(self._in_image)
        return self._position

    def write_at(self, position: int, pieces: Iterable[bytes]) -> None:
        self._out.seek(position)
        self._out.writelines(pieces)

    def add_files(self, volume: Volume) -> tuple[list[bytes], list[Blob]]:
        encode = bool(self._request.forms) and not volume.must_be_plain
        stored, known = self._in_image, self.digests
        reusable = self._old_blobs
        if self._request.forms:
            reusable = {key: blob for key, blob in reusable.items() if bool(blob[4]) == encode}
        packed: Iterator[Packed] | None = None
        if encode:
            from .compress import pack_files

            have = reusable.keys() | stored.keys()
            to_pack = dict.fromkeys(path for path in volume.sources if known.get(path) not in have)
            sizes = [(path, self._signatures[path][0]) for path in to_pack]
            packed = pack_files(sizes, self._request.forms, have)

        digests = []
        for path in volume.sources:
            if packed is not None and path in to_pack:
                del to_pack[path]
                known[path] = self._add_packed(next(packed))
            digest = known.get(path, b"")
            if digest not in stored:
                if digest in reusable:
                    stored[digest] = self._reuse(reusable[digest])
                else:
                    digest = known[path] = self._add_plain(path)
            digests.append(digest)
        return digests, [stored[digest] for digest in digests]

    def _reuse(self, old: Blob) -> Blob:
        old_before, old_start, old_end, size, sizes = old
        before = start = self._position
        if not sizes or old_end - old_start > sum(sizes):
            start += -start % self.alignment
        run_start, run_end, run_target = self._unwritten
        if old_before != run_end or start - old_start != run_target - run_start:
            self._copy_unwritten()
            run_start, run_target = old_start, start
        self._unwritten = run_start, old_end, run_target
        self._position = end = start + old_end - old_start
        return before, start, end, size, sizes

    def _copy_unwritten(self) -> None:
        start, end, target = self._unwritten
        if start < end:
            self._old_file.seek(start)
            self._out.seek(target)
            buffer = memoryview(bytearray(min(CHUNK, end - start)))
            for at in range(start, end, CHUNK):
                piece = buffer[: end - at]
                self._old_file.readinto(piece)  # type: ignore[attr-defined]
                self._out.write(piece)
        self._unwritten = (0, 0, 0)

    def _start_blob(self, aligned: bool) -> int:
        self._check_size()
        if self._unwritten[1]:
            self._copy_unwritten()
        if self._out.tell() != self._position:
            self._out.seek(self._position)
        padding = -self._position % self.alignment if aligned else 0
        self._out.write(bytes(padding))
        return self._position + padding

    def _end_blob(self, digest: bytes, start: int, size: int, sizes: tuple[int, ...]) -> bytes:
        before, self._position = self._position, self._out.tell()
        self._in_image[digest] = before, start, self._position, size, sizes
        return digest

    def _add_plain(self, path: str) -> bytes:
        if self._signatures[path][0] < LARGE:
            data = read_file(path)
            digest = sha256(data).digest()
            if digest in self._in_image:
                return digest
            start, size = self._start_blob(aligned=True), len(data)
            self._out.write(data)
        else:
            from .stream import copy_and_hash

            start = self._start_blob(aligned=True)
            digest = copy_and_hash(path, self._out)
            size = self._out.tell() - start
            if digest in self._in_image:
                self._out.truncate(self._position)
                return digest
        self._out.write(b"\0")
        return self._end_blob(digest, start, size, ())

    def _add_packed(self, packed: Packed) -> bytes:
        digest, data, encoded = packed
        if not encoded or digest in self._in_image:
            return digest
        request = self._request
        plain = not (request.compress and encoded[request.forms.index(request.compress)])
        start = self._start_blob(aligned=plain)
        self._out.writelines([data, b"\0", *encoded] if plain else encoded)
        return self._end_blob(digest, start, len(data), tuple(map(len, encoded)))

    def _check_size(self) -> None:
        if self._position > MOST_IMAGE_BYTES:
            raise Fault(
                f"with its tables and encodings, the set has more than {MOST_BYTES:,} bytes"
            )


def unreadable(path: str, error: OSError) -> Exception:
    if isinstance(error, FileNotFoundError):
        return Vanished(path)
    return from_os_error("read", path, error)


def read_file(path: str) -> bytes:
    try:
        with io.FileIO(path) as file:
            return file.readall()
    except OSError as error:
        raise unreadable(path, error) from None
