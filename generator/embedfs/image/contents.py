"""Streams files into an image, once each. Unchanged ones come in bulk from the last image."""

from __future__ import annotations

from hashlib import sha256

from ..base.errors import UserError
from ..base.limits import MAX_BYTES, MAX_IMAGE_BYTES, MIN_IMAGE_ALIGNMENT
from .model import Blob, Contents
from .reading import LARGE, read_file
from .stretches import Stretch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO

    from ..base.stats import FileStat
    from .compress import Packed
    from .model import Storage, Tree


class Store:
    """Appends contents to `out`.

    `unchanged` says where files that need no reading lie in the last file, which a finished run
    wrote. They leave holes in `out`, and `stretches` says what belongs there.
    """

    def __init__(
        self,
        out: BinaryIO,
        storage: Storage,
        stats: dict[str, FileStat],
        unchanged: Contents,
    ) -> None:
        self.storage = storage
        self.contents = Contents(unchanged.digests.copy(), {})
        self.stretches: list[Stretch] = []
        self._out = out
        self._alignment = storage.alignment
        self._stats = stats
        self._old_blobs = unchanged.blobs
        self._in_image: dict[bytes, Blob] = {}
        self._position = out.tell()
        # The stretch that is still growing.
        self._copy_start = self._copy_end = self._copy_shift = 0

    def begin_image(self) -> int:
        self._in_image = {}
        padding = bytes(-self._position % max(self._alignment, MIN_IMAGE_ALIGNMENT))
        self.write_at(self._position, [padding])
        self._position += len(padding)
        return self._position

    def skip_to(self, position: int) -> None:
        self._position = position

    def end_image(self) -> int:
        self._end_stretch()
        self._check_size()
        self._out.truncate(self._position)
        self.contents.blobs.update(self._in_image)
        return self._position

    def write_at(self, position: int, pieces: Iterable[bytes]) -> None:
        self._out.seek(position)
        self._out.writelines(pieces)

    def add_files(self, tree: Tree) -> tuple[list[bytes], list[Blob]]:
        """Gives each file's digest and blob, in the order of `tree.sources`."""
        stored, known = self._in_image, self.contents.digests
        reusable = self._old_blobs
        to_pack: dict[str, FileStat] = {}
        packed: Iterator[Packed] = iter(())
        if self.storage.encodings:
            from .compress import pack_files

            reusable = {key: blob for key, blob in reusable.items() if self._fits(blob, tree)}
            have = reusable.keys() | stored.keys()
            if tree.is_encoded:
                to_pack = {p: self._stats[p] for p in tree.sources if known.get(p) not in have}
            packed = pack_files(to_pack.copy(), self.storage.encodings, have)

        digests = []
        for path in tree.sources:
            if path in to_pack:
                del to_pack[path]
                known[path] = self._add_packed(next(packed), tree)
            digest = known.get(path, b"")
            if digest not in stored:
                if digest in reusable:
                    stored[digest] = self._reuse(reusable[digest])
                else:
                    digest = known[path] = self._add_plain(path)
            digests.append(digest)
        return digests, [stored[digest] for digest in digests]

    def _fits(self, blob: Blob, tree: Tree) -> bool:
        """Whether an old blob is stored the way that this tree would store it now."""
        if bool(blob.encoded_sizes) != tree.is_encoded:
            return False
        has_plain = blob.end - blob.start > sum(blob.encoded_sizes)
        return not tree.is_encoded or has_plain == self._keeps_plain(blob.encoded_sizes, tree)

    def _keeps_plain(self, encoded_sizes: tuple[int, ...], tree: Tree) -> bool:
        _, encodings, compress = self.storage
        return tree.must_be_plain or not (compress and encoded_sizes[encodings.index(compress)])

    def _reuse(self, old: Blob) -> Blob:
        """Gives an old blob its new place, but copies nothing.

        Neighbours that move by the same distance join one stretch, padding and all. So an edit
        costs a few large copies, and not one for each file.
        """
        old_padding_start, old_start, old_end, plain_size, encoded_sizes = old
        padding_start = start = self._position
        if not encoded_sizes or old_end - old_start > sum(encoded_sizes):  # it has plain bytes
            start += -start % self._alignment
        shift = start - old_start
        if old_padding_start != self._copy_end or shift != self._copy_shift:
            self._end_stretch()
            self._copy_start, self._copy_shift = old_start, shift
        self._copy_end = old_end
        self._position = end = old_end + shift
        if not shift and padding_start == old_padding_start:
            return old
        return Blob._make((padding_start, start, end, plain_size, encoded_sizes))

    def _end_stretch(self) -> None:
        if self._copy_start < self._copy_end:
            self.stretches.append(Stretch(self._copy_start, self._copy_end, self._copy_shift))
        self._copy_start = self._copy_end = 0

    def _start_blob(self, aligned: bool) -> int:
        self._check_size()
        self._end_stretch()
        if self._out.tell() != self._position:
            self._out.seek(self._position)
        padding = -self._position % self._alignment if aligned else 0
        self._out.write(bytes(padding))
        return self._position + padding

    def _end_blob(self, digest: bytes, start: int, size: int, sizes: tuple[int, ...]) -> bytes:
        padding_start, self._position = self._position, self._out.tell()
        self._in_image[digest] = Blob._make((padding_start, start, self._position, size, sizes))
        return digest

    def _add_plain(self, path: str) -> bytes:
        stat = self._stats[path]
        if stat.size < LARGE:
            data = read_file(path, stat)
            digest = sha256(data).digest()
            if digest in self._in_image:
                return digest
            start, size = self._start_blob(aligned=True), len(data)
            self._out.write(data)
        else:
            from .stream import copy_and_hash

            start = self._start_blob(aligned=True)
            digest = copy_and_hash(path, stat, self._out)
            size = self._out.tell() - start
            if digest in self._in_image:
                self._out.truncate(self._position)
                return digest
        self._out.write(b"\0")
        return self._end_blob(digest, start, size, ())

    def _add_packed(self, packed: Packed, tree: Tree) -> bytes:
        digest, data, encoded = packed
        if not encoded or digest in self._in_image:
            return digest
        sizes = tuple(map(len, encoded))
        plain = self._keeps_plain(sizes, tree)
        start = self._start_blob(aligned=plain)
        self._out.writelines([data, b"\0", *encoded] if plain else encoded)
        return self._end_blob(digest, start, len(data), sizes)

    def _check_size(self) -> None:
        if self._position > MAX_IMAGE_BYTES:
            raise UserError(
                f"with its tables and encodings, the set has more than {MAX_BYTES:,} bytes"
            )
