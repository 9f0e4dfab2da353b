"""Lays out and writes images."""

from __future__ import annotations

from hashlib import sha256

from .format import (
    DIGEST_SIZE,
    EXTENT_SIZE,
    HEADER_FIELDS,
    HEADER_SIZE,
    MAGIC,
    VERSION,
    Header,
    pack_numbers,
)
from .model import Image, TreePlace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .contents import Store
    from .model import Blob, Tree


def group_into_images(are_writable: Sequence[bool]) -> list[list[int]]:
    """The numbers of the trees that share an image, and so store equal files once.

    The read-only ones share the first. A writable one needs its own copy of the bytes.
    """
    shared = [number for number, is_writable in enumerate(are_writable) if not is_writable]
    alone = [[number] for number, is_writable in enumerate(are_writable) if is_writable]
    return [shared, *alone] if shared else alone


def write_image(store: Store, trees: dict[int, Tree]) -> Image:
    """Appends an image. Contents are written first, as the tables record where they fell."""
    encodings = store.storage.encodings
    start = store.begin_image()
    table_starts = [start + HEADER_SIZE * len(trees)]
    for tree in trees.values():
        table_starts.append(table_starts[-1] + sum(_table_sizes(tree, encodings)))
    store.skip_to(table_starts[-1])
    # Trees that must be plain come first, so that a file which they share is stored plain.
    order = sorted(trees, key=lambda number: not trees[number].must_be_plain)
    stored = {number: store.add_files(trees[number]) for number in order}
    end = store.end_image()

    checksums = sha256()
    places = {}
    for position, (number, tree) in enumerate(trees.items()):
        origin = start + HEADER_SIZE * position
        digests, blobs = stored[number]
        offsets = [table_starts[position] - origin]
        for size in _table_sizes(tree, encodings):
            offsets.append(offsets[-1] + size)
        nodes, hash_index, plain, digests_at, *encoded_at, name, tables_end = offsets
        encoded = dict(zip(encodings, encoded_at))
        header = Header(
            magic=MAGIC,
            version=VERSION,
            image_end=end - origin,
            entries=tree.tables.entry_count,
            alignment=store.storage.alignment,
            nodes=nodes,
            hash_index=hash_index,
            plain=plain,
            digests=digests_at,
            gzip=encoded.get("gzip", 0),
            br=encoded.get("br", 0),
            zstd=encoded.get("zstd", 0),
            name=name,
            tables_end=tables_end,
            trees_to_follow=len(trees) - 1 - position,
        )
        fields = HEADER_FIELDS.pack(*header)
        tables = _tables(tree, digests, blobs, encodings, origin)
        checksum = sha256(fields)
        for table in tables:
            checksum.update(table)
        store.write_at(origin, [fields, checksum.digest()])
        store.write_at(table_starts[position], tables)
        checksums.update(checksum.digest())
        last = (blobs[-1].start - start, blobs[-1].plain_size) if blobs else (0, 0)
        places[number] = TreePlace(origin - start, *last)
    is_writable = any(tree.is_writable for tree in trees.values())
    return Image(start, end - start, is_writable, checksums.hexdigest(), places)


def _name(tree: Tree) -> bytes:
    name = tree.name.encode()
    return name + bytes(4 - len(name) % 4)


def _table_sizes(tree: Tree, encodings: Sequence[str]) -> list[int]:
    nodes, hash_index, count, _ = tree.tables
    fixed = [len(nodes), len(hash_index), count * EXTENT_SIZE, count * DIGEST_SIZE]
    return [*fixed, *[count * EXTENT_SIZE] * len(encodings), len(_name(tree))]


def _tables(
    tree: Tree, digests: list[bytes], blobs: list[Blob], encodings: Sequence[str], origin: int
) -> list[bytes]:
    nodes, hash_index, count, file_entries = tree.tables
    plain = [0] * (2 * count)
    encoded = [plain.copy() for _ in encodings]
    by_entry = [bytes(DIGEST_SIZE)] * count
    for entry, digest, (_, start, end, size, sizes) in zip(file_entries, digests, blobs):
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
    by_file = [pack_numbers(plain), b"".join(by_entry), *map(pack_numbers, encoded)]
    return [nodes, hash_index, *by_file, _name(tree)]
