"""A file of any format, read a piece at a time so that its size costs no memory."""

from __future__ import annotations

import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

_CHUNK = 1 << 20


class Damage(Exception):
    """Bytes that are not what the build wrote."""


class Binary:
    """An open program, library or object. Reading past its end raises Damage."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = os.fstat(file.fileno()).st_size

    def read(self, start: int, size: int) -> bytes:
        if start + size <= self.size:
            self._file.seek(start)
            data = self._file.read(size)
            if len(data) == size:
                return data
        raise Damage("the file is truncated")

    def chunks(self, start: int, size: int) -> Iterator[bytes]:
        for done in range(0, size, _CHUNK):
            yield self.read(start + done, min(_CHUNK, size - done))

    def find(self, signs: dict[bytes, int], start: int) -> int:
        """The first place from `start` on that has one of these signs at its offset, or -1."""
        reach = max(offset + len(sign) for sign, offset in signs.items())
        window = 256  # small at first, as the next match is often near
        while start < self.size:
            data = self.read(start, min(window + reach, self.size - start))
            places = [data.find(sign, offset) - offset for sign, offset in signs.items()]
            if found := [place for place in places if 0 <= place < window]:
                return start + min(found)
            start += window
            window = min(2 * window, _CHUNK)
        return -1

    def check_length(self) -> None:
        """A cut before an image would only hide it, but ELF and PE say how long they are."""
        start = self.read(0, min(4, self.size))
        if start == b"\x7fELF":
            self.read(self._elf_length(), 0)
        elif start[:2] == b"MZ":
            self.read(self._pe_length(), 0)

    def _elf_length(self) -> int:
        """Linkers put the table of sections last."""
        header = self.read(0, 64)
        order = ">" if header[5] == 2 else "<"
        fields = "40xQ10xHH" if header[4] == 2 else "32xI10xHH"
        table, entry_size, count = struct.unpack_from(order + fields, header)
        return int(table + entry_size * count)

    def _pe_length(self) -> int:
        at = self._number(60)
        header = struct.unpack("<4s2xH4xIIH2x", self.read(at, 24))
        signature, section_count, symbols, symbol_count, optional_size = header
        if signature != b"PE\0\0":
            return 0
        table = self.read(at + 24 + optional_size, 40 * section_count)
        ends = [start + size for size, start in struct.iter_unpack("<16xII16x", table) if start]
        if symbols:
            strings = symbols + 18 * symbol_count
            ends.append(strings + self._number(strings))
        return int(max(ends, default=0))

    def _number(self, start: int) -> int:
        return int.from_bytes(self.read(start, 4), "little")
