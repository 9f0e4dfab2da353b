"""Chooses how an image reaches the linker."""

from __future__ import annotations

from .faults import Fault
from .objects import format_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .job import Job
    from .objects.coff import CoffWriter
    from .objects.elf import ElfWriter

NAMES = ("object", "incbin", "literal")  # fastest first

# These systems place sections only at page boundaries.
_MOST_ALIGNMENT = {"coff": 4096, "macho": 16384}


def choose(job: Job) -> tuple[str, str]:
    """Gives the back end and the reason for it."""
    request, options, object_format = job.request, job.options, job.object_format()
    if request.alignment > _MOST_ALIGNMENT.get(object_format, request.alignment):
        most = _MOST_ALIGNMENT[object_format]
        raise Fault(f"ALIGN {request.alignment}: this system's loader aligns to at most {most}")
    if options.backend not in ("auto", *NAMES):
        raise Fault(f"unknown back end {options.backend}: use auto, {', '.join(NAMES)}")

    obstacles = {}
    if object_format not in ("elf", "coff"):
        obstacles["object"] = "the target uses neither ELF nor COFF"
    elif options.target_type == "OBJECT_LIBRARY":
        obstacles["object"] = "an OBJECT library cannot hold a prebuilt object"
    elif not options.probe and options.caller != "cmake":  # which makes one if it is needed
        obstacles["object"] = "no --probe was given"
    if options.compiler != "gnu" or object_format == "other":
        obstacles["incbin"] = "the compiler has no .incbin for this target"

    if request.backend in obstacles:
        raise Fault(f"BACKEND {request.backend} cannot work here: {obstacles[request.backend]}")
    if request.backend is not None:
        return request.backend, "BACKEND asks for it"
    if options.backend != "auto" and options.backend not in obstacles:
        return options.backend, "the build's setting asks for it"
    name = next(name for name in NAMES if name not in obstacles)
    slower = "; ".join(f"not {other}: {why}" for other, why in obstacles.items())
    return name, "it is the fastest" if name == "object" else slower


def object_writer(probe: bytes) -> ElfWriter | CoffWriter:
    object_format = format_of(probe)
    if object_format == "elf":
        from .objects.elf import ElfWriter

        return ElfWriter(probe)
    if object_format == "coff":
        from .objects.coff import CoffWriter

        return CoffWriter(probe)
    raise Fault(
        "the probe is neither ELF nor COFF", None, "is it built with link-time optimisation?"
    )
