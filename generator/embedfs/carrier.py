"""Writes the file that holds a set's images: the object, or the input of the other back ends."""

from __future__ import annotations

from . import image
from .contents import Store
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

    with Staged(path, job.state("carrier.new")) as out:
        old = open(path, "rb") if signature(path) == memory.carrier else None  # noqa: SIM115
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
    memory.signatures, memory.digests, memory.blobs = signatures, store.digests, store.blobs
    memory.blocks, memory.carrier = blocks, signature(path)
