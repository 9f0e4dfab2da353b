"""The part of a tree that depends on the paths alone: its nodes and its hash index."""

from __future__ import annotations

import struct

from .format import NODE_SIZE, pack_numbers
from .model import Tables

_MULTIPLIER = 0x9E3779B97F4A7C15
_MASK = 2**64 - 1


def path_hash(path: bytes) -> int:
    """The runtime's detail::path_hash() computes the same number."""
    value = size = len(path)
    last = int.from_bytes(path[-8:], "little")
    for word in struct.unpack_from(f"<{(size - 1) // 8}Q", path):
        value = (value ^ word) * _MULTIPLIER & _MASK
        value ^= value >> 32
    value = (value ^ last) * _MULTIPLIER & _MASK
    return (value ^ value >> 32) * _MULTIPLIER & _MASK


def build_tables(files: list[str]) -> Tables:
    """`files` are embedded paths, in walk order."""
    paths, parents, ends = ["."], [0], [0]
    file_entries = []
    open_directories = [("", 0)]  # from the root down: path with its slash, and entry

    def add(path: str) -> int:
        paths.append(path)
        parents.append(open_directories[-1][1])
        ends.append(len(paths))
        return len(paths) - 1

    for path in files:
        while not path.startswith(open_directories[-1][0]):
            ends[open_directories.pop()[1]] = len(paths)
        while (slash := path.find("/", len(open_directories[-1][0]))) >= 0:
            open_directories.append((path[: slash + 1], add(path[:slash])))
        file_entries.append(add(path))
    for _, entry in open_directories:
        ends[entry] = len(paths)

    encoded = [path.encode() for path in paths]
    return Tables(_nodes(encoded, parents, ends), _index(encoded), len(paths), file_entries)


def _nodes(paths: list[bytes], parents: list[int], ends: list[int]) -> bytes:
    numbers: list[int] = []
    start = (len(paths) + 1) * NODE_SIZE
    for path, parent, end in zip(paths, parents, ends):
        numbers += start, parent, end
        start += len(path) + 1
    numbers += start, 0, 0
    return pack_numbers(numbers) + b"\0".join(paths) + bytes(1 + -start % 4)


def _index(paths: list[bytes]) -> bytes:
    count = len(paths)
    slots = [0] * (3 * count)  # twice the entries, and room to run past the end
    for number, path in enumerate(paths, 1):
        value = path_hash(path)
        slot = (value >> 32) * count >> 31
        while slots[slot]:
            slot += 1
        slots[slot] = value & 0xFFF00000 | number
    return pack_numbers(slots[: slots.index(0, 2 * count - 1) + 1])
