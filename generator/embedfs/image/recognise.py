"""Tells an earlier build of the program from any other binary that a pattern sweeps up."""

from __future__ import annotations

import mmap
import os

from ..base.files import unreadable
from .format import HEADER_FIELDS, MAGIC, NODE_SIZE, Header

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def is_earlier_build(
    path: str, target: str, identity: str, set_name: str, set_paths: Iterable[str]
) -> bool:
    """Whether a file holds an image, and shows one of three signs that the image is ours.

    The file has the target's name; or it has our symbols; or, being renamed and stripped, it has a
    set of our name with a path that ours has too.
    """
    has_our_name = os.path.basename(path) in (target, f"{target}.exe")
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            at = data.find(MAGIC)
            if at >= 0 and (has_our_name or data.find(identity.encode()) >= 0):
                return True
            while 0 <= at <= len(data) - HEADER_FIELDS.size:
                if not _paths_of_set(data, at, set_name).isdisjoint(set_paths):
                    return True
                at = data.find(MAGIC, at + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    return False


def _paths_of_set(data: mmap.mmap, origin: int, name: str) -> set[str]:
    """Those of the tree whose header is at `origin`, if it has this name."""
    header = Header._make(HEADER_FIELDS.unpack_from(data, origin))
    wanted, name_at = name.encode() + b"\0", origin + header.name
    if data[name_at : name_at + len(wanted)] != wanted:
        return set()
    start = origin + header.nodes + (header.entries + 1) * NODE_SIZE
    return set(os.fsdecode(data[start : origin + header.hash_index]).split("\0"))
