"""Brings the unchanged parts of the last file together with the new parts of the next one."""

from __future__ import annotations

import os

from ..base.files import CHUNK, FileChanged
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


class Stretch(Record):
    """Bytes of the old file that belong in the new one, and how far they move."""

    start: int
    end: int
    shift: int


def copy(source: BinaryIO, target: BinaryIO, stretch: Stretch) -> None:
    """The two may be one file: as in memmove(), no byte is overwritten before it is read."""
    start, end, shift = stretch
    buffer = memoryview(bytearray(min(CHUNK, end - start)))
    places = range(start, end, CHUNK)
    for at in reversed(places) if source is target and shift > 0 else places:
        piece = buffer[: end - at]
        source.seek(at)
        if source.readinto(piece) != len(piece):  # type: ignore[attr-defined]
            raise FileChanged(source.name)
        target.seek(at + shift)
        target.write(piece)


def keep_their_order(stretches: list[Stretch]) -> bool:
    return all(first.end <= second.start for first, second in zip(stretches, stretches[1:]))


def update_in_place(old: BinaryIO, draft: BinaryIO, stretches: list[Stretch]) -> None:
    """Turns `old` into the new file. `draft` is that file with holes where the stretches go.

    The stretches must keep their order. None then lands on one that has still to move.
    """
    moving_down = [each for each in stretches if each.shift < 0]
    moving_up = [each for each in reversed(stretches) if each.shift > 0]
    for stretch in moving_down + moving_up:
        copy(old, old, stretch)
    position, size = 0, draft.seek(0, os.SEEK_END)
    for start, end, shift in [*stretches, Stretch(size, size, 0)]:
        copy(draft, old, Stretch(position, start + shift, 0))
        position = end + shift
    old.truncate(size)
