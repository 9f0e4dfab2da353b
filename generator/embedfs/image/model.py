"""What the image writer is given, and what it gives back."""

from __future__ import annotations

from ..base.record import Record


class Tables(Record):
    """The part of a tree that depends on its paths alone."""

    nodes: bytes
    hash_index: bytes
    entry_count: int
    file_entries: list[int]  # each file's entry number, in walk order


class Tree(Record):
    """One set, as an image holds it."""

    name: str
    paths: str  # the embedded paths in walk order, one a line
    sources: list[str]  # their real paths, in the same order
    tables: Tables
    is_writable: bool
    must_be_plain: bool  # a view that is constant-initialised cannot wait to be expanded
    is_encoded: bool  # whether its files get the encodings that Storage lists


class Storage(Record):
    """How contents are stored."""

    alignment: int
    encodings: list[str]
    compress: str | None  # the encoding that takes the place of the plain bytes


class Blob(Record):
    """One content: its plain bytes and a NUL, unless it is only compressed; then its encodings."""

    padding_start: int
    start: int
    end: int
    plain_size: int
    encoded_sizes: tuple[int, ...]  # 0 where an encoding is no smaller; empty if none was tried


class Contents(Record):
    """Where each file's bytes lie in the file that holds the images."""

    digests: dict[str, bytes]  # by real path
    blobs: dict[bytes, Blob]  # by digest


class TreePlace(Record):
    """Where a tree lies in its image. A set of one file is read straight from that file."""

    header: int
    file_start: int
    file_size: int


class Image(Record):
    """One image in the file that carries it to the linker."""

    start: int
    size: int
    is_writable: bool
    checksum: str
    trees: dict[int, TreePlace]  # by each tree's number among all the request's trees
