"""Writes a relocatable ELF object for the probe's machine and ABI, and reads ELF sections."""

from __future__ import annotations

import struct

from ..base.errors import UserError
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO

    from ..image.model import Image

    Read = Callable[[int, int], bytes]  # takes an offset and a size

PROGBITS, _SYMTAB, _STRTAB, _NOTE = 1, 2, 3, 7
_WRITE, _ALLOC = 1, 2
_GLOBAL_OBJECT = 0x11
_HIDDEN = 2
_RELOCATABLE = 1
_GNU_BUILD_ID, _GNU_PROPERTIES = 3, 5
# By machine, the property that linkers AND over all objects, and its bits: IBT and SHSTK on x86;
# BTI, PAC and GCS on AArch64.
_PROTECTIONS = {3: (0xC0000002, 3), 62: (0xC0000002, 3), 183: (0xC0000000, 7)}


class Section(Record):
    """A section of a file that is read."""

    name: bytes
    kind: int
    start: int
    size: int


def _byte_order(identity: bytes) -> str:
    return ">" if identity[5:6] == b"\2" else "<"


def _layouts(identity: bytes) -> tuple[struct.Struct, struct.Struct]:
    """Those of the file's header and of a section's, for a file that starts like this."""
    order, address = _byte_order(identity), "Q" if identity[4:5] == b"\2" else "I"
    header = struct.Struct(order + "16sHHIAAAIHHHHHH".replace("A", address))
    return header, struct.Struct(order + "IIAAAAIIAA".replace("A", address))


def read_sections(read: Read, what: str = "the file") -> list[Section]:
    header, section = _layouts(read(0, 16))
    try:
        identity, *_, table, _, _, _, _, _, count, names_at = header.unpack(read(0, header.size))
        rows = list(section.iter_unpack(read(table, count * section.size)))
        if not identity.startswith(b"\x7fELF") or len(rows) != count:
            raise IndexError
        names = read(*rows[names_at][4:6])
    except (struct.error, IndexError, OverflowError):
        raise UserError(f"{what} is not a whole ELF object") from None
    return [
        Section(names[name : names.find(b"\0", name)], kind, start, size)
        for name, kind, _, _, start, size, *_ in rows
    ]


def find_build_id(read: Read) -> tuple[int, int]:
    """Its offset and size, or zeros. A linker script may have put it among other notes."""
    note = struct.Struct(_byte_order(read(0, 16)) + "III4s")
    for _, kind, start, size in read_sections(read):
        notes = read(start, size) if kind == _NOTE else b""
        for at in range(0, len(notes) - note.size, 4):
            name_size, id_size, *what = note.unpack_from(notes, at)
            if (name_size, *what) == (4, _GNU_BUILD_ID, b"GNU\0"):
                return start + at + note.size, min(id_size, size - at - note.size)
    return 0, 0


class ElfWriter:
    """Wraps images that are already in the file: each becomes a section with one symbol."""

    def __init__(self, probe: bytes) -> None:
        self._identity = probe[:16]
        self._wide = probe[4:5] == b"\2"
        self._order = _byte_order(probe)
        self._header, self._section = _layouts(probe)
        sections: dict[bytes, bytes] = {}  # those that share a name are joined
        for name, _, start, size in read_sections(lambda at, n: probe[at : at + n], "the probe"):
            sections[name] = sections.get(name, b"") + probe[start : start + size]
        fields = self._header.unpack_from(probe)
        self._machine, self._flags = fields[2], fields[7]
        self._marks_stack = b".note.GNU-stack" in sections
        self._properties = sections.get(b".note.gnu.property", b"")
        self._properties += self._protection_note()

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
            add_section(name, PROGBITS, flags, image.start, image.size, 0, 0, alignment, 0)
        # Without this empty section, the linker makes the stack executable. But on bare metal no
        # object has one, and ours would make the linker warn about all the others.
        if self._marks_stack:
            add_section(add_string(".note.GNU-stack"), PROGBITS, 0, *append(b""), 0, 0, 1, 0)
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
