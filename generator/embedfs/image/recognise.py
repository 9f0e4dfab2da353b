"""Tells an earlier build of the program from any other binary that a pattern sweeps up."""

from __future__ import annotations

import mmap
import os

from ..base.files import unreadable
from .format import HEADER_FIELDS, MAGIC, MARK_SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container


def is_earlier_build(path: str, target: str, identity: str, marks: Container[bytes]) -> bool:
    """Whether a file holds an image, and has our target's name, our symbols or an image of ours.

    `marks` holds the start of each checksum that this set has had.
    """
    name = os.path.basename(path).partition(".")[0]
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            at = data.find(MAGIC)
            if at >= 0 and (name in (target, f"lib{target}") or data.find(identity.encode()) >= 0):
                return True
            while at >= 0:
                checksum_at = at + HEADER_FIELDS.size
                if data[checksum_at : checksum_at + MARK_SIZE] in marks:
                    return True
                at = data.find(MAGIC, at + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    return False
