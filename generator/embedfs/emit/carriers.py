"""Finds the rooms in a linker's input: one of our objects, or an archive that holds some."""

from __future__ import annotations

import os
from hashlib import sha256

from ..base.files import CHUNK
from ..base.names import OBJECT
from ..base.record import Record
from ..image.format import HEADER_FIELDS, HEADER_SIZE, Header
from .elf import PROGBITS, read_sections
from .room import LABEL_SIZE, LABEL_START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .elf import Read

_ARCHIVE_MAGIC = b"!<arch>\n"
_MEMBER_HEADER_SIZE = 60


class Room(Record):
    """One image's section in a carrier."""

    label: bytes
    start: int
    size: int
    headers: bytes  # of the image's trees. Their checksums cover every file


class Carrier(Record):
    """An input of a link that holds rooms."""

    rooms: list[Room]
    rest: bytes  # a digest of all else that a linker reads in it


class _Member(Record):
    """A file in an archive. An object on its own counts as the one member of itself."""

    name: bytes
    start: int
    size: int


def read_carrier(path: str) -> Carrier | None:
    """None for a file that has no rooms."""
    if not path.endswith((OBJECT, ".a")):
        return None
    with open(path, "rb", buffering=0) as file:

        def read(start: int, size: int) -> bytes:
            return os.pread(file.fileno(), size, start)

        whole = _Member(os.fsencode(path), 0, os.fstat(file.fileno()).st_size)
        members = _members(read) if read(0, len(_ARCHIVE_MAGIC)) == _ARCHIVE_MAGIC else [whole]
        suffix = OBJECT.encode()
        rooms = {each: _rooms(read, each.start) for each in members if each.name.endswith(suffix)}
        if not any(rooms.values()):
            return None
        # An archive's own headers are left out, as they may hold the members' dates.
        digest = sha256(ascii(members).encode())
        for member in members:
            position = member.start
            skipped = [(room.start, room.size - LABEL_SIZE) for room in rooms.get(member, [])]
            for end, size in [*skipped, (member.start + member.size, 0)]:
                for at in range(position, end, CHUNK):
                    digest.update(read(at, min(CHUNK, end - at)))
                position = end + size
    return Carrier([room for each in rooms.values() for room in each], digest.digest())


def _members(read: Read) -> list[_Member]:
    """Reads the System V format. A long name is a slash and an offset into the member `//`."""
    members = []
    long_names = b""
    position = len(_ARCHIVE_MAGIC)
    while (header := read(position, _MEMBER_HEADER_SIZE))[48:58].rstrip().isdigit():
        name, start, size = header[:16].rstrip(), position + len(header), int(header[48:58])
        if name == b"//":
            long_names = read(start, size)
        elif name[:1] == b"/" and name[1:].isdigit():
            offset = int(name[1:])
            name = long_names[offset : long_names.find(b"\n", offset)]
        members.append(_Member._make((name.removesuffix(b"/"), start, size)))
        position = start + size + size % 2
    return members


def _rooms(read: Read, origin: int) -> list[Room]:
    rooms = []
    for section in read_sections(lambda start, size: read(origin + start, size)):
        start, size = origin + section.start, section.size
        if section.kind == PROGBITS and size > HEADER_SIZE + LABEL_SIZE:
            label = read(start + size - LABEL_SIZE, LABEL_SIZE)
            if label.startswith(LABEL_START):
                first = Header(*HEADER_FIELDS.unpack(read(start, HEADER_FIELDS.size)))
                headers = read(start, min(size, HEADER_SIZE * (first.trees_to_follow + 1)))
                rooms.append(Room(label, start, size, headers))
    return rooms
