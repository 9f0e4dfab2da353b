"""Chooses how an image reaches the linker."""

from __future__ import annotations

from ..base.errors import UserError
from ..base.names import BACKENDS
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .model import Toolchain

# These systems place sections only at page boundaries.
_MAX_ALIGNMENT = {"coff": 4096, "macho": 16384}


class Backend(Record):
    """A back end, and why it was chosen."""

    name: str
    reason: str


def choose(toolchain: Toolchain, required: str | None, alignment: int) -> Backend:
    object_format, preferred = toolchain.object_format, toolchain.preferred_backend
    if alignment > _MAX_ALIGNMENT.get(object_format, alignment):
        most = _MAX_ALIGNMENT[object_format]
        raise UserError(f"ALIGN {alignment}: this system's loader aligns to at most {most}")

    obstacles = {}
    if object_format not in ("elf", "coff"):
        obstacles["object"] = "the target uses neither ELF nor COFF"
    elif toolchain.no_object_because:
        obstacles["object"] = toolchain.no_object_because
    if not toolchain.is_gnu or object_format == "other":
        obstacles["incbin"] = "the compiler has no .incbin for this target"

    if required in obstacles:
        raise UserError(f"BACKEND {required} cannot work here: {obstacles[required]}")
    if required is not None:
        return Backend(required, "BACKEND asks for it")
    if preferred != "auto" and preferred not in obstacles:
        return Backend(preferred, "the build's setting asks for it")
    name = next(name for name in BACKENDS if name not in obstacles)
    slower = "; ".join(f"not {other}: {why}" for other, why in obstacles.items())
    return Backend(name, "it is the fastest" if name == "object" else slower)
