"""Reads an image that nothing vouches for. docs/image-format.md is the specification."""

from __future__ import annotations

import struct
from hashlib import sha256

from ..base.limits import ALIGNMENTS, MAX_BYTES, MAX_ENTRIES, MAX_LEVELS
from ..base.names import ENCODINGS
from ..base.paths import valid_path
from ..base.record import Record
from . import codecs
from .binary import Binary, Damage
from .format import (
    DIGEST_SIZE,
    EXTENT_SIZE,
    HEADER_FIELDS,
    HEADER_SIZE,
    MAGIC,
    NODE_SIZE,
    VERSION,
    Header,
    pack_numbers,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Extent(Record):
    """Where a file is stored in one encoding."""

    encoding: str  # "plain", or one of ENCODINGS
    start: int  # in the binary
    size: int


class File(Record):
    """One file of a tree."""

    path: str
    size: int
    digest: bytes
    extents: tuple[Extent, ...]  # the plain one first

    @property
    def readable(self) -> list[Extent]:
        """Brotli is only ever stored beside another encoding, for HTTP."""
        return [extent for extent in self.extents if extent.encoding != "br"]


class FoundTree(Record):
    """One set that a binary carries."""

    name: str
    files: list[File]


def _header(binary: Binary, origin: int) -> Header:
    return Header(*HEADER_FIELDS.unpack(binary.read(origin, HEADER_FIELDS.size)))


def find_image(binary: Binary, position: int) -> int:
    """Where the next image starts, or -1. Half its magic will do, so that damage there shows."""
    signs = {MAGIC[:4]: 0, MAGIC[4:] + pack_numbers([VERSION]): 4}
    while (start := binary.find(signs, position)) >= 0 and _is_stray_magic(binary, start):
        position = start + 1
    return start


def _is_stray_magic(binary: Binary, origin: int) -> bool:
    """A program may mention the magic. A header has more signs, even with one of them damaged."""
    if origin + HEADER_SIZE > binary.size:
        return False
    header = _header(binary, origin)
    signs = (
        header.version == VERSION,
        0 < header.entries <= MAX_ENTRIES + 1,
        header.alignment in ALIGNMENTS,
        HEADER_SIZE <= header.nodes < header.hash_index < header.plain < header.digests,
    )
    return sum(signs) < 3


def read_image(binary: Binary, start: int) -> Iterator[tuple[FoundTree, int]]:
    """Each tree of the image at `start`, with where the next tree starts or else the image ends."""
    first = _header(binary, start)
    end = start + first.image_end
    free = start + HEADER_SIZE
    seen = set()
    stored = expanded = 0
    for position in range(first.trees_to_follow + 1):
        origin = start + position * HEADER_SIZE
        header = _header(binary, origin)
        if header.version != VERSION:
            raise Damage(f"format version {header.version} needs a newer embedfs, or is damage")
        # Overlaps or huge sizes would make a small file take hours to check.
        _expect(free <= origin + header.nodes < origin + header.tables_end <= end)
        free = origin + header.tables_end
        tree = _read_tree(binary, origin, header, end)
        for file in tree.files:
            for extent in file.extents:
                if (key := (extent, file.size, file.digest)) not in seen:
                    seen.add(key)
                    stored, expanded = stored + extent.size, expanded + file.size
        _expect(stored <= end - start and expanded <= (1 + len(ENCODINGS)) * MAX_BYTES)
        yield tree, end if position == first.trees_to_follow else origin + HEADER_SIZE


def _expect(condition: bool) -> None:
    if not condition:
        raise Damage("its tables are damaged")


def _read_tree(binary: Binary, origin: int, header: Header, image_end: int) -> FoundTree:
    span = origin + header.nodes, header.tables_end - header.nodes
    raw = binary.read(origin, HEADER_SIZE)
    checksum = sha256(raw[: HEADER_FIELDS.size])
    for chunk in binary.chunks(*span):  # before a damaged size can claim memory
        checksum.update(chunk)
    _expect(checksum.digest() == raw[HEADER_FIELDS.size :])
    _expect(0 < header.entries <= MAX_ENTRIES + 1)
    tables = binary.read(*span)

    def part(offset: int, size: int) -> bytes:
        _expect(header.nodes <= offset <= offset + size <= header.tables_end)
        return tables[offset - header.nodes : offset - header.nodes + size]

    nodes = list(struct.iter_unpack("<3I", part(header.nodes, (header.entries + 1) * NODE_SIZE)))
    _expect(all(node[0] < after[0] for node, after in zip(nodes, nodes[1:])))
    digests = part(header.digests, header.entries * DIGEST_SIZE)
    extent_tables = {
        encoding: list(struct.iter_unpack("<2I", part(at, header.entries * EXTENT_SIZE)))
        for encoding in ("plain", *ENCODINGS)
        if (at := getattr(header, encoding)) or encoding == "plain"
    }
    files = []
    for entry in range(1, header.entries):
        path_at, _, subtree_end = nodes[entry]
        if subtree_end != entry + 1:
            continue
        path = part(header.nodes + path_at, nodes[entry + 1][0] - path_at - 1).decode(
            errors="surrogateescape"
        )
        if not valid_path(path) or path.count("/") >= MAX_LEVELS:
            raise Damage(f"it holds the invalid path {path[:200]!a}")
        extents = []
        for encoding, table in extent_tables.items():
            at, size = table[entry]
            if at:
                _expect(origin + at + size <= image_end)
                extents.append(Extent._make((encoding, origin + at, size)))
        digest = digests[entry * DIGEST_SIZE : (entry + 1) * DIGEST_SIZE]
        files.append(File._make((path, extent_tables["plain"][entry][1], digest, tuple(extents))))
        _expect(bool(files[-1].readable))
    name = part(header.name, header.tables_end - header.name).partition(b"\0")[0]
    return FoundTree(name.decode(errors="replace"), files)


def contents(binary: Binary, file: File, extent: Extent) -> Iterator[bytes]:
    """The file's plain bytes. After the last of them it raises Damage if they were wrong."""
    chunks = binary.chunks(extent.start, extent.size)
    if extent.encoding != "plain":
        try:
            chunks = iter(
                [codecs.decode(extent.encoding, binary.read(extent.start, extent.size), file.size)]
            )
        except ValueError:
            raise Damage(f"its {extent.encoding} data is damaged") from None
    digest = sha256()
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    if digest.digest() != file.digest:
        raise Damage("its contents do not match the stored SHA-256")
