"""Writes the file that holds a set's images: the object, or the input of the other back ends."""

from __future__ import annotations

import os

from . import image
from .contents import LARGE, Store
from .outputs import Staged
from .watch import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job
    from .memory import Memory
    from .objects.coff import CoffWriter
    from .objects.elf import ElfWriter
    from .plan import Plan
    from .watch import Signature


def symbol(job: Job, block_number: int) -> str:
    return f"{job.identity}_image{block_number}"


def alignment(job: Job) -> int:
    """Compilers assume this much of any large array, whatever ALIGN says."""
    return max(job.request.alignment, 16)


def write(
    job: Job,
    path: str,
    writer: ElfWriter | CoffWriter | None,
    plan: Plan,
    signatures: dict[str, Signature],
    memory: Memory,
) -> None:
    """Brings `path` and `memory` up to date. `memory` has no digest for a file that changed."""
    known = {path: digest for path, digest in memory.digests.items() if path in signatures}
    # Each writable variable has an image to itself, and the rest share one.
    shared = [volume for volume in plan.volumes if volume.declaration["type"] != "bytes"]
    images = [([volume], True) for volume in plan.volumes if volume.declaration["type"] == "bytes"]
    if shared:
        images.insert(0, (shared, False))

    before = signature(path)
    is_known = before == memory.carrier
    recycle = is_known and not job.request.forms and _is_mostly_new(signatures, known)
    with Staged(path, job.state("carrier.new"), recycle) as out:
        old = open(path, "rb") if is_known and not recycle else None  # noqa: SIM115
        try:
            out.write(bytes(writer.header_size(len(images)) if writer else 0))
            store = Store(out, job.request, signatures, known, (old, memory.blobs) if old else None)
            blocks = [
                image.write(store, volumes, job.request.forms, writable)
                for volumes, writable in images
            ]
        finally:
            if old:
                old.close()
        if writer:
            named = {symbol(job, number): block for number, block in enumerate(blocks)}
            writer.finish(out, named, alignment(job))
    if recycle and [vars(block) for block in blocks] == [vars(each) for each in memory.blocks]:
        os.utime(path, ns=(before[1], before[1]))  # the files were only touched, so spare the link
    memory.signatures, memory.digests, memory.blobs = signatures, store.digests, store.blobs
    memory.blocks, memory.carrier = blocks, signature(path)


def _is_mostly_new(signatures: dict[str, Signature], known: dict[str, bytes]) -> bool:
    """If so, writing over the old file beats filling a new one, which needs fresh pages."""
    new = sum(signatures[path][0] for path in signatures.keys() - known.keys())
    if new < LARGE:
        return False
    # The rest must then be read again, and opening a file costs about as much as 16 KB of it.
    return sum(signatures[path][0] + 16_000 for path in known) * 4 < new
