"""Lays out and writes an image. docs/image-format.md is the specification."""

from __future__ import annotations

import struct
from hashlib import sha256

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .contents import Blob, Store
    from .plan import Volume

MAGIC = b"\x89embedfs"
VERSION = 1
FORMS = ("gzip", "br", "zstd")
# magic, version, image end, entries, alignment; nodes, index, plain extents, digests; extents of
# each form; name, tables' end, trees to follow. The checksum comes after these.
HEADER_FIELDS = struct.Struct("<8s14I")
HEADER_SIZE = 96
NODE_SIZE = 12
EXTENT_SIZE = 8
DIGEST_SIZE = 32


def pack_numbers(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


class Block:
    """One image in the file that carries it to the linker."""

    def __init__(
        self, start: int, size: int, writable: bool, checksum: str, trees: dict[int, list[int]]
    ) -> None:
        self.start = start
        self.size = size
        self.writable = writable
        self.checksum = checksum
        # For each volume's number: offsets of its header and of its last file, and that one's size.
        self.trees = trees


def write(store: Store, volumes: list[Volume], forms: Sequence[str], writable: bool) -> Block:
    """Appends an image. Contents go first, as the tables record where they fell."""
    start = store.begin_image()
    table_starts = [start + HEADER_SIZE * len(volumes)]
    for volume in volumes:
        table_starts.append(table_starts[-1] + sum(_table_sizes(volume, forms)))
    store.skip_to(table_starts[-1])
    # Variables that must be plain come first, so that a shared file is stored plain.
    order = sorted(volumes, key=lambda volume: not volume.must_be_plain)
    stored = {volume.number: store.add_files(volume) for volume in order}
    end = store.end_image()

    checksums = sha256()
    trees = {}
    for position, volume in enumerate(volumes):
        origin = start + HEADER_SIZE * position
        digests, blobs = stored[volume.number]
        offsets = [table_starts[position] - origin]
        for size in _table_sizes(volume, forms):
            offsets.append(offsets[-1] + size)
        encoded = dict(zip(forms, offsets[4:]))
        fields = HEADER_FIELDS.pack(
            *(MAGIC, VERSION, end - origin, volume.count, store.alignment, *offsets[:4]),
            *(encoded.get(form, 0) for form in FORMS),
            *(*offsets[-2:], len(volumes) - 1 - position),
        )
        tables = [volume.nodes, volume.index, *_tables(volume, digests, blobs, forms, origin)]
        checksum = sha256(fields)
        for table in tables:
            checksum.update(table)
        store.write_at(origin, [fields, checksum.digest()])
        store.write_at(table_starts[position], tables)
        checksums.update(checksum.digest())
        last_file = [blobs[-1][1] - start, blobs[-1][3]] if blobs else [0, 0]
        trees[volume.number] = [origin - start, *last_file]
    return Block(start, end - start, writable, checksums.hexdigest(), trees)


def _name(volume: Volume) -> bytes:
    name = volume.label.encode()
    return name + bytes(4 - len(name) % 4)


def _table_sizes(volume: Volume, forms: Sequence[str]) -> list[int]:
    extents = volume.count * EXTENT_SIZE
    fixed = [len(volume.nodes), len(volume.index), extents, volume.count * DIGEST_SIZE]
    return [*fixed, *[extents] * len(forms), len(_name(volume))]


def _tables(
    volume: Volume, digests: list[bytes], blobs: list[Blob], forms: Sequence[str], origin: int
) -> list[bytes]:
    plain = [0] * (2 * volume.count)
    encoded = [plain.copy() for _ in forms]
    by_entry = [bytes(DIGEST_SIZE)] * volume.count
    for entry, digest, (_, start, end, size, sizes) in zip(volume.entries, digests, blobs):
        by_entry[entry] = digest
        if sizes:
            end -= sum(sizes)
            at = end - origin
            for extents, length in zip(encoded, sizes):
                extents[2 * entry : 2 * entry + 2] = length and at, length
                at += length
        if end > start:
            plain[2 * entry] = start - origin
        plain[2 * entry + 1] = size
    return [pack_numbers(plain), b"".join(by_entry), *map(pack_numbers, encoded), _name(volume)]
