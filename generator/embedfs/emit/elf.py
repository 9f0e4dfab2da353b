"""Writes a relocatable ELF object for the same machine and ABI as the probe."""

from __future__ import annotations

import struct

from ..base.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from ..image.model import Image

_PROGBITS, _SYMTAB, _STRTAB, _NOTE = 1, 2, 3, 7
_WRITE, _ALLOC = 1, 2
_GLOBAL_OBJECT = 0x11
_HIDDEN = 2
_RELOCATABLE = 1
_GNU_PROPERTIES = 5
# By machine, the property that linkers AND over all objects, and its bits: IBT and SHSTK on x86;
# BTI, PAC and GCS on AArch64.
_PROTECTIONS = {3: (0xC0000002, 3), 62: (0xC0000002, 3), 183: (0xC0000000, 7)}


class ElfWriter:
    """Wraps images that are already in the file: each becomes a section with one symbol."""

    def __init__(self, probe: bytes) -> None:
        self._identity = probe[:16]
        self._wide = probe[4:5] == b"\2"
        self._order = ">" if probe[5:6] == b"\2" else "<"
        address = "Q" if self._wide else "I"
        self._header = struct.Struct(self._order + "16sHHIAAAIHHHHHH".replace("A", address))
        self._section = struct.Struct(self._order + "IIAAAAIIAA".replace("A", address))
        try:
            fields = self._header.unpack_from(probe)
            self._machine, self._flags = fields[2], fields[7]
            sections = self._read_sections(probe, fields[6], fields[12], fields[13])
        except (struct.error, IndexError):
            raise UserError("the probe is not a whole ELF object") from None
        self._marks_stack = b".note.GNU-stack" in sections
        self._properties = sections.get(b".note.gnu.property", b"")
        self._properties += self._protection_note()

    def _read_sections(
        self, probe: bytes, table: int, count: int, names: int
    ) -> dict[bytes, bytes]:
        """Contents by name. Sections that share a name are joined."""
        headers = [
            self._section.unpack_from(probe, table + number * self._section.size)
            for number in range(count)
        ]
        sections: dict[bytes, bytes] = {}
        for name_offset, _, _, _, start, size, *_ in headers:
            at = headers[names][4] + name_offset
            name = probe[at : probe.find(b"\0", at)]
            sections[name] = sections.get(name, b"") + probe[start : start + size]
        return sections

    def _protection_note(self) -> bytes:
        """One object without this note turns CET or BTI off for the whole program.

        Data can break neither, so it is claimed even if the target's flags missed the probe.
        """
        if self._machine not in _PROTECTIONS:
            return b""
        kind, bits = _PROTECTIONS[self._machine]
        if struct.pack(self._order + "II", kind, 4) in self._properties:
            return b""
        body = struct.pack(self._order + "III", kind, 4, bits) + bytes(4 * self._wide)
        return struct.pack(self._order + "III4s", 4, len(body), _GNU_PROPERTIES, b"GNU") + body

    def header_size(self, images: int) -> int:
        return self._header.size

    def finish(self, out: BinaryIO, images: dict[str, Image], alignment: int) -> None:
        strings = bytearray(1)
        sections = [bytes(self._section.size)]
        word = 8 if self._wide else 4

        def add_string(text: str) -> int:
            strings.extend(text.encode() + b"\0")
            return len(strings) - len(text) - 1

        def append(data: bytes) -> tuple[int, int]:
            out.write(bytes(-out.seek(0, 2) % word))
            return out.tell(), out.write(data)

        def add_section(name: int, kind: int, flags: int, *rest: int) -> None:
            """`rest` is offset, size, link, info, alignment and entry size."""
            sections.append(self._section.pack(name, kind, flags, 0, *rest))

        symbols = [self._symbol(0, 0, 0, 0, 0)]
        for symbol, image in images.items():
            symbols.append(
                self._symbol(add_string(symbol), image.size, _GLOBAL_OBJECT, _HIDDEN, len(sections))
            )
            name = add_string((".data." if image.is_writable else ".rodata.") + symbol)
            flags = _ALLOC | _WRITE * image.is_writable
            add_section(name, _PROGBITS, flags, image.start, image.size, 0, 0, alignment, 0)
        # Without this empty section, the linker makes the stack executable. But on bare metal no
        # object has one, and ours would make the linker warn about all the others.
        if self._marks_stack:
            add_section(add_string(".note.GNU-stack"), _PROGBITS, 0, *append(b""), 0, 0, 1, 0)
        if self._properties:
            name = add_string(".note.gnu.property")
            add_section(name, _NOTE, _ALLOC, *append(self._properties), 0, 0, word, 0)
        string_table = len(sections) + 1
        extent = append(b"".join(symbols))
        add_section(
            add_string(".symtab"), _SYMTAB, 0, *extent, string_table, 1, word, len(symbols[0])
        )
        add_section(add_string(".strtab"), _STRTAB, 0, *append(bytes(strings)), 0, 0, 1, 0)

        table, _ = append(b"".join(sections))
        out.seek(0)
        out.write(
            self._header.pack(
                *(self._identity, _RELOCATABLE, self._machine, 1, 0, 0, table, self._flags),
                *(self._header.size, 0, 0, self._section.size, len(sections), string_table),
            )
        )

    def _symbol(self, name: int, size: int, info: int, other: int, section: int) -> bytes:
        if self._wide:
            return struct.pack(self._order + "IBBHQQ", name, info, other, section, 0, size)
        return struct.pack(self._order + "IIIBBH", name, 0, size, info, other, section)
