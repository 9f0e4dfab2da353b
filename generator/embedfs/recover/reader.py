"""Reads an image that nothing vouches for. docs/image-format.md is the specification."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from .. import codecs, image, names
from .binary import Binary, Damage


class Extent(NamedTuple):
    form: str  # "plain", or one of image.FORMS
    start: int  # in the binary
    size: int


class File(NamedTuple):
    path: str
    size: int
    digest: bytes
    extents: tuple[Extent, ...]  # the plain one first

    @property
    def readable(self) -> list[Extent]:
        """Brotli is only ever stored beside another form, for HTTP."""
        return [extent for extent in self.extents if extent.form != "br"]


class Tree(NamedTuple):
    name: str
    files: list[File]


class Header(NamedTuple):
    magic: bytes
    version: int
    image_end: int
    entries: int
    alignment: int
    nodes: int
    hash_index: int
    plain: int
    digests: int
    gzip: int
    br: int
    zstd: int
    name: int
    tables_end: int
    trees_to_follow: int


def _header(binary: Binary, origin: int) -> Header:
    return Header(*image.HEADER_FIELDS.unpack(binary.read(origin, image.HEADER_FIELDS.size)))


def find_image(binary: Binary, position: int) -> int:
    """Where the next image starts, or -1. Half its magic will do, so that damage there shows."""
    signs = {image.MAGIC[:4]: 0, image.MAGIC[4:] + image.pack_numbers([image.VERSION]): 4}
    while (start := binary.find(signs, position)) >= 0 and _is_stray_magic(binary, start):
        position = start + 1
    return start


def _is_stray_magic(binary: Binary, origin: int) -> bool:
    """A program may mention the magic. A header has more signs, even with one of them damaged."""
    if origin + image.HEADER_SIZE > binary.size:
        return False
    header = _header(binary, origin)
    signs = (
        header.version == image.VERSION,
        0 < header.entries <= names.MOST_ENTRIES + 1,
        header.alignment in (1 << bit for bit in range(17)),
        image.HEADER_SIZE <= header.nodes < header.hash_index < header.plain < header.digests,
    )
    return sum(signs) < 3


def read_image(binary: Binary, start: int) -> Iterator[tuple[Tree, int]]:
    """Each tree of the image at `start`, with where the next tree starts or else the image ends."""
    first = _header(binary, start)
    end = start + first.image_end
    free = start + image.HEADER_SIZE
    seen = set()
    stored = expanded = 0
    for position in range(first.trees_to_follow + 1):
        origin = start + position * image.HEADER_SIZE
        header = _header(binary, origin)
        if header.version != image.VERSION:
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
        _expect(stored <= end - start and expanded <= (1 + len(image.FORMS)) * names.MOST_BYTES)
        yield tree, end if position == first.trees_to_follow else origin + image.HEADER_SIZE


def _expect(condition: bool) -> None:
    if not condition:
        raise Damage("its tables are damaged")


def _read_tree(binary: Binary, origin: int, header: Header, image_end: int) -> Tree:
    span = origin + header.nodes, header.tables_end - header.nodes
    raw = binary.read(origin, image.HEADER_SIZE)
    checksum = sha256(raw[: image.HEADER_FIELDS.size])
    for chunk in binary.chunks(*span):  # before a damaged size can claim memory
        checksum.update(chunk)
    _expect(checksum.digest() == raw[image.HEADER_FIELDS.size :])
    _expect(0 < header.entries <= names.MOST_ENTRIES + 1)
    tables = binary.read(*span)

    def part(offset: int, size: int) -> bytes:
        _expect(header.nodes <= offset <= offset + size <= header.tables_end)
        return tables[offset - header.nodes : offset - header.nodes + size]

    nodes = list(
        struct.iter_unpack("<3I", part(header.nodes, (header.entries + 1) * image.NODE_SIZE))
    )
    _expect(all(node[0] < after[0] for node, after in zip(nodes, nodes[1:])))
    digests = part(header.digests, header.entries * image.DIGEST_SIZE)
    extent_tables = {
        form: part(getattr(header, form), header.entries * image.EXTENT_SIZE)
        for form in ("plain", *image.FORMS)
        if getattr(header, form) or form == "plain"
    }
    files = []
    for entry in range(1, header.entries):
        path_at, _, subtree_end = nodes[entry]
        if subtree_end != entry + 1:
            continue
        path = part(header.nodes + path_at, nodes[entry + 1][0] - path_at - 1).decode(
            errors="surrogateescape"
        )
        if not names.valid_path(path) or path.count("/") >= names.MOST_LEVELS:
            raise Damage(f"it holds the invalid path {path[:200]!a}")
        records = {
            form: struct.unpack_from("<2I", table, entry * image.EXTENT_SIZE)
            for form, table in extent_tables.items()
        }
        extents = tuple(
            Extent(form, origin + at, size) for form, (at, size) in records.items() if at
        )
        digest = digests[entry * image.DIGEST_SIZE : (entry + 1) * image.DIGEST_SIZE]
        files.append(File(path, records["plain"][1], digest, extents))
        _expect(bool(files[-1].readable) and all(e.start + e.size <= image_end for e in extents))
    name = part(header.name, header.tables_end - header.name).partition(b"\0")[0]
    return Tree(name.decode(errors="replace"), files)


def contents(binary: Binary, file: File, extent: Extent) -> Iterator[bytes]:
    """The file's plain bytes. After the last of them it raises Damage if they were wrong."""
    chunks = binary.chunks(extent.start, extent.size)
    if extent.form != "plain":
        try:
            chunks = iter(
                [codecs.decode(extent.form, binary.read(extent.start, extent.size), file.size)]
            )
        except ValueError:
            raise Damage(f"its {extent.form} data is damaged") from None
    digest = sha256()
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    if digest.digest() != file.digest:
        raise Damage("its contents do not match the stored SHA-256")
