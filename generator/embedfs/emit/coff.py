"""Writes a COFF object for the same machine as the probe."""

from __future__ import annotations

import struct
from zlib import crc32

from .probe import COFF_MACHINES, coff_machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import BinaryIO

    from ..image.model import Image

_HEADER = struct.Struct("<HHIIIHH")
_SECTION = struct.Struct("<8sIIIIIIHHI")
_SYMBOL = struct.Struct("<8sIhHBB")
_SECTION_DEFINITION = struct.Struct("<IHHIHB3x")

_X86 = COFF_MACHINES["X86"]
_INITIALIZED_DATA, _COMDAT, _READ, _WRITE = 0x40, 0x1000, 0x40000000, 0x80000000
_EXTERNAL, _STATIC = 2, 3
_ABSOLUTE = -1
_NO_DUPLICATES = 1


class CoffWriter:
    """Wraps images that are already in the file: each becomes a section with one symbol."""

    def __init__(self, probe: bytes) -> None:
        self._machine = coff_machine(probe)

    def header_size(self, images: int) -> int:
        return _HEADER.size + images * _SECTION.size

    def finish(self, out: BinaryIO, images: dict[str, Image], alignment: int) -> None:
        strings = bytearray()

        def add_string(text: str) -> int:
            offset = 4 + len(strings)  # the table starts with its own size
            strings.extend(text.encode() + b"\0")
            return offset

        sections = []
        # Bit 0 tells /SAFESEH that we register no exception handler.
        symbols = [_SYMBOL.pack(b"@feat.00", self._machine == _X86, _ABSOLUTE, 0, _STATIC, 0)]
        for number, (symbol, image) in enumerate(images.items(), 1):
            name = add_string((".data$" if image.is_writable else ".rdata$") + symbol)
            # A COMDAT, because /OPT:REF drops nothing else.
            flags = _INITIALIZED_DATA | _COMDAT | _READ | _WRITE * image.is_writable
            flags |= alignment.bit_length() << 20
            sections.append(
                _SECTION.pack(b"/%d" % name, 0, 0, image.size, image.start, 0, 0, 0, 0, flags)
            )
            decorated = add_string("_" + symbol if self._machine == _X86 else symbol)
            symbols += [
                _SYMBOL.pack(struct.pack("<II", 0, name), 0, number, 0, _STATIC, 1),
                _SECTION_DEFINITION.pack(
                    image.size, 0, 0, _fingerprint([image]), 0, _NO_DUPLICATES
                ),
                _SYMBOL.pack(struct.pack("<II", 0, decorated), 0, number, 0, _EXTERNAL, 0),
            ]

        table = out.seek(0, 2)
        out.writelines([*symbols, struct.pack("<I", 4 + len(strings)), strings])
        out.seek(0)
        time_stamp = _fingerprint(images.values())
        out.write(_HEADER.pack(self._machine, len(sections), time_stamp, table, len(symbols), 0, 0))
        out.writelines(sections)


def _fingerprint(images: Iterable[Image]) -> int:
    """An incremental link.exe tells what has changed by the time stamp and the sections' checksums.

    Both come from the images' own checksums, so they are reproducible and no byte is read again.
    """
    return crc32("".join(image.checksum for image in images).encode()) or 1  # 0 means none
