"""The limits that docs/patterns.md states."""

from __future__ import annotations

from .errors import UserError

MAX_BYTES = 2_000_000_000
# Tables and padding may add this much, while offsets stay clear of 2^31.
MAX_IMAGE_BYTES = MAX_BYTES + 100_000_000
MAX_ENTRIES = 1_000_000
MAX_LEVELS = 256
ALIGNMENTS = tuple(1 << bit for bit in range(17))
# Compilers assume this much of any large array, so an image has it whatever ALIGN says.
MIN_IMAGE_ALIGNMENT = 16


def check_size(sizes: dict[str, int], alignment: int) -> None:
    """Refuses files that cannot fit in an image, before any of them is copied."""
    total = sum(sizes.values())
    if total > MAX_BYTES:
        path = max(sizes, key=sizes.__getitem__)
        raise UserError(
            f"the files hold {total:,} bytes, and a set can hold at most {MAX_BYTES:,}",
            None,
            f"the largest is {path}, with {sizes[path]:,} bytes",
        )
    if total + len(sizes) * alignment > MAX_IMAGE_BYTES:
        padded = sum(size + alignment - size % alignment for size in sizes.values())
        if padded > MAX_IMAGE_BYTES:
            raise UserError(
                f"with ALIGN {alignment} the files take {padded:,} bytes, "
                f"and a set can hold at most {MAX_BYTES:,}"
            )
