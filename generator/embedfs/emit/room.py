"""The spare room that lets an image change inside a linked file, while nothing else moves.

With EMBEDFS_INCREMENTAL_LINK, an image's section is a *room*: the image, zeros, and a label. The
label shows where the linker put the room, even in a file that has no symbols.
"""

from __future__ import annotations

from hashlib import sha256

from ..base.limits import MAX_IMAGE_BYTES

LABEL_START = b"\xf1\x9d\xc4\xb7room\xe2\x8a\xd5\x93\xab\xfc\x86\xce"
LABEL_SIZE = 32
_MIN_STEP = 16384


def room_size(image_size: int) -> int:
    """Rounds up to a step of 3 to 6%.

    Earlier sizes play no part, or a patched file would differ from a linked one.
    """
    size = image_size + LABEL_SIZE
    step = max(_MIN_STEP, (1 << size.bit_length()) // 32)
    return min(size + -size % step, MAX_IMAGE_BYTES + LABEL_SIZE)


def label_of(symbol: str) -> bytes:
    return (LABEL_START + sha256(symbol.encode()).digest())[:LABEL_SIZE]
