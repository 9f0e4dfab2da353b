"""What a real link read and wrote, kept up to date by each patch since."""

from __future__ import annotations

import os
import stat
from zlib import crc32

from ..base.record import Record
from ..emit.carriers import Carrier, Room
from ..image.reading import digest_of
from . import storage


class LastLink(Record):
    """Paths are as the command has them."""

    link_id: bytes  # new with each real link
    command_key: str
    response_files: dict[str, bytes]
    dependency_files: dict[str, bytes]  # the one that the command itself asks for, if any
    inputs: dict[str, tuple[int, ...]]  # from input_stat()
    libraries: dict[str, bytes]  # the link_id of each input that has a LastLink of its own
    carriers: dict[str, Carrier]
    places: dict[bytes, int] | None  # of the rooms in the output; the first patch finds them
    is_library: bool
    fixes_build_id: bool
    output: tuple[int, ...]  # from output_stat()
    output_digest: bytes  # empty, unless the build is known to touch the output


def input_stat(path: str) -> tuple[int, ...]:
    """Follows links, as a linker does. Ends in the change time; empty if there is no file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    if not stat.S_ISREG(status.st_mode):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def output_stat(path: str) -> tuple[int, ...]:
    status = os.lstat(path)
    return (*input_stat(path), status.st_nlink, status.st_mode)


def _is_as_left(path: str, link: LastLink) -> bool:
    *now, changed, links, mode = output_stat(path)
    *then, changed_then, links_then, mode_then = link.output
    if mode != mode_then:
        return False
    # A new hard link moves the change time too.
    if now == then and (changed == changed_then or links != links_then):
        return True
    return bool(link.output_digest) and digest_of(path) == link.output_digest


def directory_for(cache_dir: str, output: str) -> str:
    path = os.path.realpath(output)
    return f"{cache_dir}/links/{os.path.basename(path)[:50]}.{crc32(os.fsencode(path)):08x}"


def save(directory: str, link: LastLink) -> None:
    carriers = {path: (list(map(tuple, c.rooms)), c.rest) for path, c in link.carriers.items()}
    storage.save(f"{directory}/link", tuple(link._replace(carriers=carriers)))  # type: ignore[arg-type]


def load(directory: str, output: str) -> LastLink | None:
    """None unless `output` is still just as that link, or its last patch, left it."""
    value = storage.load(f"{directory}/link")
    if value is None or not input_stat(output):
        return None
    link = LastLink._make(value)
    carriers = {
        path: Carrier(list(map(Room._make, rooms)), rest)
        for path, (rooms, rest) in link.carriers.items()
    }
    return link._replace(carriers=carriers) if _is_as_left(output, link) else None
