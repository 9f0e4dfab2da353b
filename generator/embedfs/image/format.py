"""The layout of an image, for the writer and the reader."""

from __future__ import annotations

import struct

from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAGIC = b"\x89embedfs"
VERSION = 1
HEADER_FIELDS = struct.Struct("<8s14I")
HEADER_SIZE = 96  # the fields, and then their checksum
NODE_SIZE = 12
EXTENT_SIZE = 8
DIGEST_SIZE = 32


class Header(Record):
    """The fields of a tree's header, in order. Offsets count from the header's start."""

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


def pack_numbers(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)
